// Approving an incident, in Slack or on its page. That covers only the versions that the summary then named.
import { whyNot } from "../../domain/acts.js";
import type { CaseChange, WideChange } from "../../domain/change.js";
import type { Inbound } from "../../domain/inbound.js";
import { caseList, type Incident } from "../../domain/incident.js";
import type { Person } from "../../domain/journal.js";
import type { Summary } from "../../domain/links.js";
import { grouped } from "../../domain/text.js";
import { versionsText } from "../../report/incident.js";
import type { Actor, Outcome } from "../acts.js";
import { approve, REPLY_ON_ITS_WAY, takeBack } from "../approval.js";
import {
  accountsOf,
  permitted,
  type ActServices,
  type ApprovalSettings,
  type CaseServices,
} from "../services.js";

type Event<Kind> = Extract<Inbound, { kind: Kind }>;
type Approval = { by: Person; accounts: string[]; emoji: string | null } & Pick<Summary, "covers">;

const ENDED = "That incident has ended or is part of another, so nothing was approved.";
const NOT_COVERED = "The summary that you saw did not cover this as it is now: it joined or changed later.";
const MOST_REASONS = 10;

/** `caseId` is the case whose thread holds the summary. */
export async function decideIncident(
  services: CaseServices,
  caseId: number,
  event: Event<"decision">,
): Promise<void> {
  const { cases, incidents, chat, writer } = services;
  const asker = { ...event, threadTs: (await cases.read(caseId))?.thread?.ts ?? null };
  const by = await permitted(services, "mayApprove", asker);
  if (!by) return;
  if (event.decision === "rejected")
    return chat.whisper(asker, "Nothing was rejected. Each case is rejected in its own thread.");
  const accounts = await accountsOf(services, by);
  const seen = event.seen && (await incidents.summarySeen(caseId, event.seen));
  const approval = { by, accounts, emoji: event.emoji, covers: seen?.covers ?? [] };

  await writer.changeWide(caseId, async (change) => {
    const { incidentId, summary } = change.file;
    const { refused } =
      incidentId !== null && incidentId === summary?.incidentId
        ? await approveMembers(change, await change.incident(incidentId), approval, services)
        : { refused: ENDED };
    if (refused) change.post({ kind: "whisper", user: by.id, text: refused });
  });
}

/** For somebody outside Slack. Members that are not in `seen` are hidden from them, and are not mentioned. */
export async function approveSeen(
  services: ActServices,
  actor: Pick<Actor, "identify">,
  seen: Incident,
  covers: Summary["covers"],
): Promise<Outcome> {
  const [first] = seen.members;
  if (!first) return { status: "refused", text: ENDED };
  const by = await actor.identify("mayApprove", first.thread?.channel ?? null);
  if (typeof by === "string") return { status: "denied", text: by };
  const approval = { by, accounts: await accountsOf(services, by), emoji: null, covers };
  const ids = new Set(seen.members.map(({ id }) => id));

  return services.writer.changeWide(first.id, async (change): Promise<Outcome> => {
    if (change.file.incidentId !== seen.id) return { status: "refused", text: ENDED };
    const members = (await change.incident(seen.id)).members.filter(({ id }) => ids.has(id));
    const { done, refused } = await approveMembers(change, { ...seen, members }, approval, services);
    return { status: done ? "done" : "refused", text: `${done}\n${refused}`.trim() };
  });
}

/** Says what was approved, which the thread is told too, and what was not. Either may be empty. */
async function approveMembers(
  change: WideChange,
  incident: Incident,
  { by, accounts, emoji, covers }: Approval,
  settings: ApprovalSettings,
): Promise<{ done: string; refused: string }> {
  /** Gives the reason if it is not approved. */
  const approveOne = async (member: CaseChange, version: number): Promise<string | null> => {
    const { file } = member;
    if (version !== file.version) return NOT_COVERED;
    // The inbox keeps only one channel's events in order.
    const refusal =
      whyNot(file, { name: "approve", version }, accounts) ??
      (file.hasReplyInInbox ? REPLY_ON_ITS_WAY : null);
    if (refusal === null) await quietly(member, () => approve(member, by, emoji, settings));
    return refusal;
  };

  const versions = new Map(covers.map((each) => [each.caseId, each.version]));
  const results: (Summary["covers"][number] & { refusal: string | null })[] = [];
  for (const { id, state, version: current } of incident.members) {
    const version = versions.get(id);
    if (state === "approved" && (version ?? current) === current) continue;
    const refusal = version ? await change.other(id, (member) => approveOne(member, version)) : NOT_COVERED;
    results.push({ caseId: id, version: current, refusal });
  }
  if (results.length === 0) return { done: "", refused: "Every case of this incident is approved already." };

  const byRefusal = grouped(results, ({ refusal }) => refusal);
  const approved = byRefusal.get(null);
  const done = approved ? `${by.name} approved incident ${incident.id}: ${versionsText(approved)}.` : "";
  if (done) change.post({ kind: "notice", text: done, isReceipt: true });
  const skipped = [...byRefusal].flatMap(([refusal, some]) =>
    refusal ? `Not approved: ${caseList(some.map((each) => each.caseId))}. ${refusal}` : [],
  );
  return { done, refused: skipped.slice(0, MOST_REASONS).join("\n") };
}

/** Taking the reaction back ends the approvals that the person gave with it. */
export function takeBackIncident(
  { writer }: CaseServices,
  caseId: number,
  { user, emoji }: Event<"retraction">,
): Promise<void> {
  return writer.changeWide(caseId, async (change) => {
    const { incidentId } = change.file;
    const members = incidentId === null ? [] : (await change.incident(incidentId)).members;
    const undone: { id: number; name: string }[] = [];
    for (const { id, version } of members.filter(({ state }) => state === "approved")) {
      await change.other(id, async (member) => {
        const name = member.file.approvals.at(-1)?.by.name ?? "";
        await quietly(member, () => takeBack(member, { user, emoji, version }));
        if (member.file.state !== "approved") undone.push({ id, name });
      });
    }
    if (!undone[0]) return;
    const text = `${undone[0].name} took back the approval of ${caseList(undone.map(({ id }) => id))}.`;
    change.post({ kind: "notice", text, isReceipt: true });
  });
}

/** One notice under the summary tells of them all. What is for the whole channel is still said. */
async function quietly(member: CaseChange, act: () => Promise<void>): Promise<void> {
  const before = member.posts.length;
  await act();
  member.posts.push(...member.posts.splice(before).filter(({ kind }) => kind === "announcement"));
}
