// What earlier alerts say of a value: that it is too usual to link alerts, or too new to be approved unread.
import { keyOf, type Links, type Value } from "./links.js";
import { DAY_MS } from "./time/stamp.js";

export const HABIT_MS = 14 * DAY_MS;
export const FAMILIAR_MS = 30 * DAY_MS;
const HABITUAL_DAYS = 3;
const HABITUAL_ALERTS = 10;
/** How many of a rule's latest cases show whether it often names something new, and the fewest that can. */
export const RECENT_CASES = 40;
const FEWEST_CASES = 10;
const SELDOM = 1 / 5;

/** Alerts within a case's incident window are left out, so that an intruder's first does not vouch for the next. */
export interface Past {
  /** On how many days within `HABIT_MS` it was named by alerts that were not found to be attacks. */
  days: number;
  /** How many of those were found benign. */
  benign: number;
  /** A benign alert named it within `FAMILIAR_MS`. */
  isFamiliar: boolean;
}

export type Named = Pick<Links, "values" | "familiar" | "common">;

/** Only our own accounts and hosts can become so within a day. An outside address may be probing. */
export function isHabitual({ kind }: Value, past: Past | undefined): boolean {
  if (!past) return false;
  const isOurs = kind === "account" || kind === "host";
  return past.days >= HABITUAL_DAYS || (isOurs && past.benign >= HABITUAL_ALERTS);
}

export function unfamiliar({ values, familiar, common }: Named): Value[] {
  return values.filter((value) => ![...familiar, ...common].includes(keyOf(value)));
}

/** An unfamiliar value, of a kind in which the rule's `recent` approved cases have seldom had one. */
export function surpriseIn(own: Named, recent: readonly Named[]): Value | undefined {
  if (recent.length < FEWEST_CASES) return undefined;
  const having = (kind: Value["kind"]): Named[] =>
    recent.filter((each) => unfamiliar(each).some((value) => value.kind === kind));
  return unfamiliar(own).find(({ kind }) => having(kind).length <= SELDOM * recent.length);
}
