import type { Logger } from "../../domain/logger.js";
import type { Button } from "./block-kit.js";
import type { Directory } from "./directory.js";
import type { Ephemeral, JsonObject, Message, MessageRef, UploadedFile, View } from "./records.js";

export interface StandInOptions {
  /** Given where the stand-in listens, says where apps reach it, as through a server that adds TLS. */
  publicOrigin?: (origin: string) => Promise<string>;
  /** Granted bot scopes. Default: those in manifest.yml. */
  scopes?: readonly string[];
  /** Subscribed bot events, such as `message.channels`. Default: those in manifest.yml. */
  events?: readonly string[];
  /** How long the app has to acknowledge, and how long a trigger id lasts. Default 3,000, as in Slack. */
  ackTimeoutMs?: number;
  /** The pause before each retry of an unacknowledged event. Default `[0, 500, 2000]`. */
  retryDelaysMs?: readonly number[];
  /** The most items on one page, whatever `limit` asks for. Default 200. */
  maxPageSize?: number;
  /** Keeps messages, reactions and files across restarts. */
  stateFile?: string;
  logger?: Logger;
}

/** The events that one action caused. */
export interface Delivered {
  /** Empty when Slack would have told the app nothing, as in a channel that the bot is not in. */
  eventIds: string[];
  /** False when one of them was still unacknowledged after its last retry. */
  acked: boolean;
}

export type Sent = MessageRef & Delivered;

/** Any fields of a Slack message, sent as given: nothing is encoded or validated. */
export interface AlertMessage {
  text?: string;
  blocks?: readonly unknown[];
  attachments?: readonly unknown[];
  /** Gives the message the subtype `bot_message`, as a webhook's has. */
  username?: string;
  thread_ts?: string;
  [field: string]: unknown;
}

/** Messages. Each resolves once the app has acknowledged its events, or the retries have run out. */
export interface MessageDriver {
  /** Posts as another app's bot. The channel defaults to #alerts. */
  postAlert(message: string | AlertMessage, channel?: string): Promise<Sent>;
  /**
   * Sends an inner event untouched, whatever the subscriptions and membership. A new message in it is also
   * stored, so that the app can reply to it.
   */
  deliver(event: JsonObject, eventId?: string): Promise<Delivered>;
  /**
   * Types in a channel (default #alerts). As in Slack, `& < >` are encoded, URLs, domains and addresses are
   * linked, and `@casethread`, `@maya`, `@oncall`, `#alerts` or `<@U0MAYA>` become mentions. The user's
   * membership is not checked, so that a test can reach the app's own checks.
   */
  say(user: string, text: string, channel?: string): Promise<Sent>;
  reply(user: string, root: MessageRef, text: string, options?: { broadcast?: boolean }): Promise<Sent>;
  /** Its author edits a message. */
  edit(message: MessageRef, text: string): Promise<Sent>;
  /** Deletes a message. A root with replies becomes a tombstone. */
  delete(message: MessageRef): Promise<Sent>;
  /** `emoji` is a name without colons: `white_check_mark`, `+1::skin-tone-3`. */
  react(user: string, message: MessageRef, emoji: string): Promise<Sent>;
  unreact(user: string, message: MessageRef, emoji: string): Promise<Sent>;
}

/** What the app put in its acknowledgement; `{}` when it was empty. */
export type Ack = JsonObject & { text?: string };

/** A button by its `action_id`, and also by its `value` or block where several share that id. */
export type ButtonRef = string | { actionId: string; value?: string; blockId?: string };

export type FoundButton = Button & { block_id: string };

/** Interactions. They are never retried, and reject when the app does not acknowledge in time. */
export interface InteractionDriver {
  /** `line` is as typed: `/investigate odd login`. A response in the ack also joins `ephemerals`. */
  command(user: string, line: string, channel?: string): Promise<Ack>;
  /** Runs a message shortcut. The default is the first in manifest.yml. */
  shortcut(user: string, message: MessageRef, callbackId?: string): Promise<Ack>;
  /** A button that the user can see, with its `confirm` dialog and `url`. Throws when there is none. */
  button(user: string, on: MessageRef | { id: string }, button: ButtonRef): FoundButton;
  /**
   * Clicks a button that is really there: in a message, the user's own direct or ephemeral message, a modal or
   * a Home tab. It accepts a `confirm` dialog, since the app never hears of one that is cancelled. The app must
   * acknowledge a link button too. `values` is what the view's inputs hold, as for `submitView`.
   */
  click(
    user: string,
    on: MessageRef | { id: string },
    button: ButtonRef,
    values?: Record<string, string>,
  ): Promise<Ack>;
  /**
   * Submits the user's modal. `values` is keyed by `block_id` or `action_id`; other inputs keep their
   * initial value. Errors come back as the app's would: `{ response_action: "errors", errors }`.
   */
  submitView(user: string, values?: Record<string, string>): Promise<Ack>;
  closeView(user: string): void;
  /** Sends `app_home_opened`. The app publishes later: `waitFor(() => slack.home(user))`. */
  openHome(user: string): Promise<Delivered>;
}

export interface ApiCall {
  /** A Web API method, `response_url` or `upload_url`. */
  method: string;
  /** Without the token. Form values are text, but `blocks`, `metadata`, `view` and the like are parsed. */
  args: JsonObject;
  status: number;
  /** Slack's error code, when the call was refused. */
  error?: string;
  /** What exactly was wrong, such as the path to an over-long text. */
  details?: string[];
}

export interface Delivery {
  type: "events_api" | "slash_commands" | "interactive";
  payload: JsonObject;
  attempts: number;
  acked: boolean;
}

/** Everything is a copy, with metadata in full. Channels default to #alerts. */
export interface Reader {
  /** Every message in the channel, replies too, oldest first. */
  messages(channel?: string): Message[];
  message(message: MessageRef): Message | undefined;
  /** The root, then its replies. */
  thread(root: MessageRef): Message[];
  permalink(message: MessageRef): string;
  /** Everybody's, unless a user is given. */
  ephemerals(user?: string): Ephemeral[];
  /** The conversation between the bot and this person, oldest first. */
  directMessages(user: string): Message[];
  files(): UploadedFile[];
  modal(user: string): View | undefined;
  home(user: string): View | undefined;
  /** The last 10,000 calls, refused ones too, in the order that they were answered or held. */
  calls(method?: string): ApiCall[];
  /** The last 10,000 things sent to the app. */
  deliveries(): Delivery[];
  /** Open Socket Mode connections. */
  connections(): number;
}

export interface FaultScope {
  /** How many calls it hits. Default 1; `Infinity` lasts until `clear`. */
  times?: number;
  /** Hits only the calls whose arguments pass. */
  when?: (args: JsonObject) => boolean;
}

export interface Hold {
  /** Resolves with the arguments of the first call that is held. */
  reached: Promise<JsonObject>;
  release(): void;
}

export interface Faults {
  /** Sends events again as retries, with the same `event_id`. */
  redeliver(events: string | Delivered): Promise<Delivered>;
  /** Answers 429 with `Retry-After` (default 1 second). */
  rateLimit(method: string, fault?: FaultScope & { retryAfterS?: number }): void;
  /** Answers 429 to calls beyond this many in a minute, as Slack's tiers do. Tier 2 allows 20. */
  throttle(method: string, perMinute: number): void;
  /** Refuses with a Slack error code or an HTTP status. The call has no effect. */
  fail(method: string, fault: FaultScope & ({ error: string } | { status: number })): void;
  /** Carries the call out, then answers 500. */
  acceptThenFail(method: string, fault?: FaultScope): void;
  /** Carries the call out, and answers only once released. With `before`, the effect waits too. */
  hold(method: string, fault?: FaultScope & { before?: boolean }): Hold;
  /** Cuts every Socket Mode connection without warning. */
  dropSocket(): void;
  /** Events are lost for good, as in a long outage, until the returned function is called. */
  loseEvents(): () => void;
  /** Deletes a whole thread. Later replies get `thread_not_found`, or with `strays` land in the channel. */
  deleteRoot(root: MessageRef, options?: { strays?: boolean }): Promise<Sent>;
  /** Removes the faults on methods and releases every hold. */
  clear(): void;
}

export interface SlackStandIn extends MessageDriver, InteractionDriver, Reader, Directory {
  /** For `slackApiUrl`. It ends in `/api/`. */
  apiUrl: string;
  botToken: string;
  appToken: string;
  signingSecret: string;
  teamId: string;
  botUserId: string;
  botId: string;
  faults: Faults;
  /**
   * Adds and removes scopes, and turns the Messages tab on or off. While the tab is off, a direct message gets
   * `messages_tab_disabled`. An app that reads its scopes when it starts must be restarted to notice.
   */
  reinstall(changes: { add?: string[]; remove?: string[]; messagesTab?: boolean }): void;
  /** From now on, deliver by signed HTTP requests to this loopback URL. Null goes back to Socket Mode. */
  setRequestUrl(url: string | null): void;
  /** Resolves with the predicate's first truthy result. Rejects after `timeoutMs` (default 60,000). */
  waitFor<T>(
    predicate: () => T | Promise<T>,
    timeoutMs?: number,
  ): Promise<Exclude<T, false | null | undefined | 0 | "">>;
  /** Resolves when no event, echoes included, is waiting for its acknowledgement. */
  settled(): Promise<void>;
  /** Calls the listener whenever something that a person could see changes. Returns how to stop. */
  onChange(listener: () => void): () => void;
  close(): Promise<void>;
}
