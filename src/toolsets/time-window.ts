import { InputError } from "../domain/errors.js";
import { queryTime } from "../domain/log-queries.js";

/** Both ends are included, in milliseconds since the epoch. */
export interface TimeWindow {
  from: number | undefined;
  to: number | undefined;
}

export function windowOf(input: { from?: string; to?: string }): TimeWindow {
  const from = instantOf(input.from);
  const start = instantOf(input.to);
  const to = start === undefined ? undefined : start + lengthOf(input.to ?? "") - 1;
  if (from !== undefined && to !== undefined && from > to) {
    throw new InputError("`from` is later than `to`. Swap them.");
  }
  return { from, to };
}

export function instantOf(text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  const time = queryTime(text);
  if (Number.isNaN(time)) throw new InputError(`${JSON.stringify(text)} is not an ISO 8601 time.`);
  return time;
}

/** A time names a whole day, minute or second, by how exactly it is written. */
function lengthOf(text: string): number {
  const [clock, seconds, fraction] = /[T ]\d\d?:\d\d(:\d\d)?([.,]\d)?/i.exec(text) ?? [];
  if (!clock) return 86_400_000;
  if (fraction) return 1;
  return seconds ? 1000 : 60_000;
}
