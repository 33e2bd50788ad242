// "Approve all": each case is its own approval. After a crash it runs again, and passes over those that it has done.
import { currentApproval } from "../domain/case.js";
import type { InboundOf } from "../domain/inbound.js";
import { count, grouped } from "../domain/text.js";
import { actOn, chatActor } from "./acts.js";
import { permitted, type CaseServices } from "./services.js";
import { offer } from "./standing-approvals.js";

type Event = InboundOf<"approve_all">;

export async function approveAll(services: CaseServices, event: Event): Promise<void> {
  const asker = { ...event, threadTs: null };
  const by = await permitted(services, "mayApprove", asker);
  if (!by) return;
  const results: { id: number; version: number; refusal: string | null }[] = [];
  for (const [id, version] of event.shown)
    results.push({ id, version, refusal: await approveOne(services, event.user, id, version) });

  const byRefusal = grouped(results, ({ refusal }) => refusal);
  const approved = byRefusal.get(null) ?? [];
  const numbers = (some: typeof results): string => some.map(({ id }) => id).join(", ");
  let offered = "";
  if (approved[0]) {
    const key = `approved together ${approved.map(({ id, version }) => `${id}v${version}`).join()}`;
    offered = await services.writer.change(approved[0].id, async (change) => {
      const what = `${count(approved.length, "benign case")} of one rule: ${numbers(approved)}`;
      const text = `${by.name} approved ${what}. The first is: ${change.file.alert.title}`;
      if (await change.claimKeys([key])) change.post({ kind: "announcement", text });
      return offer(change);
    });
  }
  const lines = [
    `You approved ${approved.length} of the ${count(results.length, "case")} shown.`,
    ...(await notShown(services, event)),
    ...[...byRefusal].flatMap(([refusal, some]) => (refusal ? `Skipped ${numbers(some)}: ${refusal}` : [])),
    offered,
  ];
  await services.chat.whisper(asker, lines.join("\n").trim());
}

/** Gives the reason if the person's approval of that version does not stand. */
async function approveOne(
  services: CaseServices,
  user: string,
  caseId: number,
  version: number,
): Promise<string | null> {
  const actor = chatActor(services, caseId, { user });
  const { status, text } = await actOn(services, caseId, actor, { name: "approve", version, together: true });
  if (status === "done") return null;
  const file = await services.cases.read(caseId);
  const approval = file && currentApproval(file);
  return approval?.by.id === user && approval.version === version ? null : text;
}

async function notShown({ cases }: CaseServices, { channel, user, shown }: Event): Promise<string[]> {
  const [left] = await cases.batches({ channels: [channel], user, sameRuleAs: shown[0]?.[0] });
  if (!left) return [];
  const more = left.total - left.cases.filter(({ id }) => shown.some(([seen]) => seen === id)).length;
  return more > 0 ? [`Still waiting: ${count(more, "case")} of this rule that you were not shown.`] : [];
}
