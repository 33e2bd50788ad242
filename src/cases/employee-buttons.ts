// The approver's two buttons in the thread, and the employee's three in their direct message.
import { noSuchCase } from "../domain/acts.js";
import type { InboundOf } from "../domain/inbound.js";
import { actInChat } from "./acts.js";
import { takeAnswer } from "./employee.js";
import { permitted, type CaseServices } from "./services.js";

export async function takeEmployeeButton(
  services: CaseServices,
  event: InboundOf<"employee_button">,
): Promise<void> {
  const { cases, chat, askEmployee } = services;
  const { caseId, version } = event;
  const asker = { ...event, isInThread: true };
  const file = await cases.read(caseId);
  if (file?.thread?.channel !== event.channel) return chat.whisper(asker, noSuchCase(caseId));
  if (event.press === "accept") return actInChat(services, caseId, asker, { name: "acceptYes" });

  if (!(await permitted(services, "mayApprove", asker))) return;
  const email = file.conclusions.find((each) => each.version === version)?.proposal?.email;
  if (!askEmployee || !email)
    return chat.whisper(asker, "Nobody was asked: askEmployee is not set in casethread.yml.");
  const to = await chat.findEmployee(email);
  if (typeof to === "string") return chat.whisper(asker, `Nobody was asked. ${to}`);
  return actInChat(services, caseId, asker, {
    name: "askEmployee",
    proposedIn: version,
    to,
    minutes: askEmployee.minutes,
  });
}

/** The employee needs no right for this, and gains none. */
export async function takeEmployeeAnswer(
  { cases, chat, writer, webhookKeyPrefix }: CaseServices,
  { channel, user, token, answer }: InboundOf<"employee_answer">,
): Promise<void> {
  const caseId = await cases.byEmployee(token, user);
  if (caseId !== undefined)
    return writer.change(caseId, (change) => takeAnswer(change, answer, webhookKeyPrefix));
  const text = "That answer was not recorded. Please tell your security team directly.";
  await chat.whisper({ channel, user, threadTs: null }, text);
}
