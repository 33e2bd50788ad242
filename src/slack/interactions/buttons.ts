import type { App } from "@slack/bolt";
import type { ModalView } from "@slack/types";
import { z } from "zod";
import { ACTIONS, evidenceIdsFor, evidenceModal, messageModal, parseEvidenceValue } from "../blocks/index.js";
import { acknowledging, COULD_NOT_READ, openModal, orElse } from "./answer.js";
import type { Context } from "./context.js";

const EVIDENCE = "Evidence";
const NOT_SAVED =
  "Casethread could not save your decision. If the thread does not show it, please try again.";

const clickSchema = z.object({
  trigger_id: z.string(),
  user: z.object({ id: z.string() }),
  actions: z.array(z.object({ value: z.string().optional() })),
});
const messageClickSchema = clickSchema.extend({
  channel: z.object({ id: z.string() }),
  message: z.object({ ts: z.string(), thread_ts: z.string().optional() }),
});

export function handleButtons(app: App, context: Context): void {
  app.action(ACTIONS.approve, ({ body, ack }) => decide(context, "approved", body, ack));
  app.action(ACTIONS.reject, ({ body, ack }) => decide(context, "rejected", body, ack));

  app.action(ACTIONS.evidence, async ({ body, ack }) => {
    await ack();
    const { user, actions, trigger_id: trigger } = clickSchema.parse(body);
    const view = evidenceView(context, user.id, actions[0]?.value ?? "");
    await openModal(
      context,
      trigger,
      EVIDENCE,
      orElse(context, view, messageModal(EVIDENCE, COULD_NOT_READ)),
    );
  });
}

/** Whether the person may decide is judged with the stored event, as for a reaction. */
async function decide(
  context: Context,
  decision: "approved" | "rejected",
  body: unknown,
  ack: () => Promise<void>,
): Promise<void> {
  const click = messageClickSchema.parse(body);
  const from = { channel: click.channel.id, user: click.user.id };
  const event = { kind: "decision", ...from, ts: click.message.ts, decision, emoji: null } as const;
  const write = context.inbox.accept(`button:${click.trigger_id}`, event).then(() => true);
  const saved = await acknowledging(ack, orElse(context, write, false));
  if (!saved) await context.chat.whisper({ ...from, threadTs: click.message.thread_ts ?? null }, NOT_SAVED);
}

/** Access follows the case's channel, not the button's: a message can be shared elsewhere. */
async function evidenceView({ cases, access }: Context, user: string, value: string): Promise<ModalView> {
  const wanted = parseEvidenceValue(value);
  const file = wanted ? await cases.read(wanted.caseId) : undefined;
  if (!wanted || !file?.thread) return unavailable();
  const { channel } = file.thread;
  const [permission, mayRead] = await Promise.all([
    access.mayInvestigate(user, channel),
    access.mayRead(user, channel),
  ]);
  if (!permission.allowed) return messageModal(EVIDENCE, permission.reason);
  if (!mayRead) return unavailable();
  const ids = evidenceIdsFor(file, wanted.target);
  return evidenceModal(file, ids.length === 0 ? [] : await cases.evidence(file.id, ids), wanted.target);
}

function unavailable(): ModalView {
  return messageModal(EVIDENCE, "This case is not in a channel that you can read.");
}
