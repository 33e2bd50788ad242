import type { MessageRef } from "./inbound.js";
import type { Person } from "./journal.js";

export interface Profile {
  id: string;
  name: string;
  /** Their e-mail address, if the app may read it, and their user name. */
  accounts: string[];
  /** Only a `member` is a full, active member of our own organisation. */
  standing: "member" | "guest" | "outsider" | "bot" | "deactivated";
}

export function isGroupId(id: string): boolean {
  return id.startsWith("S");
}

export interface ChannelInfo {
  id: string;
  name: string;
  isPrivate: boolean;
  /** Shared with another organisation, or about to be. */
  isExternal: boolean;
  hasBot: boolean;
}

/** Questions about people and channels. Every method throws when the look-up fails. */
export interface Directory {
  profile(user: string): Promise<Profile>;
  /** Null when the bot cannot see the channel. */
  channel(id: string): Promise<ChannelInfo | null>;
  /**
   * The ids of the channels with these ids or names. An id needs no look-up. A name is left out unless the bot is
   * in its channel. `heardIn` is a channel that a message has just come from, which the bot may have only now joined.
   */
  channelIds(idsOrNames: readonly string[], heardIn?: string): Promise<string[]>;
  members(channel: string): Promise<ReadonlySet<string>>;
  isInChannel(user: string, channel: string): Promise<boolean>;
  isInGroup(user: string, group: string): Promise<boolean>;
}

export interface Chat extends Directory {
  /** A message's decoded text and its thread's root. Null when it is gone or the bot cannot read it. */
  readMessage(message: MessageRef): Promise<{ text: string; threadTs: string } | null>;
  /** The full member who has this address, or why they cannot be sent a direct message. */
  findEmployee(email: string): Promise<Person | string>;
  /** Tells one person something where there is no case to carry it. Never throws. */
  whisper(to: { channel: string; user: string; threadTs: string | null }, text: string): Promise<void>;
}

/** `unsure`: a look-up failed, so asking again may give another answer. */
export type Permission = { allowed: true } | { allowed: false; reason: string; unsure?: true };

/** Who may do what. A failed look-up refuses. With a null channel, only the person is judged. */
export interface Access {
  /** Starting, steering and reading evidence, in this channel. */
  mayInvestigate(user: string, channel: string | null): Promise<Permission>;
  /** Approving, rejecting, stopping and setting a verdict. */
  mayApprove(user: string, channel: string | null): Promise<Permission>;
  /** Whether the person can read this channel, and so may be shown its cases and messages. */
  mayRead(user: string, channel: string): Promise<boolean>;
}
