// The product's own waits, set for one test.
import { vi } from "vitest";
import * as timing from "../../src/domain/timing.js";
import * as deadline from "../../src/slack/deadline.js";

const { within } = deadline;

/** The product answers differently once Slack's 3 s are nearly up, which on a busy machine can be at any time. */
export function setSlackDeadlines(ms = 15_000) {
  vi.spyOn(deadline, "within").mockImplementation((usual, work) => within(usual < 3000 ? ms : usual, work));
}

/** The first `tries` that fail are repeated at once, and any later one in an hour. */
export function retryAtOnce(tries: number) {
  vi.spyOn(timing, "backoffMs").mockImplementation((failures) => (failures < tries ? 0 : 3_600_000));
}
