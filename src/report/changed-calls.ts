// What a change to a case has to tell outside services, so that no handler has to remember a call.
import { currentApproval, currentConclusion, isRunning, type CaseFile } from "../domain/case.js";
import { retractedBy } from "../domain/checks.js";
import type { Conclusion } from "../domain/conclusion.js";
import { withoutIds } from "../domain/ids.js";
import { isClosed } from "../domain/outbound.js";
import type { CallKind, Cause, Escalation, ExtraEvent, NewCall, News, Payload } from "../domain/outbound.js";
import type { Post } from "../domain/outbox.js";
import { denialOf } from "../domain/people.js";
import { unique } from "../domain/text.js";
import { toldOf } from "./incident.js";

const MOST_ENTITIES = 100;

type Event = News & { type: ExtraEvent; [more: string]: unknown };

/** In the order in which they are to be made. The store drops those that nobody has asked for. */
export function changedCalls(before: CaseFile, after: CaseFile, posts: readonly Post[]): NewCall[] {
  if (after.isHunt) return [];
  const { id: caseId, alert } = after;
  const concluded = after.conclusions.slice(before.conclusions.length);
  const escalations = escalationsIn(before, after, posts);
  const events = [
    ...endedApproval(before, after, posts),
    ...concluded.map((conclusion): Event => {
      const { escalate, setBy } = conclusion;
      return { type: "case.concluded", ...newsOf(after, conclusion), escalate, setBy };
    }),
    ...escalations.map((news): Event => ({ type: "case.escalated", ...news })),
  ].map((event) => ({ ...event, alert: { ...event.alert, text: alert.text } }));
  // Nothing would be left to close, so its page would be resolved at once.
  const pages = isClosed([after]) ? [] : escalations;

  const hasMoved = before.incidentId !== after.incidentId;
  const needsReview = pages.length > 0 || hasMoved || isClosed([before]) !== isClosed([after]);
  const shown = ticketed(before);
  const isOutdated = ticketed(after).some((part, index) => part !== shown[index]);
  const call = (kind: CallKind, payload: Payload, id = caseId): NewCall => ({ kind, caseId: id, payload });
  const incidents = unique([before.incidentId ?? [], after.incidentId ?? caseId].flat());
  return [
    ...events.map((event) => call("webhook", event)),
    ...pages.map((news) => call("page", { type: "page.trigger", ...news })),
    ...(needsReview ? incidents : []).map((id) => call("page", { type: "page.review" }, id)),
    ...(isOutdated ? incidents : []).map((id) => call("ticket", { type: "ticket.update" }, id)),
  ];
}

/** What a ticket is made from. An edit replaces whatever it touches. */
function ticketed(file: CaseFile): unknown[] {
  return [...toldOf(file), file.owner, file.links.ticketAskedAt];
}

function escalationsIn(before: CaseFile, after: CaseFile, posts: readonly Post[]): Escalation[] {
  const alarm = (cause: Cause, headline: string, more: Partial<News> = {}): Escalation => ({
    ...newsOf(after),
    cause,
    headline,
    ...more,
  });
  const posted = posts.flatMap((post) => {
    if (post.kind === "denial") return alarm("denial", denialOf(after) ?? "");
    if (post.kind === "escalation") return alarm("early", `Harm may be under way: ${earlyClaim(after)}`);
    if (post.kind !== "retraction") return [];
    const { version } = post;
    const summary = retractedBy(after, version)
      .map(({ text }) => `It is wrong if ${text}.`)
      .join(" ");
    return alarm("retraction", `Retracted: version ${version} may not be benign`, { version, summary });
  });
  // A person who sets the verdict is already on it.
  const concluded = after.conclusions
    .slice(before.conclusions.length)
    .filter(({ escalate, setBy }) => escalate && !setBy);
  return [...posted, ...concluded.map((each) => ({ ...newsOf(after, each), cause: "conclusion" as const }))];
}

/** The finding for which the Director escalated before the conclusion. */
export function earlyClaim(file: CaseFile): string {
  return withoutIds(file.findings.find(({ id }) => id === file.links.early?.findingId)?.claim ?? "", file);
}

function endedApproval(before: CaseFile, after: CaseFile, posts: readonly Post[]): Event[] {
  const given = currentApproval(before);
  if (!given || !after.approvals[before.approvals.indexOf(given)]?.withdrawnAt) return [];
  // Nobody takes back an approval that was given in advance. Its incident does.
  const isUncovered = given.inAdvance !== undefined && after.state === "awaiting_approval";
  const reasons: [string, boolean][] = [
    ["retracted", isUncovered || posts.some(({ kind }) => kind === "retraction" || kind === "denial")],
    ["rejected", after.approvals[before.approvals.length]?.decision === "rejected"],
    ["reopened", isRunning(after.state)],
    ["replaced", after.version > before.version],
  ];
  const reason = reasons.find(([, holds]) => holds)?.[0] ?? "taken_back";
  const news = newsOf(after, currentConclusion(before));
  return [{ type: "case.approval_ended", ...news, reason, approvedBy: given.by, approvedAt: given.at }];
}

export function newsOf(file: CaseFile, conclusion?: Conclusion): News {
  const { id: caseId, incidentId, alert, thread } = file;
  const inWords = (text = ""): string => withoutIds(text, file);
  return {
    caseId,
    incidentId,
    version: (conclusion ?? file).version,
    verdict: conclusion?.verdict ?? null,
    headline: inWords(conclusion?.headline),
    summary: inWords(conclusion?.summary),
    entities: alert.entities.slice(0, MOST_ENTITIES).map(({ kind, value }) => ({ kind, value })),
    steps: conclusion?.nextSteps.map(inWords) ?? [],
    alert: { title: alert.title, severity: alert.severity },
    thread,
    at: new Date().toISOString(),
  };
}
