// Puts a case in its incident: when it opens, and again once its record is known.
import type { CaseFile } from "../../domain/case.js";
import type { CaseEdit, WideChange } from "../../domain/change.js";
import type { Directory } from "../../domain/chat.js";
import { isAttended } from "../../domain/folding.js";
import { memberOf, type Member } from "../../domain/incident.js";
import { journalNote } from "../../domain/journal.js";
import { keyOf, type Doubt, type Links } from "../../domain/links.js";
import { factsFor } from "../../domain/people.js";
import { unique } from "../../domain/text.js";
import { MINUTE_MS } from "../../domain/time/stamp.js";
import { endedSummary, tieText } from "../../report/incident.js";
import { tell } from "../notices.js";
import { FIRST_FEW, placementOf, roleOf, type Group } from "./rules.js";
import { alertValues, officeKeys, activityTime, withValues } from "./values.js";

/** A waiting case is woken as soon as its incident has a verdict, and looks for itself after this long. */
const LONGEST_WAIT_MS = 5 * MINUTE_MS;

/** Who can read a case. A channel that cannot be looked up counts as private. */
export async function audienceOf(
  directory: Pick<Directory, "channel"> | null,
  channel: string | null,
): Promise<string> {
  if (channel === null) return "no thread";
  const info = await directory?.channel(channel).catch(() => null);
  return info && !info.isPrivate && !info.isExternal ? "public" : channel;
}

/** Gives what a new case's first change must do before anything else. It asks Slack now, while nothing is locked. */
export async function linking(
  { incidentWindowMs: windowMs }: { incidentWindowMs: number },
  directory: Pick<Directory, "channel"> | null,
  channel: string | null,
  sentAt = Date.now(),
): Promise<(change: WideChange) => Promise<void>> {
  if (windowMs === 0) return () => Promise.resolve();
  const audience = await audienceOf(directory, channel);
  return async (change) => {
    const { alert, startedBy } = change.file;
    change.link({ audience, at: activityTime(alert, sentAt), values: alertValues(alert), role: "undecided" });
    change.link({ common: officeKeys(alert) });
    const { sameRule } = await link(change, windowMs);
    // It may well become one line, so its card waits until that is known.
    if (sameRule >= FIRST_FEW && startedBy === null) change.update({ folded: "incident" });
  };
}

/** After an edit of the alert, a case that is in no incident looks for one again. */
export function relink(edit: CaseEdit): void {
  const { links, alert, incidentId } = edit.file;
  if (links.audience === null) return;
  const role = incidentId === null ? "undecided" : links.role;
  edit.link({ values: withValues(links.values, alertValues(alert)), role });
}

export async function link(
  change: WideChange,
  windowMs: number,
): Promise<{ doubt: Doubt | null; leaves: Group[]; sameRule: number }> {
  const me = memberOf(change.file);
  const around = await change.surroundings(windowMs);
  change.link({ familiar: me.links.values.map(keyOf).filter((key) => around.past[key]?.isFamiliar) });
  const facts = factsFor(await change.facts(), me.thread?.channel);
  const { joins, ...rest } = placementOf(me, around, facts, windowMs);
  const [best] = joins;
  if (best) {
    const incidents = [me, ...joins.flatMap(({ members }) => members)].flatMap(
      (each) => each.incidentId ?? [],
    );
    const id = Math.min(...(incidents.length > 0 ? incidents : [me.id, ...joins.map((group) => group.id)]));
    const home = [me, ...around.cases].find((each) => each.id === id)?.thread ?? null;
    const judged = joins.map(({ tie }) => keyOf(tie.value));
    change.link({ rare: unique([...me.links.rare, ...judged]) });
    await move(change, me, { id, home }, best.tie);
    for (const [place, { members, tie }] of joins.entries()) {
      const isLate = place >= FIRST_FEW;
      await move(change, members[0] ?? me, { id, home }, { ...tie, caseId: me.id }, isLate);
    }
  }
  return { ...rest, sameRule: around.sameRule };
}

export interface Destination {
  id: number;
  home: Links["home"];
}

/** Moves a case into an incident, with all the rest of its own. Only one that was in none takes the `tie`. */
export async function move(
  change: WideChange,
  { id, incidentId }: Pick<Member, "id" | "incidentId">,
  to: Destination,
  tie: NonNullable<Links["tie"]>,
  isLate = false,
): Promise<void> {
  if (incidentId === to.id) return;
  if (incidentId === null) {
    return change.other(id, (edit) => {
      enter(edit, to, tie);
      if (isLate && edit.file.links.role === "undecided" && !isAttended(edit.file))
        edit.update({ folded: "incident" });
    });
  }
  for (const member of (await change.incident(incidentId)).members) {
    await change.other(member.id, (edit) => {
      endSummary(edit, `Incident ${incidentId} is now part of incident ${to.id}.`);
      enter(edit, to, edit.file.links.tie);
    });
  }
}

export function enter(edit: CaseEdit, { id, home }: Destination, tie: Links["tie"]): void {
  edit.update({ incidentId: id });
  edit.link({ home, tie });
  edit.addJournal([journalNote("observation", "medium", tieText(edit.file) ?? "")]);
}

/** If the case's thread holds a summary, that now says only this, and approves nothing. */
export function endSummary(edit: CaseEdit, text: string): void {
  const { summary } = edit.file;
  if (summary && summary.lines.length > 0) edit.summarise(endedSummary(summary.incidentId, text));
}

/** Settles how much of an investigation the case gets, now that it is linked. */
export async function takeRole(change: WideChange, leaves: readonly Group[]): Promise<void> {
  const { file } = change;
  if (file.links.role === "undecided") for (const group of leaves.slice(0, FIRST_FEW)) suggest(change, group);
  const isSpecial =
    file.incidentId === null || file.rounds.length > 0 || isAttended(file) || file.alert.growth !== null;
  const role = isSpecial ? "own" : roleOf(memberOf(file), await change.peers());
  if (role === "own") return investigateAlone(change);

  change.link({ role });
  change.update({ folded: "incident" });
  const waitUntil = new Date(Date.parse(change.now) + LONGEST_WAIT_MS).toISOString();
  change.update(role === "waits" ? { progress: { ...file.progress, waitUntil } } : { mode: "sweep" });
}

function suggest(edit: CaseEdit, { tie: { caseId, value } }: Group): void {
  const text =
    `This also shares ${value.name} with case ${caseId}, which is too little to join the two. ` +
    `If they belong together, an approver can say "merge ${caseId}".`;
  tell(edit, "high", text);
}

export function investigateAlone(edit: CaseEdit): void {
  const { links, folded, state, progress } = edit.file;
  edit.link({ role: "own" });
  if (folded === "incident") edit.update({ folded: null });
  // Starting again gives it the team.
  if (links.role === "follows" && state === "investigating") edit.update({ state: "queued" });
  if (progress.waitUntil) edit.update({ progress: { ...progress, waitUntil: undefined } });
}

/** The case was reopened only to take in followers. */
export function isBatch({ links, version }: CaseFile): boolean {
  return links.batches.some((batch) => batch.version === version);
}
