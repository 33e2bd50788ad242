// The one place where a model call is tried again. The SDKs' own retries are off.
import { backoffMs, retryAfterMs } from "../domain/timing.js";
import type { Attempt } from "./failures.js";

/** With the usual waits, an overload gets about half a minute, and any other fault a second or two. */
const MOST_ATTEMPTS = { overload: 8, fault: 3, failure: 1 };
const LONGEST_RETRYING_MS = 60_000;

interface Progress {
  attempts: number;
  sinceFirstFailureMs: number;
  untilDeadlineMs: number;
}

/** How long to wait before the next attempt. Null when there is to be none. */
export function retryWaitMs(
  { outage, headers }: Pick<Attempt, "outage" | "headers">,
  { attempts, sinceFirstFailureMs, untilDeadlineMs }: Progress,
  chance = Math.random(),
): number | null {
  if (!outage || attempts >= MOST_ATTEMPTS[outage] || headers?.get("x-should-retry") === "false") return null;
  const usualMs = backoffMs(attempts - 1, 500, 8000) * (1 - chance / 4);
  const waitMs = askedWaitMs(headers, usualMs);
  return waitMs < untilDeadlineMs && sinceFirstFailureMs + waitMs <= LONGEST_RETRYING_MS ? waitMs : null;
}

/** `retry-after-ms` is exact. `retry-after`, in seconds or as a date, is only the least that the server wants. */
function askedWaitMs(headers: Headers | undefined, usualMs: number): number {
  const exact = Number(headers?.get("retry-after-ms"));
  if (exact > 0) return exact;
  return Math.max(usualMs, retryAfterMs(headers?.get("retry-after")));
}
