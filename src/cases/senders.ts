// What alerting tools say. It opens and feeds cases, and is only ever data: it steers nothing and closes nothing.
import { currentApproval, isConcluded } from "../domain/case.js";
import type { CaseChange } from "../domain/change.js";
import type { InboundOf } from "../domain/inbound.js";
import { journalNote } from "../domain/journal.js";
import type { NewCase } from "../domain/store.js";
import { clip, oneLine } from "../domain/text.js";
import { DAY_MS, HOUR_MS } from "../domain/time/stamp.js";
import { toAlert } from "../alerts/alert.js";
import { readEdit } from "../alerts/edit.js";
import { relink } from "./incidents/link.js";
import { openCase, sentAt } from "./new-case.js";
import { tell } from "./notices.js";
import type { CaseServices } from "./services.js";
import { newEntities, subjectOf } from "../alerts/fingerprint.js";
import { likenessOf, measured, placeOf, groupWindow } from "./grouping.js";
import { unlearn } from "./precedents.js";
import { reopen } from "./reopen.js";

type SenderEvent = InboundOf<"alert" | "alert_edit" | "resolved">;

/** How long after an alert its resolved notice is still matched to it. */
const RESOLVED_WITHIN_MS = 7 * DAY_MS;
const FURTHER_EDITS =
  "For an hour, further edits go in the Journal, and are posted only if the alert gets worse.";

/** A repeat joins the first alert's case, before any model is called. */
export async function takeAlert(services: CaseServices, event: SenderEvent): Promise<void> {
  const { channel, ts, text } = event;
  if (!(await services.chat.channelIds(services.alertChannels, channel)).includes(channel)) return;

  const likeness = likenessOf(text, new Date(sentAt(event.ts)));
  const window = groupWindow(likeness, services.groupWindowMs);
  const place = placeOf(toAlert(text), window ? await services.cases.alike({ channel, ...window }) : []);
  if ("alert" in place) return openOn(services, event, { ...place, likeness });
  await services.writer.change(place.joins, async (change) => {
    await change.addRepeat({ channel, ts });
    change.post({ kind: "repeat", ts });
  });
}

async function openOn(
  services: CaseServices,
  { channel, ts }: SenderEvent,
  parsed: Pick<NewCase, "alert" | "likeness">,
): Promise<void> {
  await openCase(services, { ...parsed, thread: { channel, ts }, startedBy: null, mode: services.mode });
}

export async function takeAlertEdit(services: CaseServices, event: SenderEvent): Promise<void> {
  const { cases, writer, maxReopens } = services;
  const caseId = await cases.byThread(event);
  if (caseId !== undefined) return writer.change(caseId, (change) => amend(change, event.text, maxReopens));

  // A repeat that comes to hold news is a repeat no longer.
  const joined = await cases.byRepeat(event);
  const first = joined === undefined ? undefined : await cases.read(joined);
  if (!first || !readEdit(first.alert, event.text).news) return;
  const likeness = likenessOf(event.text, new Date(sentAt(event.ts)));
  await openOn(services, event, { alert: measured(toAlert(event.text), first), likeness });
}

/** A small change is only noted. News becomes part of the alert, and reopens a concluded case. */
async function amend(change: CaseChange, text: string, maxReopens: number): Promise<void> {
  const { alert, state } = change.file;
  const { added, news } = readEdit(alert, text);
  if (added === "") return;
  const said = `The sender edited the alert to say: ${clip(added, news ? 500 : 4000)}`;
  if (!news) return change.addJournal([journalNote("observation", "low", said)]);

  const { why, isWorse } = news;
  change.addJournal([journalNote("observation", "high", `${why} ${said}`)]);
  change.amendAlert(news.alert);
  relink(change);
  if (!isConcluded(state)) return tellOfEdit(change, why, isWorse, "edit");
  // An approval in advance was for the alert as it was, whatever the limit.
  const isInAdvance = currentApproval(change.file)?.inAdvance;
  const refusal = await reopen(change, { why, maxReopens: isInAdvance ? Infinity : maxReopens });
  if (refusal === null) return;
  // Otherwise its precedent would stand for an alert that nobody approved.
  const revoked = isWorse ? await unlearn(change) : "";
  await tellOfEdit(change, oneLine(`${why} ${refusal} ${revoked}`), isWorse, "late edit");
}

/** An alert can get worse only a few times, so that is always said. Other news is said twice an hour. */
async function tellOfEdit(change: CaseChange, text: string, isWorse: boolean, kind: string): Promise<void> {
  if (isWorse) return change.post({ kind: "notice", text });
  const since = new Date(Date.now() - HOUR_MS);
  for (const [nth, notice] of [text, `${text} ${FURTHER_EDITS}`].entries()) {
    if (await change.claimKeys([`${kind} ${nth} of case ${change.file.id}`], since))
      return change.post({ kind: "notice", text: notice });
  }
}

export async function takeResolved(services: CaseServices, event: SenderEvent): Promise<void> {
  const caseId =
    (await services.cases.byThread(event)) ??
    (await services.cases.byRepeat(event)) ??
    (await resolvedCase(services, event));
  if (caseId === undefined) return;
  const text =
    "The sender reports this alert as resolved. That means it stopped firing, not that it was harmless.";
  await services.writer.change(caseId, (change) => {
    if (!change.file.journal.some((entry) => entry.text === text)) tell(change, "medium", text);
  });
}

/** The newest case with the same title whose alert names all that the notice does. */
async function resolvedCase({ cases }: CaseServices, event: SenderEvent): Promise<number | undefined> {
  const at = sentAt(event.ts);
  const span = { from: new Date(at - RESOLVED_WITHIN_MS), to: new Date(at) };
  const alike = await cases.alike({ channel: event.channel, subject: subjectOf(event.text), ...span });
  return alike.find(({ alert }) => newEntities(alert.text, event.text).length === 0)?.id;
}
