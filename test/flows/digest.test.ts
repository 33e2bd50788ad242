import { sql } from "kysely";
import { expect, it } from "vitest";
import { readableFrom } from "../../src/cases/audience.js";
import { digestSettings } from "../../src/cli/config/digest.js";
import { startWorkers } from "../../src/cli/wiring/workers.js";
import { silentLogger } from "../../src/domain/logger.js";
import { IDS, type SlackStandIn } from "../../src/sandbox/slack/index.js";
import { connectSlack } from "../../src/slack/index.js";
import { createDigests } from "../../src/store/digests.js";
import { latestDue } from "../../src/workers/digest.js";
import { settingsFor, standIn } from "../slack/running-app.js";
import { JOB_RAN, naming, NO_UPLOAD } from "../support/checks.js";
import { useDatabase } from "../support/database.js";
import { addLines, exec } from "../support/incident.js";
import { MODE, shownText, startProduct } from "../support/product.js";
import { addCases, casesIn } from "../support/queue.js";
import { setUp } from "../support/setup.js";

const database = useDatabase();
const HOUR = 3_600_000;

const ago = (ms: number) => new Date(Date.now() - ms).toISOString();
const digestsIn = (slack: SlackStandIn, channel?: string) =>
  slack.messages(channel).filter(({ metadata }) => metadata?.event_type === "casethread_digest");
const allDone = async () =>
  (await sql`select from digests having bool_and(done)`.execute(database().db)).rows.length;

it("hands over privately what the person can read, and leaves out empty sections", async () => {
  const product = await startProduct(database(), MODE, { script: naming(JOB_RAN, NO_UPLOAD) });
  const { slack } = product;
  const { db } = database();
  const handover = async (user: string) => {
    const seen = slack.ephemerals(user).length;
    await slack.command(user, "/investigate handover");
    return slack.waitFor(() => slack.ephemerals(user)[seen]);
  };
  const beats = Array.from({ length: 60 }, (_, nth) => ({ "@timestamp": ago(5 * HOUR + nth * 60_000) }));
  await addLines(product.logs.processes, ...beats.map((at) => exec("", "db-2", 9, 1, "beat", at)));
  for (const user of [IDS.guest, IDS.lee]) expect((await handover(user)).text).toMatch(/guest|Only members/);
  // A handover does not wait long for the look at the sources, which goes on.
  await slack.waitFor(async () => !(await handover(IDS.sam)).text.includes("could not be checked"));
  const first = (await handover(IDS.sam)).text;
  expect(first).toMatch(/Silent sources \(1\)\n• processes\S* has recorded nothing since/);
  expect(first).not.toMatch(/Needs someone|Retracted|Noisiest|Spend/);

  const { root } = await product.concluded();
  await addLines(product.logs.processes, exec("02:04:00", "db-1", 4300, 4100, "curl -T x 203.0.113.77"));
  await sql`update rechecks set due_at = due_at - interval '15 minutes'`.execute(db);
  await product.until(root, ({ version, state }) => version === 2 && state === "awaiting_approval");
  await sql`update model_calls set cost_usd = case when id = 1 then 1.5 else 0 end`.execute(db);
  await addCases(database(), 7, { title: "Port scan <!channel>" });
  await addCases(database(), 9, { title: "Hidden", channel: IDS.private, severity: "critical" });

  const denial = { employee: { answer: "no", answeredAt: ago(-1000) } };
  await sql`update cases set version = 2, people = ${JSON.stringify(denial)} where id = 17`.execute(db);

  const sams = await handover(IDS.sam);
  expect(shownText(sams)).toMatch(
    /Needs someone \(8\).*Retracted \(1\) Case 1 .*Silent.*Noisiest rules 7 alerts Port scan.*7 of 7 cases benign.*Spend \$1\.50/,
  );
  expect(JSON.stringify(sams)).toContain(`archives/${IDS.alerts}/p${root.ts.replace(".", "")}`);
  expect(JSON.stringify(sams)).not.toMatch(/Hidden|<!channel>/);
  expect(shownText(await handover(IDS.maya))).toMatch(
    /Needs someone \(17\).*Retracted \(2\) Case 17 .*9 alerts Hidden/,
  );
  expect(digestsIn(slack)).toEqual([]);
});

it("posts one digest to each alert channel, with two workers, a lost answer, a restart and downtime", async () => {
  await addCases(database(), 1);
  await addCases(database(), 1, { channel: IDS.private });
  const slack = await standIn();
  slack.faults.acceptThenFail("chat.postMessage");
  const env = {
    SLACK_API_URL: slack.apiUrl,
    SLACK_BOT_TOKEN: slack.botToken,
    SLACK_APP_TOKEN: slack.appToken,
    CASETHREAD_ALERT_CHANNELS: "alerts,security-private",
  };
  async function worker(digest: object = {}) {
    const { context } = await setUp({ script: null, env, config: { digest: { at, ...digest } } });
    await startWorkers(context, database(), { sandbox: false, alone: false });
    return context.closers;
  }
  const at = ago(0).slice(11, 16);
  const workers = [await worker(), await worker()];
  await slack.waitFor(allDone);
  expect(digestsIn(slack).map(casesIn)).toEqual([[1]]);
  expect(digestsIn(slack, IDS.private).map(casesIn)).toEqual([[1, 2]]);

  // As if killed between posting and recording it.
  for (const each of workers) await each.closeAll();
  await sql`update digests set done = false`.execute(database().db);
  const restarted = await worker();
  await slack.waitFor(allDone);
  await restarted.closeAll();
  expect(digestsIn(slack)).toHaveLength(1);

  // A named channel is the only one, and three missed days make one digest.
  slack.channels.get(IDS.general)!.members.push(IDS.botUser);
  const since = ago(72 * HOUR);
  await createDigests(database().db).schedule([IDS.general], new Date(since));
  await worker({ channel: "general" });
  await slack.waitFor(async () => digestsIn(slack, IDS.general).length > 0 && (await allDone()));
  expect(digestsIn(slack, IDS.general).map(casesIn)).toEqual([[1]]);
  expect(digestsIn(slack, IDS.general)[0]?.text).toContain(`since ${since.slice(0, 10)}`);
  expect(digestsIn(slack)).toHaveLength(1);
});

it("looks again after a frozen worker's late report, and owes nothing for a time before it was set", async () => {
  const digests = createDigests(database().db);
  await digests.schedule(["C1"], new Date(ago(HOUR)));
  expect(await digests.take("C1")).toBeUndefined();
  await digests.schedule(["C1"], new Date());
  const [frozen, next] = [await digests.take("C1"), await digests.take("C1")];
  await digests.settle(next!);
  expect(await digests.take("C1")).toBeUndefined();
  await digests.settle(frozen!);
  await digests.settle((await digests.take("C1"))!);
  expect(await digests.take("C1")).toBeUndefined();
});

it("shows a channel's cases only where every reader can read them", async () => {
  const slack = await standIn();
  slack.channels.get(IDS.general)!.members.push(IDS.botUser);
  const { chat } = await connectSlack(settingsFor(slack), silentLogger);
  const all = [IDS.alerts, IDS.general, IDS.private, IDS.shared];
  const from = (here: string) => readableFrom(chat, here, all);
  // It has a guest.
  expect(await from(IDS.alerts)).toEqual([IDS.alerts]);
  expect(await from(IDS.general)).toEqual([IDS.alerts, IDS.general, IDS.shared]);
  expect(await from(IDS.private)).toEqual(all);
  expect(await from(IDS.shared)).toEqual([IDS.shared]);
});

it.each([
  ["09:00", "2026-06-01T06:59:00Z", "2026-05-31T07:00:00.000Z"],
  ["9:00", "2026-06-01T07:00:00Z", "2026-06-01T07:00:00.000Z"],
  ["02:30", "2026-03-29T05:00:00Z", "2026-03-29T01:30:00.000Z"],
  ["02:30", "2026-10-25T00:45:00Z", "2026-10-25T00:30:00.000Z"],
  ["02:30", "2026-10-25T01:45:00Z", "2026-10-25T00:30:00.000Z"],
])("at %s in Berlin, seen at %s, was due at %s", (at, now, due) => {
  const settings = digestSettings.parse({ at, zone: "Europe/Berlin" });
  expect(latestDue(settings, new Date(now)).toISOString()).toBe(due);
});

it.each([{ at: "25:00" }, { at: 9 }, { at: "9am" }, { at: "09:00", zone: "Mars" }])("refuses %j", (given) => {
  expect(digestSettings.safeParse(given).error?.message).toContain("such as");
});
