import { z } from "zod";
import type { CaseFile } from "../../domain/case.js";
import type { OutboxItem } from "../../domain/outbox.js";

export interface Metadata {
  event_type: string;
  event_payload: Record<string, string | number>;
}

/** Any member of the workspace can read metadata, so it holds nothing of the investigation's content. */
export function metadataFor({ id, caseId, post }: OutboxItem, file: CaseFile): Metadata {
  const ids = { caseId, outboxId: id };
  switch (post.kind) {
    case "status":
      return { event_type: "casethread_status", event_payload: { ...ids, state: file.state } };
    case "round":
      return { event_type: "casethread_round", event_payload: { ...ids, round: post.round } };
    case "conclusion": {
      const { version } = post;
      const verdict = file.conclusions.find((conclusion) => conclusion.version === version)?.verdict;
      return {
        event_type: "casethread_conclusion",
        event_payload: { ...ids, version, ...(verdict && { verdict }) },
      };
    }
    case "incident":
      return {
        event_type: "casethread_incident",
        event_payload: { ...ids, incidentId: file.summary?.incidentId ?? caseId },
      };
    case "checklist":
      return { event_type: "casethread_checklist", event_payload: ids };
    case "answer":
      return { event_type: "casethread_answer", event_payload: { ...ids, question: post.question } };
    case "employee":
      return { event_type: "casethread_notice", event_payload: { outboxId: id } };
    default:
      return { event_type: "casethread_notice", event_payload: ids };
  }
}

const metadataSchema = z.object({ event_type: z.string(), event_payload: z.record(z.string(), z.unknown()) });

/** A status card or a round is one message whichever outbox item posted it. A notice is its item's alone. */
export function isSamePost(wanted: Metadata, found: unknown): boolean {
  const metadata = metadataSchema.safeParse(found).data;
  if (metadata?.event_type !== wanted.event_type) return false;
  const keys =
    wanted.event_type === "casethread_notice" ? ["outboxId"] : ["round", "version", "question", "dueAt"];
  return ["caseId", ...keys].every((key) => metadata.event_payload[key] === wanted.event_payload[key]);
}
