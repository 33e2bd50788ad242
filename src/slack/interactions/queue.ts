// `/investigate list` and `handover`, and the queue's buttons, there and in App Home.
import type { App } from "@slack/bolt";
import type { ModalView } from "@slack/types";
import { z } from "zod";
import { LARGEST_ID } from "../../domain/case.js";
import { LARGEST_BATCH, LISTS, type PerList } from "../../domain/queue.js";
import { batchModal, QUEUE_ACTIONS, queueMessage } from "../blocks/case-lists.js";
import { digestMessage } from "../blocks/digest.js";
import { messageModal, textMessage, type Message } from "../blocks/index.js";
import { acknowledging, COULD_NOT_READ, openModal, orElse, storing } from "./answer.js";
import type { Context } from "./context.js";
import { caseFor } from "./on-case.js";
import { approvableChannels, visibleChannels, waitingElsewhere } from "./visible-cases.js";

/** A message holds far less than App Home. */
const SIZES: PerList = { waiting: 7, steps: 3, running: 3, stopped: 2, closed: 2 };
const SOURCES_WAIT_MS = 3_000;
const TITLE = "Casethread";
const NOT_SAVED = "Casethread could not save that. If it does not show, please try again.";

const whole = z.int().min(0).max(LARGEST_ID);
const pagesSchema = z.partialRecord(z.enum(LISTS), whole);
const batchSchema = z.object({
  channel: z.string(),
  shown: z
    .array(z.tuple([whole, whole]))
    .min(1)
    .max(LARGEST_BATCH),
});
const pressSchema = z
  .object({
    trigger_id: z.string(),
    user: z.object({ id: z.string() }),
    actions: z.tuple([z.object({ value: z.string() })]),
    view: z.unknown().optional(),
  })
  .transform(({ trigger_id: trigger, user, actions: [{ value }], view }) => {
    const given: unknown = JSON.parse(value);
    return { trigger, user: user.id, given, isInHome: view !== undefined };
  });

export async function listQueue(context: Context, user: string, pages?: PerList): Promise<Message> {
  const visible = await visibleChannels(context, user);
  if (!visible.allowed) return textMessage(visible.reason);
  const lists = await context.cases.queue({ channels: visible.channels, sizes: SIZES, pages });
  return queueMessage(lists, context.us.url, await waitingElsewhere(context, user, visible.channels));
}

export async function handover(context: Context, user: string): Promise<Message> {
  // It names sources, so it is refused even to somebody who would be shown no case.
  const permission = await context.access.mayInvestigate(user, null);
  const visible = permission.allowed ? await visibleChannels(context, user) : permission;
  if (!visible.allowed) return textMessage(visible.reason);
  const digest = await context.digest({ channels: visible.channels, waitMs: SOURCES_WAIT_MS });
  return digestMessage(
    "Handover",
    digest,
    context.us.url,
    await waitingElsewhere(context, user, visible.channels),
  );
}

export function handleQueue(app: App, context: Context): void {
  for (const action of [QUEUE_ACTIONS.first, QUEUE_ACTIONS.previous, QUEUE_ACTIONS.next]) {
    app.action(action, async ({ body, ack, respond }) => {
      const { user, given, isInHome } = pressSchema.parse(body);
      const pages = pagesSchema.parse(given);
      if (isInHome) return acknowledging(ack, context.onHomeOpened(user, pages));
      await ack();
      const message = await orElse(context, listQueue(context, user, pages), textMessage(COULD_NOT_READ));
      await respond({ response_type: "ephemeral", replace_original: true, ...message });
    });
  }

  for (const name of ["take", "release"] as const) {
    app.action(QUEUE_ACTIONS[name], async ({ body, ack }) => {
      const { user, given, trigger } = pressSchema.parse(body);
      const sent = sendAct(context, `button:${trigger}`, user, whole.parse(given), name);
      const refusal = await acknowledging(ack, orElse(context, sent, NOT_SAVED));
      if (refusal)
        await context.client.views.open({ trigger_id: trigger, view: messageModal(TITLE, refusal) });
      await context.onHomeOpened(user);
    });
  }

  app.action(QUEUE_ACTIONS.approveAll, async ({ body, ack }) => {
    await ack();
    const { user, given, trigger } = pressSchema.parse(body);
    await openModal(context, trigger, TITLE, batchView(context, user, whole.parse(given)));
  });

  app.view(QUEUE_ACTIONS.approveAll, async ({ body: { user }, view, ack }) => {
    const batch = { ...batchSchema.parse(JSON.parse(view.private_metadata)), user: user.id };
    const isStored = await storing(context, `form:${view.id}`, { kind: "approve_all", ...batch }, ack);
    if (isStored) await context.onHomeOpened(user.id);
    else await context.chat.whisper({ ...batch, threadTs: null }, NOT_SAVED);
  });
}

/** Gives the reason if it is refused at once. The inbox judges it again. */
async function sendAct(
  context: Context,
  key: string,
  user: string,
  caseId: number,
  name: "take" | "release",
): Promise<string | null> {
  const found = await caseFor(context, user, caseId, { name });
  if (typeof found === "string") return found;
  const { channel } = found.thread;
  await context.inbox.accept(key, { kind: "command", channel, user, text: `${name} ${caseId}` });
  return null;
}

async function batchView(context: Context, user: string, sameRuleAs: number): Promise<ModalView> {
  const visible = await visibleChannels(context, user);
  if (!visible.allowed) return messageModal(TITLE, visible.reason);
  const channels = await approvableChannels(context, user, visible.channels);
  const [batch] = await context.cases.batches({ channels, user, sameRuleAs });
  const none = "No benign case of this rule is waiting that you can approve.";
  return batch ? batchModal(batch, context.us.url) : messageModal(TITLE, none);
}
