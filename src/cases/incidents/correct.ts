// `merge` and `split`. Each gives the reason if it is refused, and otherwise null.
import { whyNot, type Regrouping } from "../../domain/acts.js";
import { isRunning, type CaseFile } from "../../domain/case.js";
import type { CaseChange, WideChange } from "../../domain/change.js";
import { journalNote, type Person } from "../../domain/journal.js";
import { isFollower } from "../../domain/links.js";
import { unique } from "../../domain/text.js";
import { reportIfClosed } from "../closing.js";
import { reopen } from "../reopen.js";
import type { ActServices } from "../services.js";
import { audienceOf, endSummary, enter, investigateAlone, move } from "./link.js";

/** The same for a case that does not exist and one that is hidden. */
function notWithinReach(caseId: number): string {
  return (
    `There is no case ${caseId} with the same readers as this one. An incident stays within one private or ` +
    "shared channel, or among the public ones."
  );
}

/** Gives the change to make to a case in `channel`. It asks Slack now, while nothing is locked. */
export async function regrouping(
  { cases, chat }: ActServices,
  channel: string | null,
  act: Regrouping,
  by: Person,
  accounts: readonly string[],
): Promise<(change: WideChange) => Promise<string | null>> {
  if (act.name === "split") return (change) => split(change, by);
  const found = await cases.read(act.other);
  const audience = await audienceOf(chat, channel);
  const isWithinReach = found && (await audienceOf(chat, found.thread?.channel ?? null)) === audience;
  return async (change) => {
    if (!isWithinReach) return notWithinReach(act.other);
    const other = await change.other(act.other, ({ file }) => file);
    return whyNot(other, act, accounts) ?? merge(change, other, audience, by);
  };
}

async function merge(
  change: WideChange,
  other: CaseFile,
  audience: string,
  by: Person,
): Promise<string | null> {
  const own = change.file;
  if (other.id === own.id) return `This is case ${own.id}. Name the case that it belongs with.`;
  if (own.incidentId !== null && own.incidentId === other.incidentId)
    return `Both are already in incident ${own.incidentId}.`;
  // The rest of an incident has the audience that its cases had when they joined.
  if ([own, other].some(({ incidentId, links }) => incidentId !== null && links.audience !== audience))
    return notWithinReach(other.id);

  const order = (own.incidentId ?? Infinity) - (other.incidentId ?? Infinity) || own.id - other.id;
  const first = order < 0 ? own : other;
  const to = { id: first.incidentId ?? first.id, home: first.links.home ?? first.thread };
  for (const [file, partner] of [
    [own, other],
    [other, own],
  ] as const) {
    await move(change, file, to, { caseId: partner.id, by });
    await change.other(file.id, (edit) => {
      edit.link({ audience, at: file.links.at || Date.parse(file.createdAt) });
      record(edit, by, `merged this case with case ${partner.id}, in incident ${to.id}`);
    });
  }
  return null;
}

async function split(change: WideChange, by: Person): Promise<string | null> {
  const { id, incidentId, links } = change.file;
  if (incidentId === null) return `Case ${id} is in no incident.`;
  const rest = (await change.incident(incidentId)).members.filter((member) => member.id !== id);
  const [next] = rest;
  const goesOn = next && rest.length > 1;

  record(change, by, `split this case from incident ${incidentId}`);
  if (next && id !== incidentId)
    await change.other(next.id, (first) => record(first, by, `split case ${id} from this incident`));
  change.link({ apartFrom: unique([...links.apartFrom, ...rest.map((member) => member.id)]) });
  const ended = `Incident ${incidentId} has ended, since case ${id} was split from it.`;
  await leave(change, goesOn ? `Case ${id} has left. The rest are now incident ${next.id}.` : ended);
  if (next && !goesOn) await change.other(next.id, (edit) => leave(edit, ended));
  if (!goesOn) return null;

  // An incident goes by the number of the case whose thread holds its summary.
  for (const member of id === incidentId ? rest : []) {
    await change.other(member.id, (edit) =>
      enter(edit, { id: next.id, home: next.thread }, member.links.tie),
    );
  }
  await change.refreshAt([next.id], new Date(change.now));
  return null;
}

/** A follower has nobody left to follow. */
async function leave(change: CaseChange, summary: string): Promise<void> {
  const { links, state } = change.file;
  endSummary(change, summary);
  change.update({ incidentId: null });
  change.link({ tie: null, home: null, against: null });
  reportIfClosed(change);
  if (!isFollower(links)) return;
  if (isRunning(state)) return investigateAlone(change);
  if (state === "awaiting_approval")
    await reopen(change, { why: "It now gets an investigation of its own.", maxReopens: Infinity });
}

function record(change: CaseChange, by: Person, what: string): void {
  change.addJournal([journalNote("decision", "high", `${by.name} ${what}.`)], by);
  change.post({ kind: "notice", text: `${by.name} ${what}.`, isReceipt: true });
}
