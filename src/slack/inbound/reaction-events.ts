import { z } from "zod";
import type { Identity } from "../identity.js";
import type { Keyed } from "./keyed.js";

const ALIASES = new Map([
  ["thumbsup", "+1"],
  ["thumbsdown", "-1"],
]);
const APPROVING = new Set(["white_check_mark", "heavy_check_mark", "ballot_box_with_check", "+1"]);
const REJECTING = new Set(["x", "heavy_multiplication_x", "negative_squared_cross_mark", "-1"]);

const reactionSchema = z.object({
  type: z.enum(["reaction_added", "reaction_removed"]),
  user: z.string(),
  reaction: z.string(),
  /** The message's author. Absent when it has none, as with a webhook's. */
  item_user: z.string().nullish(),
  /** A reaction on a file has neither. */
  item: z.object({ channel: z.string().optional(), ts: z.string().optional() }),
  event_ts: z.string(),
});

export function readReaction(event: unknown, us: Identity): Keyed | null {
  const { type, user, reaction, item, item_user: author, event_ts: at } = reactionSchema.parse(event);
  const { channel, ts } = item;
  if (channel === undefined || ts === undefined || user === us.botUserId) return null;

  const emoji = canonicalName(reaction);
  const decision = decisionOf(emoji);
  if (decision === null) return null;
  const key = `${type}:${channel}:${ts}:${user}:${emoji}:${at}`;
  const mayBeOurs = !author || author === us.botUserId;
  const on = { channel, ts, user };
  if (type === "reaction_removed")
    return mayBeOurs ? { key, event: { kind: "retraction", ...on, emoji } } : null;
  const seen = { at: Math.round(Number(at) * 1000) || 0 };
  return {
    key,
    event: mayBeOurs ? { kind: "decision", ...on, decision, emoji, seen } : { kind: "mark", ...on, decision },
  };
}

/** When the reaction that has this key was given or taken back. */
export function reactionTs(key: string): string {
  return key.slice(key.lastIndexOf(":") + 1);
}

export function decisionOf(emoji: string): "approved" | "rejected" | null {
  if (APPROVING.has(emoji)) return "approved";
  return REJECTING.has(emoji) ? "rejected" : null;
}

/** A skin tone is a suffix, as in `+1::skin-tone-3`. */
export function canonicalName(reaction: string): string {
  const [name = ""] = reaction.split("::");
  return ALIASES.get(name) ?? name;
}
