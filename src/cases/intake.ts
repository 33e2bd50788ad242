// The ways in which people open a case.
import { redactedEvent, type InboundOf, type Inbox, type MessageRef } from "../domain/inbound.js";
import type { Redactor } from "../domain/redactor.js";
import { toAlert } from "../alerts/alert.js";
import { openCase } from "./new-case.js";
import { permitted, type CaseServices } from "./services.js";
import { addReply, steer } from "./steering.js";

/** Secrets go before an event is stored, so that no table ever holds one. */
export function redactingInbox(inbox: Inbox, redactor: Redactor): Inbox {
  return { accept: async (key, event) => inbox.accept(key, await redactedEvent(event, redactor)) };
}

export async function startWithOwnRoot(services: CaseServices, event: InboundOf<"start">): Promise<void> {
  const { channel, user, text, source, note = "" } = event;
  const asker = { channel, user, threadTs: null };
  const startedBy = await permitted(services, "mayInvestigate", asker);
  if (!startedBy) return;
  const thread = { channel, ts: null };
  const input = { alert: toAlert(text), thread, startedBy, mode: services.mode, source };
  const opened = await openCase(services, input, (change) => {
    if (isGuidance(note)) addReply(change, { kind: "reply", author: startedBy, text: note, ts: "" });
  });
  if (opened === null) await services.chat.whisper(asker, "That message already has a case here.");
}

/** `noteTs` is the message in which the person gave their note, if it was one. */
export async function startOnMessage(
  services: CaseServices,
  event: InboundOf<"start_on_message">,
  noteTs = "",
): Promise<void> {
  const { channel, ts, user, text, note } = event;
  const asker = { channel, user, threadTs: null };
  const startedBy = await permitted(services, "mayInvestigate", asker);
  if (!startedBy) return;
  const reply = { kind: "reply", author: startedBy, text: note, ts: noteTs } as const;

  const existing = await caseOn(services, { channel, ts });
  if (existing !== undefined) {
    await services.writer.change(existing, async (change) => {
      if (isGuidance(note)) await steer(change, reply, services);
    });
    const advice = `That message is already case ${existing}. Reply in its thread to steer, or say "reopen".`;
    return services.chat.whisper(asker, advice);
  }
  if (text.trim() === "") {
    return services.chat.whisper(
      asker,
      "There is no text to investigate. Mention Casethread in an alert's thread, or use /investigate.",
    );
  }

  const input = { alert: toAlert(text), thread: { channel, ts }, startedBy, mode: services.mode };
  await openCase(services, input, (change) => {
    if (isGuidance(note)) addReply(change, reply);
  });
}

/** Its thread's case, or one in its channel that a link to it opened. A repeat may get a case of its own. */
async function caseOn({ cases }: CaseServices, message: MessageRef): Promise<number | undefined> {
  const joined = await cases.byRepeat(message);
  const found = await cases.byMessage(message);
  return found.find(({ id, thread }) => id !== joined && thread?.channel === message.channel)?.id;
}

/** A mention in a thread that has no case starts one on the thread's root. */
export async function startFromMention(services: CaseServices, event: InboundOf<"reply">): Promise<void> {
  const { channel, threadTs, user } = event;
  const root = await services.chat.readMessage({ channel, ts: threadTs });
  const text = await services.redactor.text(root?.text ?? "");
  await startOnMessage(
    services,
    { kind: "start_on_message", channel, ts: threadTs, user, text, note: event.text },
    event.ts,
  );
}

/** "Investigate this" says no more than the mention did. */
function isGuidance(note: string): boolean {
  return /[\p{L}\p{N}]/u.test(note.replace(/\b(?:please|investigate|this|it)\b/gi, ""));
}
