import { WebAPIRateLimitedError } from "@slack/web-api";
import { messageOf } from "../../domain/errors.js";
import type { Delivery } from "../../domain/outbox.js";
import { clip, oneLine } from "../../domain/text.js";
import { refusalOf } from "../client.js";

export const ROOT_GONE: Delivery = {
  status: "undeliverable",
  reason: "The thread's root message was deleted.",
};

/** Slack would refuse these blocks again, but may take the same message as text. */
export const BLOCKS_REFUSED = [
  "invalid_blocks",
  "invalid_blocks_format",
  "msg_blocks_too_long",
  "msg_blocks_too_many",
  "msg_too_long",
  "block_mismatch",
];

/**
 * Waiting mends none of these, and a thread's later posts would wait behind them. A bad token is not among
 * them: once it is replaced, everything that was held up can go.
 */
const PERMANENT = new Set([
  ...BLOCKS_REFUSED,
  "channel_not_found",
  "not_in_channel",
  "is_archived",
  "thread_not_found",
  "message_not_found",
  "cannot_reply_to_message",
  "thread_locked",
  "user_not_in_channel",
  "user_not_found",
  "missing_scope",
  "no_permission",
  "access_denied",
  "ekm_access_denied",
  "posting_to_channel_denied",
  "posting_to_general_channel_denied",
  "invalid_arguments",
  "invalid_name",
  "no_text",
  "not_reactable",
  "too_many_emoji",
  "too_many_reactions",
  "blocked_file_type",
  "file_type_not_allowed",
  "file_uploads_disabled",
  "file_uploads_except_images_disabled",
  "file_upload_size_restricted",
  "slack_connect_blocked_file_type",
  "slack_connect_file_upload_sharing_blocked",
  "storage_limit_reached",
]);

export function failedDelivery(error: unknown): Delivery {
  if (error instanceof WebAPIRateLimitedError) {
    return { status: "retry", reason: "Slack's rate limit was reached.", afterMs: error.retryAfter * 1000 };
  }
  const code = refusalOf(error);
  if (code !== null && (PERMANENT.has(code) || code.startsWith("restricted_action"))) {
    return { status: "undeliverable", reason: `Slack refused it: ${code}.` };
  }
  return { status: "retry", reason: clip(oneLine(messageOf(error)), 200), afterMs: null };
}
