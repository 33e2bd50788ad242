import type { ActionsBlock, Button } from "@slack/types";
import { plainText } from "./draw.js";

export const ACTIONS = {
  evidence: "casethread_evidence",
  details: "casethread_details",
  rounds: "casethread_rounds",
  approve: "casethread_approve",
  approveIncident: "casethread_approve_incident",
  reject: "casethread_reject",
  ticket: "casethread_ticket",
  confirmAction: "casethread_confirm_action",
  askEmployee: "casethread_ask_employee",
  acceptYes: "casethread_accept_yes",
  yes: "casethread_employee_yes",
  no: "casethread_employee_no",
  unsure: "casethread_employee_unsure",
} as const;

export type EvidenceTarget = { kind: "round"; round: number } | { kind: "conclusion"; version: number };

const BUTTON_VALUE = /^(\d{1,9}):(round|conclusion):(\d{1,9})$/;

/** Null for a value that no button of ours carries. */
export function parseEvidenceValue(value: string): { caseId: number; target: EvidenceTarget } | null {
  const match = BUTTON_VALUE.exec(value);
  if (!match) return null;
  const [, caseId, kind, digits] = match;
  const n = Number(digits);
  return {
    caseId: Number(caseId),
    target: kind === "round" ? { kind, round: n } : { kind: "conclusion", version: n },
  };
}

export function evidenceButton(caseId: number, target: EvidenceTarget): Button {
  const number = target.kind === "round" ? target.round : target.version;
  return button("Evidence", ACTIONS.evidence, `${caseId}:${target.kind}:${number}`);
}

export function detailsButton(caseId: number, version: number): Button {
  return versionButton("Details", ACTIONS.details, caseId, version);
}

export function decisionButtons(caseId: number, version: number): Button[] {
  return [
    { ...versionButton("Approve", ACTIONS.approve, caseId, version), style: "primary" },
    { ...versionButton("Reject", ACTIONS.reject, caseId, version), style: "danger" },
  ];
}

/** One that is about a version of the case's conclusion. */
export function versionButton(label: string, actionId: string, caseId: number, version: number): Button {
  return button(label, actionId, `${caseId}:conclusion:${version}`);
}

export function button(label: string, actionId: string, value: string): Button {
  return { type: "button", text: plainText(label), action_id: actionId, value };
}

export function buttonRow(buttons: Button[]): ActionsBlock {
  return { type: "actions", elements: buttons };
}
