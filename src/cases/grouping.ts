// Whether an alert joins a case or gets its own, for Slack and the API alike.
import type { Alert } from "../domain/alert.js";
import type { Case } from "../domain/case.js";
import type { NewCase } from "../domain/store.js";
import type { GroupWindow } from "../domain/submission.js";
import { fingerprintOf, subjectOf } from "../alerts/fingerprint.js";
import { growthOf } from "../alerts/growth.js";

type Likeness = NonNullable<NewCase["likeness"]>;

export function likenessOf(text: string, at: Date): Likeness {
  return { fingerprint: fingerprintOf(text), subject: subjectOf(text), at };
}

/** Both ways, since a retried or caught-up alert can arrive after its own repeat. Null with grouping off. */
export function groupWindow({ fingerprint, at }: Likeness, ms: number): GroupWindow | null {
  return ms === 0
    ? null
    : { fingerprint, from: new Date(at.getTime() - ms), to: new Date(at.getTime() + ms) };
}

/** `alike` are the cases in the alert's window, newest first. It joins the first that it has not outgrown. */
export function placeOf(
  alert: Alert,
  alike: readonly Pick<Case, "id" | "state" | "alert">[],
): { joins: number } | { alert: Alert } {
  const open = alike.filter(({ state }) => state !== "failed");
  const same = open.find((known) => growthOf(known.alert.quantities, alert.quantities) === null);
  return same ? { joins: same.id } : { alert: open[0] ? measured(alert, open[0]) : alert };
}

/** The alert, with what has grown since that case's. */
export function measured(alert: Alert, earlier: Pick<Case, "id" | "alert">): Alert {
  const grown = growthOf(earlier.alert.quantities, alert.quantities);
  return {
    ...alert,
    growth: grown && `This is not a repeat of case ${earlier.id}: it has grown ${grown.text}.`,
  };
}
