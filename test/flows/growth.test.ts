import { describe, expect, it } from "vitest";
import { IDS, type MessageRef } from "../../src/sandbox/slack/index.js";
import { JOB_RAN, naming, NO_UPLOAD } from "../support/checks.js";
import { useDatabase } from "../support/database.js";
import { ALERT } from "../support/incident.js";
import { startProduct } from "../support/product.js";
import { pause, usual, type Call } from "../support/scripted-team.js";

const database = useDatabase();
const sized = (size: string, alert = ALERT) => `${alert}\nWritten: ${size}`;

async function start(setup: Parameters<typeof startProduct>[2]) {
  const product = await startProduct(database(), "socket", setup);
  let edits = 0;
  function edit({ channel, ts }: MessageRef, text: string) {
    const at = `${1_900_000_000 + ++edits}.000100`;
    const message = {
      type: "message",
      bot_id: IDS.alertBot,
      ts,
      text,
      edited: { user: IDS.alertBot, ts: at },
    };
    return product.slack.deliver({ type: "message", subtype: "message_changed", channel, ts: at, message });
  }
  return { ...product, edit };
}

describe("an alert that has grown", () => {
  it("gets its own case or reopens, as a message or an edit, and the thread says what grew", async () => {
    const product = await start({ script: null });
    const first = await product.concluded(sized("2 MB"));
    const repeat = await product.slack.postAlert(sized("15MB"));
    const large = await product.concluded(sized("900 GB"));
    expect(product.notices(large.root)).toEqual([
      "This is not a repeat of case 1: it has grown from 2 MB to 900 GB.",
    ]);
    expect(await product.store.cases.byRepeat(repeat)).toBe(1);

    await product.edit(repeat, sized("25 MB"));
    await product.until(repeat, "awaiting_approval");
    expect(product.notices(repeat)).toContainEqual(expect.stringContaining("from 2 MB to 25 MB"));

    for (const size of ["8 MB", "1 GiB"]) await product.edit(first.root, sized(size));
    const file = await product.until(first.root, ({ conclusions }) => conclusions.length === 2);
    expect(product.notices(first.root)).toEqual([
      "Reopened for version 2. The alert has grown from 2 MB to 1 GiB.",
    ]);
    expect(file.alert.text).toContain("1 GiB");
  });

  it("is not cleared by the precedent of a small one, even if it grows while the case runs", async () => {
    const checks = naming(JOB_RAN, NO_UPLOAD);
    const held = pause();
    const challenge = (call: Call) =>
      /Written: 4 MB\n<\/alert/.test(call.prompt) ? held.step({ ...call, nth: 1 }) : usual(call);
    const product = await start({ script: { ...checks, challenge }, config: { groupMinutes: 0 } });
    const first = await product.concluded(sized("2 MB"));
    await product.slack.react(IDS.maya, first.conclusion, "white_check_mark");
    await product.until(first.root, "approved");

    const { file } = await product.concluded(sized("900 GB"));
    expect(file).toMatchObject({ precedent: null, rounds: [{ mode: "team" }] });

    const root = await product.slack.postAlert(sized("4 MB"));
    await held.reached;
    await product.edit(root, sized("900 GB"));
    await product.quiet();
    held.release();
    expect(await product.until(root, "awaiting_approval")).toMatchObject({
      precedent: { caseId: 1 },
      rounds: [{ mode: "sweep" }, { mode: "team" }],
    });
  });
});

it("makes a handful of posts of 200 edits, loses none, and still says when the alert gets worse", async () => {
  const product = await start({ script: null, config: { budgets: { reopens: 1 } } });
  const text = (host: number, size = "2 MB") => sized(size, `[FIRING:${host}] Disk wiped\nHost: web-${host}`);
  const { root } = await product.concluded(text(0));
  const hosts = Array.from({ length: 200 }, (_, index) => index + 1);
  for (const host of hosts) await product.edit(root, text(host));
  await product.quiet(["investigate"]);
  await product.edit(root, text(200, "900 GB"));
  await product.quiet();

  const { alert, journal } = (await product.read(root))!;
  const noted = journal.map((entry) => entry.text).join(" ");
  expect(hosts.filter((host) => !noted.includes(`web-${host}.`))).toEqual([]);
  expect(alert.entities.filter(({ kind }) => kind === "host")).toHaveLength(201);
  expect(product.notices(root).length).toBeLessThanOrEqual(6);
  expect(product.slack.thread(root).length).toBeLessThanOrEqual(15);
  expect(product.notices(root).join()).toContain("further edits go in the Journal");
  expect(product.notices(root).at(-1)).toMatch(/from 2 MB to 900 GB.*up to people/);
});
