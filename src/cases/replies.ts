import type { InboundOf } from "../domain/inbound.js";
import { readCommand } from "../domain/read-command.js";
import { actInChat } from "./acts.js";
import { obey } from "./commands.js";
import { accountsOf, permitted, type CaseServices } from "./services.js";
import { startFromMention } from "./intake.js";
import { steer } from "./steering.js";

export async function takeReply(services: CaseServices, event: InboundOf<"reply">): Promise<void> {
  const { text, ts, mentionsBot } = event;
  const caseId = await services.cases.byThread({ channel: event.channel, ts: event.threadTs });
  if (caseId === undefined) {
    if (!mentionsBot) return redirect(services, event);
    const command = readCommand(text, "channel");
    return command ? obey(services, event, command) : startFromMention(services, event);
  }
  if (text.trim() === "" && !mentionsBot) return;

  // A bare mention asks how things stand.
  const command = readCommand(text.trim() || "status", "thread");
  if (command) return obey(services, event, command, caseId);
  return actInChat(services, caseId, { ...event, isInThread: true }, { name: "steer", text, ts });
}

/** A reply under a repeat would otherwise seem to steer, and be heard by nobody. */
async function redirect({ cases, chat }: CaseServices, event: InboundOf<"reply">): Promise<void> {
  const caseId = await cases.byRepeat({ channel: event.channel, ts: event.threadTs });
  if (caseId === undefined) return;
  await chat.whisper(
    event,
    `This alert is a repeat, so the Director did not hear that. Reply in the thread of case ${caseId}.`,
  );
}

/** The earlier text stays on record. An edit never runs a command, since nobody would see it happen. */
export async function takeAmendment(services: CaseServices, event: InboundOf<"amendment">): Promise<void> {
  const caseId = await services.cases.byThread({ channel: event.channel, ts: event.threadTs });
  if (caseId === undefined) return;
  const latest = (await services.cases.read(caseId))?.replies.findLast(({ ts }) => ts === event.ts);
  const standing = latest?.kind === "deletion" ? undefined : latest;
  if (!standing && event.text === null) return;
  if (!standing && readCommand(event.text ?? "", "thread") !== null)
    return services.chat.whisper(event, "An edit never runs a command. Send it as a new reply.");

  const author = await permitted(services, "mayInvestigate", event);
  if (!author) return;
  const kind = event.text === null ? "deletion" : standing ? "edit" : "reply";
  const isApprover = (await services.access.mayApprove(event.user, event.channel)).allowed;
  const approver = isApprover ? { accounts: await accountsOf(services, author), vouches: false } : null;
  const said = { kind, author, approver, text: event.text ?? standing?.text ?? "", ts: event.ts } as const;
  await services.writer.change(caseId, (change) => steer(change, said, services));
}
