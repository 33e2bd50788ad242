// How much of a noisy month people decide on, and whether an intrusion hides in it.
import { mkdtemp } from "node:fs/promises";
import { join } from "node:path";
import { sql } from "kysely";
import { actOn, chatActor, type Outcome } from "../../src/cases/acts.js";
import { takeAlert } from "../../src/cases/senders.js";
import { closingAfter } from "../../src/cli/wiring/closers.js";
import type { Act } from "../../src/domain/acts.js";
import { grouped, unique } from "../../src/domain/text.js";
import { HOUR_MS, MINUTE_MS } from "../../src/domain/time/stamp.js";
import { IDS } from "../../src/sandbox/slack/index.js";
import { report, type Check } from "../report.js";
import { logsAt } from "./logs.js";
import { openRig, type Rig } from "./rig.js";
import { A_DAY, generate, WATCHED, type Sent } from "./world.js";

export function benchMonth(folder: string, serverUrl: string, days: number, seed: string): Promise<Check[]> {
  console.log(`\n${days} days of ${A_DAY} alerts, with a scripted team and approver:`);
  const { alerts, records } = generate(days, seed);
  const sent = new Map(alerts.map((alert, n) => [`${alert.at / 1000}.${String(n).padStart(6, "0")}`, alert]));
  // Only a check for an upload can come out otherwise an hour later.
  const events = [...sent].flatMap(([ts, { at, text }]) => [
    { at: at + MINUTE_MS, ts, text },
    ...(WATCHED.some((rule) => text.startsWith(rule)) ? [{ at: at + HOUR_MS, ts, text: null }] : []),
  ]);
  let now = 0;

  return closingAfter(async (closers) => {
    const logs = logsAt(records, () => now);
    const rig = await openRig(await mkdtemp(join(folder, "month-")), serverUrl, logs, closers);
    for (const [n, { at, ts, text }] of events.sort((a, b) => a.at - b.at).entries()) {
      now = at;
      // A busy table's plans go stale faster than the server's own upkeep runs.
      if (n % 500 === 100) await sql`analyze`.execute(rig.db);
      await (text === null
        ? sql`update rechecks set due_at = now() where not done
            and case_id = (select id from cases where channel = ${IDS.alerts} and thread_ts = ${ts})`.execute(
            rig.db,
          )
        : takeAlert(rig.services, { kind: "alert", channel: IDS.alerts, ts, text }));
      await decideAll(rig);
    }
    return measure(rig, sent);
  });
}

/** The approver approves each case as soon as it waits, and takes every offer of a standing approval. */
async function decideAll(rig: Rig): Promise<void> {
  const act = async (id: number, what: Act): Promise<Outcome> => {
    const outcome = await actOn(rig.services, id, chatActor(rig.services, id, { user: IDS.maya }), what);
    if (outcome.status !== "done") throw new Error(`Case ${id}: ${outcome.text}`);
    return outcome;
  };
  for (let [next] = await rig.settle(); next; [next] = await rig.settle()) {
    const { text } = await act(next.id, { name: "approve", version: next.version });
    if (text.includes("preapprove")) await act(next.id, { name: "preapprove", term: "" });
  }
}

async function measure({ db }: Rig, sent: Map<string, Sent>): Promise<Check[]> {
  const has = (test: string): unknown =>
    sql.raw(`exists (select from approvals where case_id = id_ and ${test})`);
  type Row = { ts: string; group: number } & Record<"isDecided" | "wasCovered" | "isCovered", boolean>;
  const { rows } = await sql<Row>`
    select ts, (select coalesce(incident_id, id) from cases where id = id_) as "group",
      ${has("in_advance is null")} as "isDecided", ${has("in_advance is not null")} as "wasCovered",
      ${has("in_advance is not null and withdrawn_at is null")} as "isCovered"
    from (select thread_ts as ts, id as id_ from cases union all select ts, case_id from repeats) as alerts`.execute(
    db,
  );
  const failed = await db.selectFrom("evidence").select("case_id").where("status", "=", "error").execute();
  if (failed.length > 0 || rows.filter((row) => row.isDecided || row.isCovered).length !== sent.size)
    throw new Error("A search failed or an alert was not settled, so the figures would mean nothing.");

  const intrusionOf = ({ ts }: Row): number | null => sent.get(ts)?.intrusion ?? null;
  const hostile = rows.filter(intrusionOf);
  const [decided, covered] = [rows.filter((row) => row.isDecided), hostile.filter((row) => row.wasCovered)];
  const withdrawn = covered.filter((row) => !row.isCovered);
  const groups = grouped(hostile, ({ group }) => group);
  const intrusions = unique(hostile.map(intrusionOf));
  const merged = [...groups.values()].filter((own) => unique(own.map(intrusionOf)).length > 1);
  const noise = rows.filter(({ group }) => groups.has(group)).length - hostile.length;
  return [
    {
      name: "Share of alerts that people decide on",
      value: decided.length / rows.length,
      most: 0.2,
      detail: `${decided.length} of ${rows.length}`,
    },
    {
      name: "Intrusions' alerts approved in advance",
      value: covered.length,
      most: 0,
      detail: `of ${hostile.length}; ${withdrawn.length} of those were later withdrawn`,
    },
    {
      name: "Incidents that merge unrelated intrusions",
      value: merged.length,
      most: 0,
      detail: `${intrusions.length} intrusions became ${groups.size} groups, with ${noise} other alerts`,
    },
  ].map(report);
}
