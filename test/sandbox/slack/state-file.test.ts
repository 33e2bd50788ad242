import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { silentLogger } from "../../../src/domain/logger.js";
import { IDS } from "../../../src/sandbox/slack/index.js";
import { startApi } from "./support.js";

function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "casethread-sandbox-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

it("keeps messages, direct messages, reactions and files across a restart", async () => {
  const stateFile = join(scratchFolder(), "new", "state.json");
  const { slack, client } = await startApi({ stateFile });
  const root = await slack.postAlert("alert");
  await slack.react(IDS.maya, root, "+1");
  await client.filesUploadV2({
    channel_id: root.channel,
    thread_ts: root.ts,
    filename: "r.md",
    content: "r",
  });
  slack.reinstall({ messagesTab: true });
  const { channel = "", ts = "" } = await client.chat.postMessage({ channel: IDS.imran, text: "a" });
  await slack.close();

  const { slack: restarted, client: again } = await startApi({ stateFile });
  await again.chat.update({ channel, ts, text: "b" });
  expect(restarted.directMessages(IDS.imran)).toMatchObject([{ text: "b" }]);
  expect(restarted.thread(root)).toMatchObject([{ reactions: [{ name: "+1" }] }, { subtype: "file_share" }]);
  expect(restarted.files()).toEqual(slack.files());
});

it.each(['{"messages": [', '{"messages": 1}'])(
  "sets the corrupt file %s aside with a warning",
  async (text) => {
    const folder = scratchFolder();
    const stateFile = join(folder, "state.json");
    writeFileSync(stateFile, text);
    const warn = vi.fn();
    const { slack } = await startApi({ stateFile, logger: { ...silentLogger, warn } });
    expect(slack.messages()).toEqual([]);
    expect(warn).toHaveBeenCalledOnce();
    expect(readdirSync(folder)).toEqual([expect.stringMatching(/^state\.json\.corrupt-/)]);
  },
);
