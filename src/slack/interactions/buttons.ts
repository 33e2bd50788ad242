import type { App } from "@slack/bolt";
import type { ModalView } from "@slack/types";
import { z } from "zod";
import type { CaseFile } from "../../domain/case.js";
import type { EvidenceTarget } from "../blocks/actions.js";
import { detailsModal } from "../blocks/details.js";
import { ACTIONS, evidenceIdsFor, evidenceModal, messageModal, parseEvidenceValue } from "../blocks/index.js";
import { acknowledging, COULD_NOT_READ, openModal, orElse } from "./answer.js";
import type { Context } from "./context.js";

type Draw = (file: CaseFile, target: EvidenceTarget, context: Context) => ModalView | Promise<ModalView>;

/** The buttons that open a modal, each with its title. */
const VIEWS: [string, string, Draw][] = [
  [ACTIONS.evidence, "Evidence", evidenceView],
  [
    ACTIONS.details,
    "Details",
    (file, target) => detailsModal(file, "version" in target ? target.version : file.version),
  ],
];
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

  for (const [action, title, draw] of VIEWS) {
    app.action(action, async ({ body, ack }) => {
      await ack();
      const { user, actions, trigger_id: trigger } = clickSchema.parse(body);
      const view = guarded(context, user.id, actions[0]?.value ?? "", title, draw);
      await openModal(context, trigger, title, orElse(context, view, messageModal(title, COULD_NOT_READ)));
    });
  }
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
async function guarded(
  context: Context,
  user: string,
  value: string,
  title: string,
  draw: Draw,
): Promise<ModalView> {
  const { cases, access } = context;
  const unavailable = messageModal(title, "This case is not in a channel that you can read.");
  const wanted = parseEvidenceValue(value);
  const file = wanted ? await cases.read(wanted.caseId) : undefined;
  if (!wanted || !file?.thread) return unavailable;
  const { channel } = file.thread;
  const [permission, mayRead] = await Promise.all([
    access.mayInvestigate(user, channel),
    access.mayRead(user, channel),
  ]);
  if (!permission.allowed) return messageModal(title, permission.reason);
  return mayRead ? draw(file, wanted.target, context) : unavailable;
}

async function evidenceView(file: CaseFile, target: EvidenceTarget, { cases }: Context): Promise<ModalView> {
  const ids = evidenceIdsFor(file, target);
  return evidenceModal(file, ids.length === 0 ? [] : await cases.evidence(file.id, ids), target);
}
