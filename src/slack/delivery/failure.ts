import { WebAPIHTTPError, WebAPIRateLimitedError, WebAPIRequestError } from "@slack/web-api";
import { connectionTrouble } from "../../domain/connection.js";
import { messageOf } from "../../domain/errors.js";
import type { Delivery } from "../../domain/outbox.js";
import { clip, oneLine } from "../../domain/text.js";
import { refusalOf } from "../client.js";
import { REINSTALL } from "../scopes.js";

export const ROOT_GONE: Delivery = {
  status: "undeliverable",
  reason: "The thread's root message was deleted.",
};

export const TAKEN_OVER: Delivery = {
  status: "retry",
  reason: "Another worker may have taken over.",
  afterMs: null,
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

/** Waiting mends none of these, and a thread's later posts would wait behind them. */
const PERMANENT = new Set([
  ...BLOCKS_REFUSED,
  "channel_not_found",
  "not_in_channel",
  "is_archived",
  "thread_not_found",
  "message_not_found",
  "cant_update_message",
  "edit_window_closed",
  "cannot_reply_to_message",
  "thread_locked",
  "user_not_in_channel",
  "user_not_found",
  "user_disabled",
  "cannot_dm_bot",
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

/** These pass, by themselves or when the operator mends the token, so they are tried without end. */
const PASSING = new Set([
  "internal_error",
  "fatal_error",
  "service_unavailable",
  "request_timeout",
  "ratelimited",
  "rate_limited",
  "message_limit_exceeded",
  "team_added_to_org",
  "org_login_required",
  "invalid_auth",
  "not_authed",
  "token_expired",
  "token_revoked",
  "account_inactive",
]);

/** How often a failure that we do not know is tried before it stops holding up the thread. */
const UNKNOWN_FAILURE_TRIES = 10;

export function failedDelivery(error: unknown, earlierTries: number): Delivery {
  if (error instanceof WebAPIRateLimitedError) {
    return { status: "retry", reason: "Slack's rate limit was reached.", afterMs: error.retryAfter * 1000 };
  }
  const code = refusalOf(error);
  if (code === "messages_tab_disabled")
    return { status: "undeliverable", reason: `The app's Messages tab is off. ${REINSTALL}` };
  if (code !== null && (PERMANENT.has(code) || code.startsWith("restricted_action"))) {
    return { status: "undeliverable", reason: `Slack refused it: ${code}.` };
  }
  const reason = connectionTrouble(error)?.reason ?? clip(oneLine(messageOf(error)), 200);
  const isHopeless = !willPass(error, code) && earlierTries + 1 >= UNKNOWN_FAILURE_TRIES;
  return isHopeless ? { status: "undeliverable", reason } : { status: "retry", reason, afterMs: null };
}

function willPass(error: unknown, code: string | null): boolean {
  if (code === null) return error instanceof WebAPIRequestError || error instanceof WebAPIHTTPError;
  // The library reports a body that is not JSON, such as a proxy's error page, with that body as its code.
  return PASSING.has(code) || !/^\w+$/.test(code);
}
