import type { Digest, DueDigest } from "../../domain/digest.js";
import type { Delivery } from "../../domain/outbox.js";
import { digestMessage } from "../blocks/digest.js";
import type { Sender } from "./destination.js";
import { failedDelivery } from "./failure.js";
import { showOnce } from "./message.js";

/** Never throws. A failure to gather the digest is tried again like a failure to post it. */
export type DigestDeliverer = (
  due: DueDigest,
  gather: () => Promise<Digest>,
  isHeld: () => Promise<boolean>,
) => Promise<Delivery>;

export function createDigestDeliverer(sender: Sender, site: string | null): DigestDeliverer {
  return async ({ channel, dueAt, attempts }, gather, isHeld) => {
    const since = dueAt.toISOString();
    const metadata = { event_type: "casethread_digest", event_payload: { dueAt: since } };
    try {
      const message = { ...digestMessage("Daily digest", await gather(), site), broadcast: false };
      const to = { ...sender, channel, rootTs: null, isHeld };
      return await showOnce(to, message, { metadata, since, attempts, editTs: null });
    } catch (error) {
      return failedDelivery(error, attempts);
    }
  };
}
