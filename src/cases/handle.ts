import { noSuchCase, type Act } from "../domain/acts.js";
import type { Inbound, Press } from "../domain/inbound.js";
import { actInChat } from "./acts.js";
import { approveAll } from "./approve-all.js";
import { takeCommand } from "./commands.js";
import { takeDecision, takeMark, takeRetraction } from "./decisions.js";
import { takeEmployeeAnswer, takeEmployeeButton } from "./employee-buttons.js";
import type { CaseServices } from "./services.js";
import { startOnMessage, startWithOwnRoot } from "./intake.js";
import { takeAlert, takeAlertEdit, takeResolved } from "./senders.js";
import { takeAmendment, takeReply } from "./replies.js";

export function handleEvent(services: CaseServices, event: Inbound): Promise<void> {
  switch (event.kind) {
    case "alert":
      return takeAlert(services, event);
    case "alert_edit":
      return takeAlertEdit(services, event);
    case "resolved":
      return takeResolved(services, event);
    case "start":
      return startWithOwnRoot(services, event);
    case "start_on_message":
      return startOnMessage(services, event);
    case "reply":
      return takeReply(services, event);
    case "amendment":
      return takeAmendment(services, event);
    case "decision":
      return takeDecision(services, event);
    case "approve_all":
      return approveAll(services, event);
    case "revoke":
      return actInChat(
        services,
        event.caseId,
        { ...event, threadTs: null, isInThread: true },
        { name: "revoke" },
      );
    case "command":
      return takeCommand(services, event);
    case "ticket_button":
      return takePress(services, event, { name: "ticket" });
    case "action_button":
      return takePress(services, event, { name: "confirmAction", ...event.ref });
    case "step_button":
      return takePress(services, event, { name: event.press, steps: [event.step], text: "" });
    case "employee_button":
      return takeEmployeeButton(services, event);
    case "employee_answer":
      return takeEmployeeAnswer(services, event);
    case "mark":
      return takeMark(services, event);
    case "retraction":
      return takeRetraction(services, event);
  }
}

async function takePress(services: CaseServices, press: Press, act: Act): Promise<void> {
  const file = await services.cases.read(press.caseId);
  if (file?.thread?.channel !== press.channel) return services.chat.whisper(press, noSuchCase(press.caseId));
  return actInChat(services, file.id, { ...press, isInThread: true }, act);
}
