// Buttons and reactions. They decide only on a conclusion or a summary, which says what versions the person saw.
import { whyNot } from "../domain/acts.js";
import type { InboundOf } from "../domain/inbound.js";
import { actInChat } from "./acts.js";
import { takeBack } from "./approval.js";
import { decideIncident, takeBackIncident } from "./incidents/approval.js";
import { NotYetError, type CaseServices } from "./services.js";

const ACTS = { approved: "approve", rejected: "reject" } as const;

export async function takeDecision(services: CaseServices, event: InboundOf<"decision">): Promise<void> {
  const target = await targetOf(services, event);
  if (!target) return takeMark(services, event);
  if (typeof target === "number") return decideIncident(services, target, event);
  const { caseId, version } = target;
  const threadTs = (await services.cases.read(caseId))?.thread?.ts ?? null;
  const asker = { user: event.user, channel: event.channel, threadTs, isInThread: true };
  return actInChat(services, caseId, asker, { name: ACTS[event.decision], version, emoji: event.emoji });
}

export async function takeRetraction(services: CaseServices, event: InboundOf<"retraction">): Promise<void> {
  const target = await targetOf(services, event);
  if (typeof target === "number") return takeBackIncident(services, target, event);
  if (target)
    await services.writer.change(target.caseId, (change) => takeBack(change, { ...event, ...target }));
}

/** A number is the case whose thread has the message as an incident's summary. */
async function targetOf(
  services: CaseServices,
  event: InboundOf<"decision" | "retraction">,
): Promise<{ caseId: number; version: number } | number | undefined> {
  const conclusion = await services.cases.conclusionAt(event);
  const summary = typeof conclusion === "object" ? undefined : await services.incidents.summaryAt(event);
  const target = summary ?? conclusion;
  // A reaction can beat Slack's answer to our own post, which tells us which message that is.
  if (target === "sending") throw new NotYetError("A conclusion is still being posted in this channel.");
  return target;
}

/** On the alert, a check mark may only mean "seen". So it decides nothing, and the person is told so. */
export async function takeMark(services: CaseServices, event: InboundOf<"decision" | "mark">): Promise<void> {
  const { user, channel, decision } = event;
  const found = (await services.cases.byMessage(event)).find(({ thread }) => thread?.channel === channel);
  if (!found || found.isHunt || (found.state === "approved" && decision === "approved")) return;
  const file = await services.cases.read(found.id);
  if (!file || !(await services.access.mayInvestigate(user, channel)).allowed) return;

  const name = ACTS[decision];
  const version = file.version > 1 ? ` v${file.version}` : "";
  const how = `Press the conclusion's button, or type "/investigate ${name} ${file.id}${version}".`;
  const next =
    file.verdict === null
      ? `Case ${file.id} has no conclusion yet.`
      : (whyNot(file, { name, version: file.version }) ?? how);
  await services.chat.whisper(
    { channel, user, threadTs: null },
    `A reaction on the alert ${name}s nothing. ${next}`,
  );
}
