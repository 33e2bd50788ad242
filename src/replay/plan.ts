// Which cases the alerts would have opened, and which of them to run.
import { toAlert } from "../alerts/alert.js";
import { fingerprintOf } from "../alerts/fingerprint.js";
import { placeOf } from "../cases/grouping.js";
import type { Case } from "../domain/case.js";
import { hashOf } from "../domain/hash.js";
import type { PastAlert } from "../domain/past-alert.js";
import type { Redactor } from "../domain/redactor.js";
import { grouped } from "../domain/text.js";
import { MINUTE_MS } from "../domain/time/stamp.js";

/** About how long a live case takes, and so how far past its alert it would have seen. */
export const CASE_MINUTES = 5;

export interface PlannedCase extends Pick<Case, "id" | "state" | "alert"> {
  /** The alert that opened it, and then its repeats. */
  sent: [PastAlert, ...PastAlert[]];
}

export function momentOf({ sent: [first] }: PlannedCase): number {
  return Math.floor(first.at) + CASE_MINUTES * MINUTE_MS;
}

/** Oldest first. */
export async function planCases(
  alerts: PastAlert[],
  redactor: Redactor,
  windowMs: number,
): Promise<PlannedCase[]> {
  const cases: PlannedCase[] = [];
  const lately = new Map<string, PlannedCase[]>();
  for (const sent of alerts.toSorted((a, b) => a.at - b.at)) {
    const text = await redactor.text(sent.text);
    const fingerprint = fingerprintOf(text);
    const alike = (lately.get(fingerprint) ?? []).filter(
      ({ sent: [first] }) => sent.at - first.at <= windowMs,
    );
    const place = placeOf(toAlert(text), alike);
    if ("joins" in place) {
      cases[place.joins - 1]?.sent.push(sent);
      continue;
    }
    const opened: PlannedCase = { id: cases.length + 1, state: "queued", alert: place.alert, sent: [sent] };
    cases.push(opened);
    lately.set(fingerprint, [opened, ...alike]);
  }
  return cases;
}

/** Rules take turns, and within one the labelled cases go first. A larger sample holds a smaller one. */
export function sampleOf(
  cases: PlannedCase[],
  { size, seed }: { size: number; seed: number },
  labels: ReadonlyMap<PastAlert, unknown>,
): PlannedCase[] {
  const drawn = cases.map((planned) => {
    const isLabelled = planned.sent.some((sent) => labels.has(sent));
    const luck = hashOf([seed, momentOf(planned), planned.alert.rule], "hex");
    return { planned, lot: `${isLabelled ? 0 : 1}${luck}` };
  });
  drawn.sort((a, b) => (a.lot < b.lot ? -1 : 1));
  const turns = [...grouped(drawn, ({ planned }) => planned.alert.rule).values()].flatMap((own) =>
    own.map(({ planned }, turn) => ({ planned, turn })),
  );
  const taken = turns.sort((a, b) => a.turn - b.turn).slice(0, size);
  return taken.map(({ planned }) => planned).sort((a, b) => a.id - b.id);
}
