import type { ModalView } from "@slack/types";
import { messageOf } from "../../domain/errors.js";
import type { Inbound } from "../../domain/inbound.js";
import { messageModal } from "../blocks/index.js";
import { within } from "../deadline.js";
import type { Context, Showing } from "./context.js";

/** Slack waits 3 s for an acknowledgement, and never sends an interaction again. */
export const ACK_DEADLINE_MS = 2_000;
/** A trigger lasts 3 s too, and the call that uses it must fit in them. */
export const TRIGGER_DEADLINE_MS = 1_200;
const GIVE_UP_MS = 30_000;

export const COULD_NOT_READ = "Casethread could not look that up just now. Please try again in a moment.";

/** A person is waiting, so work that fails or hangs still ends in an answer. */
export async function orElse<T>({ logger }: Showing, work: Promise<T>, answerOnFailure: T): Promise<T> {
  try {
    const done = await within(GIVE_UP_MS, work);
    if (done === null) throw new Error("It took too long.");
    return done.value;
  } catch (error) {
    logger.error({ error: messageOf(error) }, "Could not serve a request from Slack");
    return answerOnFailure;
  }
}

/** Acknowledges when the work is done or when time is up, whichever is first, and gives the work's result. */
export async function acknowledging<T>(ack: () => Promise<void>, work: Promise<T>): Promise<T> {
  await within(ACK_DEADLINE_MS, work);
  await ack();
  return work;
}

/** Stores what a person pressed and acknowledges it. Gives whether it was stored. */
export function storing(
  context: Context,
  key: string,
  event: Inbound,
  ack: () => Promise<void>,
): Promise<boolean> {
  const write = context.inbox.accept(key, event).then(() => true);
  return acknowledging(ack, orElse(context, write, false));
}

/** If the view is slow to come, a placeholder uses the trigger and is replaced. */
export async function openModal(
  context: Context,
  trigger: string,
  title: string,
  drawing: Promise<ModalView>,
): Promise<void> {
  const { client } = context;
  const view = orElse(context, drawing, messageModal(title, COULD_NOT_READ));
  const ready = await within(TRIGGER_DEADLINE_MS, view);
  const first = ready?.value ?? messageModal(title, "Loading…");
  const opened = await client.views.open({ trigger_id: trigger, view: first });
  if (ready === null && opened.view?.id !== undefined) {
    await client.views.update({ view_id: opened.view.id, view: await view });
  }
}
