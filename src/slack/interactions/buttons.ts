import type { App } from "@slack/bolt";
import type { ModalView } from "@slack/types";
import { z } from "zod";
import type { CaseFile } from "../../domain/case.js";
import type { Inbound, MessageRef } from "../../domain/inbound.js";
import { ANSWERS, type EmployeeAnswer } from "../../domain/people.js";
import type { EvidenceTarget } from "../blocks/actions.js";
import { STEP_ACTION } from "../blocks/checklist.js";
import { detailsModal } from "../blocks/details.js";
import { roundsModal } from "../blocks/folded.js";
import { ACTIONS, evidenceIdsFor, evidenceModal, messageModal, parseEvidenceValue } from "../blocks/index.js";
import { openModal, storing } from "./answer.js";
import type { Context } from "./context.js";

type Draw = (file: CaseFile, target: EvidenceTarget, context: Context) => ModalView | Promise<ModalView>;

/** The buttons that open a modal, each with its title. */
const VIEWS: [string, string, Draw][] = [
  [ACTIONS.evidence, "Evidence", evidenceView],
  [ACTIONS.rounds, "Rounds", roundsModal],
  [ACTIONS.details, "Details", detailsView],
];

type Press = MessageRef & { user: string; threadTs: string | null; value: string };
type ToEvent = (press: Press) => Inbound;

/** The buttons that change a case. */
const EVENTS: [string | RegExp, ToEvent][] = [
  [ACTIONS.approve, decision("approved")],
  [ACTIONS.reject, decision("rejected")],
  [ACTIONS.approveIncident, incidentButton],
  [ACTIONS.ticket, ticketButton],
  [new RegExp(`^${STEP_ACTION}\\d+$`), stepButton],
  [ACTIONS.confirmAction, actionButton],
  [ACTIONS.askEmployee, employeeButton("ask")],
  [ACTIONS.acceptYes, employeeButton("accept")],
  ...ANSWERS.map((answer): [string, ToEvent] => [ACTIONS[answer], employeeAnswer(answer)]),
];
const NOT_SAVED = "Casethread could not save your decision. If it does not show here, please try again.";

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
  for (const [action, toEvent] of EVENTS)
    app.action(action, ({ body, ack }) => store(context, toEvent, body, ack));

  for (const [action, title, draw] of VIEWS) {
    app.action(action, async ({ body, ack }) => {
      await ack();
      const { user, actions, trigger_id: trigger } = clickSchema.parse(body);
      const view = guarded(context, user.id, actions[0]?.value ?? "", title, draw);
      await openModal(context, trigger, title, view);
    });
  }
}

/** Whether the person may do it is judged with the stored event, as for a reaction. */
async function store(
  context: Context,
  toEvent: ToEvent,
  body: unknown,
  ack: () => Promise<void>,
): Promise<void> {
  const { channel, user, message, actions, trigger_id: trigger } = messageClickSchema.parse(body);
  const from = { channel: channel.id, user: user.id, threadTs: message.thread_ts ?? null };
  const event = toEvent({ ...from, ts: message.ts, value: actions[0]?.value ?? "" });
  if (!(await storing(context, `button:${trigger}`, event, ack))) await context.chat.whisper(from, NOT_SAVED);
}

function decision(decision: "approved" | "rejected"): ToEvent {
  return ({ channel, user, ts }) => ({ kind: "decision", channel, user, ts, decision, emoji: null });
}

function incidentButton({ channel, user, ts, value }: Press): Inbound {
  const seen = { number: /^\d{1,9}$/.test(value) ? Number(value) : 0 };
  return { kind: "decision", channel, user, ts, decision: "approved", emoji: null, seen };
}

function ticketButton({ channel, user, threadTs, value }: Press): Inbound {
  return { kind: "ticket_button", channel, user, threadTs, caseId: parseEvidenceValue(value)?.caseId ?? 0 };
}

function employeeButton(press: "ask" | "accept"): ToEvent {
  return ({ channel, user, threadTs, value }) => {
    const { caseId = 0, target } = parseEvidenceValue(value) ?? {};
    const version = target && "version" in target ? target.version : 0;
    return { kind: "employee_button", channel, user, threadTs, press, caseId, version };
  };
}

function actionButton({ channel, user, threadTs, value }: Press): Inbound {
  const [, caseId = 0, action = 0, request = 0] =
    /^(\d{1,9}):(\d{1,9}):(\d{1,9})$/.exec(value)?.map(Number) ?? [];
  return { kind: "action_button", channel, user, threadTs, caseId, ref: { action, request } };
}

function stepButton({ channel, user, threadTs, value }: Press): Inbound {
  const [, word, caseId = 0, step = ""] = /^(done|undo) (\d{1,9}) ([\d.]{1,40})$/.exec(value) ?? [];
  const press = word === "undo" ? "undo" : "done";
  return { kind: "step_button", channel, user, threadTs, caseId: Number(caseId), press, step };
}

function employeeAnswer(answer: EmployeeAnswer): ToEvent {
  return ({ channel, user, value }) => ({ kind: "employee_answer", channel, user, token: value, answer });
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

function detailsView(file: CaseFile, target: EvidenceTarget): ModalView {
  return detailsModal(file, "version" in target ? target.version : file.version);
}

async function evidenceView(file: CaseFile, target: EvidenceTarget, { cases }: Context): Promise<ModalView> {
  const ids = evidenceIdsFor(file, target);
  return evidenceModal(file, ids.length === 0 ? [] : await cases.evidence(file.id, ids), target);
}
