// What the page and its router say to each other. The page shares this file, so it imports nothing of Node.
import { z } from "zod";
import { IDS } from "./slack/directory.js";
import { ephemeralSchema, messageSchema, viewSchema, type MessageRef } from "./slack/records.js";

/** The people that a visitor can act as. */
export const PEOPLE = [IDS.maya, IDS.sam, IDS.imran] as const;
export type Person = (typeof PEOPLE)[number];

const user = z.enum(PEOPLE);
const id = z.string().min(1).max(255);
const text = z.string().trim().min(1, "Type something first.");
const values = z.record(z.string(), z.string());
const message = z.object({ channel: id, ts: id });

export const actionSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("post_sample"), sample: id }),
  z.object({ type: z.literal("post_alert"), text }),
  z.object({ type: z.literal("say"), user, channel: id, threadTs: id.optional(), text }),
  z.object({ type: z.literal("edit"), user, message, text }),
  z.object({ type: z.literal("delete"), user, message }),
  z.object({ type: z.literal("toggle_reaction"), user, message, emoji: id }),
  z.object({ type: z.literal("shortcut"), user, message }),
  z.object({
    type: z.literal("click"),
    user,
    on: z.union([message, z.object({ id })]),
    button: z.object({ actionId: id, blockId: id, value: z.string().optional() }),
    values: values.optional(),
  }),
  z.object({ type: z.literal("submit_view"), user, values }),
  z.object({ type: z.literal("close_view"), user }),
  z.object({ type: z.literal("open_home"), user }),
]);
export type Action = z.infer<typeof actionSchema>;

export const outcomeSchema = z.object({
  /** Why nothing happened, in words for the visitor. */
  error: z.string().optional(),
  /** A form's errors by block id. */
  fieldErrors: z.record(z.string(), z.string()).optional(),
  posted: message.optional(),
});
export type Outcome = z.infer<typeof outcomeSchema>;

/** Sent on each change. It is whole except for messages, of which it holds only the changes. */
export const updateSchema = z.object({
  note: z.string(),
  samples: z.array(z.object({ id: z.string(), title: z.string(), description: z.string() })),
  users: z.array(z.object({ id: z.string(), name: z.string(), realName: z.string() })),
  groups: z.array(z.object({ id: z.string(), handle: z.string() })),
  channels: z.array(
    z.object({
      id: z.string(),
      name: z.string(),
      isPrivate: z.boolean(),
      isExternal: z.boolean(),
      members: z.array(z.string()),
    }),
  ),
  ephemerals: z.array(ephemeralSchema),
  views: z.array(viewSchema),
  /** True on a connection's first update, which replaces every message that the page has. */
  isFirst: z.boolean(),
  changedMessages: z.array(messageSchema),
  removedKeys: z.array(z.string()),
});
export type Update = z.infer<typeof updateSchema>;

export function keyOf({ channel, ts }: MessageRef): string {
  return `${channel}/${ts}`;
}
