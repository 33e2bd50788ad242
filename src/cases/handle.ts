import type { Inbound } from "../domain/inbound.js";
import { takeDecision, takeRetraction } from "./approval.js";
import type { Desk } from "./desk.js";
import { startOnMessage, startWithOwnRoot } from "./intake.js";
import { takeRevocation } from "./precedents.js";
import { takeAlert, takeAlertEdit, takeResolved } from "./senders.js";
import { takeAmendment, takeReply } from "./replies.js";

export function handleEvent(desk: Desk, event: Inbound): Promise<void> {
  switch (event.kind) {
    case "alert":
      return takeAlert(desk, event);
    case "alert_edit":
      return takeAlertEdit(desk, event);
    case "resolved":
      return takeResolved(desk, event);
    case "start":
      return startWithOwnRoot(desk, event);
    case "start_on_message":
      return startOnMessage(desk, event);
    case "reply":
      return takeReply(desk, event);
    case "amendment":
      return takeAmendment(desk, event);
    case "decision":
      return takeDecision(desk, event);
    case "revoke":
      return takeRevocation(desk, event);
    case "retraction":
      return takeRetraction(desk, event);
  }
}
