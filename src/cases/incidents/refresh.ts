// What follows for an incident when its members have changed. It is safe to run at any time.
import { isDeepStrictEqual } from "node:util";
import { isRunning } from "../../domain/case.js";
import type { WideChange } from "../../domain/change.js";
import { jointChecklist } from "../../domain/checklist.js";
import { caseList, verdictAgainst, verdictOf, type Member } from "../../domain/incident.js";
import { count } from "../../domain/text.js";
import { MINUTE_MS } from "../../domain/time/stamp.js";
import { summaryOf } from "../../report/incident.js";
import { holdersAmong } from "../checklist.js";
import { reportIncidentIfClosed } from "../closing.js";
import { reopen } from "../reopen.js";
import { roleOf } from "./rules.js";

const MOST_BATCHES = 4;
/** A batch starts at once if it is this many times all earlier ones, and otherwise after a wait. */
const GROWTH = 3;
const BATCH_WAIT_MS = 15 * MINUTE_MS;

export async function refreshIncident(change: WideChange): Promise<void> {
  const { incidentId } = change.file;
  if (incidentId === null) return;
  const incident = await change.incident(incidentId);
  const { members } = incident;
  const ids = (some: readonly Member[]): number[] => some.map(({ id }) => id);
  await change.refreshAt(ids(members), null);

  const investigated = members.filter(({ links }) => links.role === "own");
  const waiting = members.filter(({ links }) => links.role === "waits");
  await change.wake(ids(waiting.filter((member) => roleOf(member, investigated) !== "waits")));
  for (const member of members) {
    const against = verdictAgainst(verdictOf(member), members);
    if (against !== member.links.against) await change.other(member.id, (edit) => edit.link({ against }));
  }

  // Reopening a case has the incident refreshed again.
  if (await takeInFollowers(change, members)) return;
  const checklist = jointChecklist(await holdersAmong(change, members));
  const summary = { ...summaryOf(incident), ...(checklist && { checklist }) };
  await change.other(members[0]?.id ?? change.file.id, (edit) => {
    const shown = edit.file.summary;
    if (!isDeepStrictEqual({ ...summary, number: shown?.number }, shown)) edit.summarise(summary);
  });
  await reportIncidentIfClosed(change, incident);
}

async function takeInFollowers(change: WideChange, members: readonly Member[]): Promise<boolean> {
  const batch = batchOf(members);
  if (!batch) return false;
  const { takerId, caseIds, at } = batch;
  if (at > Date.parse(change.now)) return change.refreshAt([takerId], new Date(at)).then(() => false);
  await change.other(takerId, async (taker) => {
    const why = `It takes in ${count(caseIds.length, "more alert")} of the incident: ${caseList(caseIds)}.`;
    await reopen(taker, { why, maxReopens: Infinity });
    taker.link({ batches: [...taker.file.links.batches, { version: taker.file.version, caseIds }] });
  });
  return true;
}

/** The followers that no Director has seen, who is to see them, and when. A person's decision is never undone. */
export function batchOf(
  members: readonly Member[],
): { takerId: number; caseIds: number[]; at: number } | null {
  const batches = members.flatMap(({ links }) => links.batches);
  const taken = new Set(batches.flatMap(({ caseIds }) => caseIds));
  const fresh = members.filter(
    ({ id, links, state }) => links.role === "follows" && state === "awaiting_approval" && !taken.has(id),
  );
  const taker = members.find((member) => member.links.role === "own" && verdictOf(member) !== "benign");
  const isFree = taker?.state === "awaiting_approval" && taker.mode === "team" && taker.needsPerson === null;
  if (!isFree || fresh.length === 0 || batches.length >= MOST_BATCHES) return null;

  const isStorming = members.some(({ state, links }) => isRunning(state) && links.role !== "own");
  const oldest = Math.min(...fresh.map(({ last }) => Date.parse(last?.at ?? "")));
  const at = !isStorming && fresh.length >= GROWTH * taken.size ? 0 : oldest + BATCH_WAIT_MS;
  return { takerId: taker.id, caseIds: fresh.map(({ id }) => id), at };
}
