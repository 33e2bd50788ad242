// The ways in which people open a case.
import type { CaseChange } from "../domain/change.js";
import { redactedEvent, type Inbound, type Inbox, type MessageRef } from "../domain/inbound.js";
import { journalNote } from "../domain/journal.js";
import type { Redactor } from "../domain/redactor.js";
import { count } from "../domain/text.js";
import { LONGEST_ALERT, toAlert } from "../alerts/alert.js";
import { linking } from "./incidents/link.js";
import { permitted, type CaseServices } from "./services.js";
import { addReply, steer } from "./steering.js";

type Event<Kind> = Extract<Inbound, { kind: Kind }>;

/** Secrets go before an event is stored, so that no table ever holds one. */
export function redactingInbox(inbox: Inbox, redactor: Redactor): Inbox {
  return { accept: async (key, event) => inbox.accept(key, await redactedEvent(event, redactor)) };
}

export async function startWithOwnRoot(services: CaseServices, event: Event<"start">): Promise<void> {
  const { channel, user, text, source, note = "" } = event;
  const startedBy = await permitted(services, "mayInvestigate", { user, channel, threadTs: null });
  if (!startedBy) return;
  const input = {
    alert: toAlert(text),
    thread: { channel, ts: null },
    startedBy,
    mode: services.mode,
    source,
  };
  const link = await linking(services, services.chat, channel);
  const opened = await services.writer.open(input, async (change) => {
    await link(change);
    announce(change);
    if (isGuidance(note)) addReply(change, { kind: "reply", author: startedBy, text: note, ts: "" });
  });
  if (opened === null)
    await services.chat.whisper({ channel, user, threadTs: null }, "That message already has a case here.");
}

/** `noteTs` is the message in which the person gave their note, if it was one. */
export async function startOnMessage(
  services: CaseServices,
  event: Event<"start_on_message">,
  noteTs = "",
): Promise<void> {
  const { channel, ts, user, text, note } = event;
  const startedBy = await permitted(services, "mayInvestigate", { user, channel, threadTs: null });
  if (!startedBy) return;
  const reply = { kind: "reply", author: startedBy, text: note, ts: noteTs } as const;

  const existing = await caseOn(services, { channel, ts });
  if (existing !== undefined) {
    await services.writer.change(existing, async (change) => {
      if (isGuidance(note)) await steer(change, reply, services);
    });
    const advice = `That message is already case ${existing}. Reply in its thread to steer, or say "reopen".`;
    return services.chat.whisper({ channel, user, threadTs: null }, advice);
  }
  if (text.trim() === "") {
    return services.chat.whisper(
      { channel, user, threadTs: null },
      "There is no text to investigate. Mention Casethread in an alert's thread, or use /investigate.",
    );
  }

  const input = { alert: toAlert(text), thread: { channel, ts }, startedBy, mode: services.mode };
  const link = await linking(services, services.chat, channel, Number(ts) * 1000);
  await services.writer.open(input, async (change) => {
    await link(change);
    announce(change);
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
export async function startFromMention(services: CaseServices, event: Event<"reply">): Promise<void> {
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

/** A new case's first change. */
export function announce(change: CaseChange): void {
  const { alert, startedBy, thread } = change.file;
  if (thread?.ts === null) change.post({ kind: "root" });
  change.post({ kind: "status" }, { kind: "reaction" });
  if (startedBy) change.addJournal([journalNote("action", "low", "Started the case.")], startedBy);
  if (alert.cut > 0) {
    const text = cutNotice(alert.cut);
    change.addJournal([journalNote("observation", "medium", text)]);
    change.post({ kind: "notice", text });
  }
}

export function cutNotice(cut: number): string {
  return `The alert is longer than ${count(LONGEST_ALERT, "character")}, so its last ${cut.toLocaleString("en-US")} were cut.`;
}
