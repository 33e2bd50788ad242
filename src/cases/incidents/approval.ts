// A button or a reaction on an incident's summary. It covers only the versions that the summary then named.
import { whyNot } from "../../domain/acts.js";
import type { CaseChange } from "../../domain/change.js";
import type { Inbound } from "../../domain/inbound.js";
import { caseList } from "../../domain/incident.js";
import type { Summary } from "../../domain/links.js";
import { grouped } from "../../domain/text.js";
import { versionsText } from "../../report/incident.js";
import { approve, REPLY_ON_ITS_WAY, takeBack } from "../approval.js";
import { accountsOf, permitted, type CaseServices } from "../services.js";

type Event<Kind> = Extract<Inbound, { kind: Kind }>;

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
  const versions = new Map(seen?.covers.map((each) => [each.caseId, each.version]));

  /** Gives the reason if it is not approved. */
  const approveOne = async (member: CaseChange, version: number): Promise<string | null> => {
    const { file } = member;
    if (version !== file.version) return NOT_COVERED;
    // The inbox keeps only one channel's events in order.
    const refusal =
      whyNot(file, { name: "approve", version }, accounts) ??
      (file.hasReplyInInbox ? REPLY_ON_ITS_WAY : null);
    if (refusal === null) await quietly(member, () => approve(member, by, event.emoji, services));
    return refusal;
  };

  await writer.changeWide(caseId, async (change) => {
    const tell = (text: string): void => change.post({ kind: "whisper", user: by.id, text });
    const { incidentId } = change.file;
    if (incidentId === null || incidentId !== change.file.summary?.incidentId)
      return tell("That incident has ended or is part of another, so nothing was approved.");

    const results: (Summary["covers"][number] & { refusal: string | null })[] = [];
    for (const { id, state, version: current } of (await change.incident(incidentId)).members) {
      const version = versions.get(id);
      if (state === "approved" && (version ?? current) === current) continue;
      const refusal = version ? await change.other(id, (member) => approveOne(member, version)) : NOT_COVERED;
      results.push({ caseId: id, version: current, refusal });
    }
    const byRefusal = grouped(results, ({ refusal }) => refusal);
    const approved = byRefusal.get(null);
    if (approved) {
      const text = `${by.name} approved incident ${incidentId}: ${versionsText(approved)}.`;
      change.post({ kind: "notice", text, isReceipt: true });
    }
    const skipped = [...byRefusal].flatMap(([refusal, some]) =>
      refusal ? `Not approved: ${caseList(some.map((each) => each.caseId))}. ${refusal}` : [],
    );
    if (skipped.length > 0) tell(skipped.slice(0, MOST_REASONS).join("\n"));
    else if (!approved) tell("Every case of this incident is approved already.");
  });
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

/** One notice under the summary tells of them all. */
async function quietly(member: CaseChange, act: () => Promise<void>): Promise<void> {
  const before = member.posts.length;
  await act();
  member.posts.splice(before);
}
