// The one loop that makes outbound calls: in order, until each lands or is refused, and never in silence.
import { messageOf } from "../domain/errors.js";
import { journalNote } from "../domain/journal.js";
import type { Logger } from "../domain/logger.js";
import type { Call, CallKind, Payload } from "../domain/outbound.js";
import { HOUR_MS, MINUTE_MS } from "../domain/time/stamp.js";
import { backoffMs } from "../domain/timing.js";
import { isConnectionLoss } from "../store/database.js";
import type { Store } from "../store/index.js";
import type { Handler } from "../workers/scheduler.js";
import { CallFailure } from "./request.js";

interface Kind {
  name: string;
  longestWaitMs: number;
  /** A call is given up after this many refusals. */
  refusals: number;
  /** Its first try is its last, however that ends. */
  atMostOnce?: true;
}

/** A receiver may refuse by mistake while it is being deployed, so it gets about a day. */
const KINDS: Record<CallKind, Kind> = {
  webhook: { name: "your webhook", longestWaitMs: HOUR_MS, refusals: 36 },
  page: { name: "PagerDuty", longestWaitMs: MINUTE_MS, refusals: 1 },
  ticket: { name: "Jira", longestWaitMs: 2 * MINUTE_MS, refusals: 1 },
  action: { name: "an action's service", longestWaitMs: 0, refusals: 1, atMostOnce: true },
};
/** The thread is told when so many tries have failed. */
const TRIES_BEFORE_TELLING = 3;
const CUT_SHORT = "Casethread was interrupted before it had stored an answer.";

export interface Service {
  kind: CallKind;
  /** The derived calls that it wants. */
  types: readonly Payload["type"][];
  /** False if there was nothing to send. Unless `atMostOnce`, it is run again after any failure or crash. */
  perform(call: Call): Promise<boolean>;
  /** Tells people that a call has ended in failure, in place of the loop's own words. */
  giveUp?(call: Call, failure: CallFailure): Promise<void>;
}

export function outboundHandler(
  { outbound, writer }: Pick<Store, "outbound" | "writer">,
  service: Service,
  logger: Logger,
): Handler {
  const { name, longestWaitMs, refusals, atMostOnce = false } = KINDS[service.kind];

  /** The same words are said at most once an hour, however many calls fail. */
  function tell(caseId: number, text: string): Promise<void> {
    return writer.change(caseId, async (change) => {
      if (!(await change.claimKeys([`call ${caseId} ${text}`], new Date(Date.now() - HOUR_MS)))) return;
      change.addJournal([journalNote("action", "high", text)]);
      change.post({ kind: "notice", text, isReceipt: true });
    });
  }

  async function recordFailure(call: Call, error: unknown): Promise<number | null> {
    if (isConnectionLoss(error) && !(error instanceof CallFailure)) throw error;
    const { caseId, kind, attempts, payload } = call;
    const failure = error instanceof CallFailure ? error : new CallFailure(messageOf(error), "unclear");
    const { message: reason, result } = failure;
    const isRefusal = result === "refused";
    const askedMs = Math.min(failure.afterMs, HOUR_MS);
    const isFinal = atMostOnce || (isRefusal && call.refusals + 1 >= refusals);
    const waitMs = isFinal ? null : Math.max(askedMs, backoffMs(attempts - 1, 1_000, longestWaitMs));

    logger.warn({ caseId, type: payload.type, reason, waitMs }, `A call to ${name} failed`);
    if (askedMs > 0) await outbound.pause(kind, askedMs);
    if (isFinal && service.giveUp) await service.giveUp(call, failure);
    else if (isFinal)
      await tell(caseId, `A call to ${name} was refused, and will not be tried again: ${reason}`);
    else if (attempts === TRIES_BEFORE_TELLING)
      await tell(caseId, `A call to ${name} has not gone through, and is still being tried: ${reason}`);
    const state = !isFinal ? "pending" : result === "unclear" ? result : "refused";
    await outbound.failed(call, { reason, isRefusal, state, waitMs: waitMs ?? 0 });
    return waitMs;
  }

  /** Gives the wait before the next try, if there is to be one. */
  async function attempt(call: Call): Promise<number | null> {
    if (atMostOnce && call.attempts > 1) return recordFailure(call, new CallFailure(CUT_SHORT, "unclear"));
    let wasSent: boolean;
    try {
      wasSent = await service.perform(call);
    } catch (error) {
      return recordFailure(call, error);
    }
    await (wasSent ? outbound.sent(call) : outbound.drop(call));
    return null;
  }

  return {
    queue: service.kind,
    concurrency: 1,
    async run({ isHeld }) {
      let waitMs: number | undefined;
      while (await isHeld()) {
        const call = await outbound.take(service.kind);
        if (!call) break;
        waitMs = (await attempt(call)) ?? waitMs;
      }
      return waitMs;
    },
  };
}
