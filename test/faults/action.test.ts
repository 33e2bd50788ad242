import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, it } from "vitest";
import { IDS } from "../../src/sandbox/slack/index.js";
import { ACTIONS } from "../../src/slack/blocks/index.js";
import { serve } from "../support/command.js";
import { ALERT } from "../support/incident.js";
import { shownText } from "../support/product.js";
import { final } from "../support/scripted-team.js";
import { serve as listen } from "../toolsets/loopback.js";
import { install } from "./installation.js";

it("does not send an action again after kill -9 in mid-call, and says that its result is unclear", async () => {
  const actions = [{ name: "contain", values: [{ parameter: "host", value: "db-1" }] }];
  const { cwd, env, slack } = await install({
    finalise: (call) => final(call, {}, { verdict: "malicious", actions }),
  });
  const received: unknown[] = [];
  const neverAnswers = await listen((request) => void received.push(request.url));
  const contain = {
    title: "Contain",
    parameters: { host: { kind: "host" } },
    request: { url: `${neverAnswers}/{host}` },
  };
  await writeFile(join(cwd, "casethread.yml"), JSON.stringify({ actions: { contain } }));

  const first = await serve({ cwd, env });
  const root = await slack.postAlert(ALERT);
  const offer = await slack.waitFor(() =>
    slack.thread(root).find((each) => shownText(each).startsWith("Action:")),
  );
  await slack.click(IDS.maya, offer, ACTIONS.confirmAction);
  await slack.waitFor(() => received.length);
  await first.kill("SIGKILL");

  await serve({ cwd, env });
  await slack.waitFor(() => /Unclear: .*Casethread was interrupted/.test(shownText(slack.message(offer))));
  expect(received).toEqual(["/db-1"]);
});
