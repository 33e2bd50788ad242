// What the stand-in holds, in Slack's field names. The page shares this file, so it imports nothing of Node.
import { z } from "zod";

export const jsonObject = z.record(z.string(), z.unknown());
export type JsonObject = z.infer<typeof jsonObject>;

export const messageSchema = z.looseObject({
  channel: z.string(),
  ts: z.string(),
  thread_ts: z.string().optional(),
  subtype: z.string().optional(),
  user: z.string().optional(),
  bot_id: z.string().optional(),
  username: z.string().optional(),
  icons: z.object({ emoji: z.string() }).optional(),
  /** As sent: entity-encoded, with `<…>` tokens. */
  text: z.string().default(""),
  blocks: z.array(jsonObject).optional(),
  attachments: z.array(jsonObject).optional(),
  files: z.array(jsonObject).optional(),
  metadata: z.object({ event_type: z.string(), event_payload: jsonObject }).optional(),
  reactions: z
    .array(z.object({ name: z.string(), users: z.array(z.string()), count: z.number() }))
    .optional(),
  edited: z.object({ user: z.string(), ts: z.string() }).optional(),
});
export type Message = z.infer<typeof messageSchema>;

/** A message that only `recipient` sees. */
export const ephemeralSchema = messageSchema.extend({ recipient: z.string() });
export type Ephemeral = z.infer<typeof ephemeralSchema>;

export const fileSchema = z.object({
  id: z.string(),
  name: z.string(),
  title: z.string(),
  content: z.string(),
  channel: z.string().optional(),
  thread_ts: z.string().optional(),
});
export type UploadedFile = z.infer<typeof fileSchema>;

const label = z.looseObject({ text: z.string() });

/** A modal or Home tab that `user` has open. */
export const viewSchema = z.looseObject({
  id: z.string(),
  user: z.string(),
  hash: z.string(),
  type: z.enum(["modal", "home"]),
  blocks: z.array(jsonObject),
  title: label.optional(),
  submit: label.optional(),
  close: label.optional(),
  callback_id: z.string().optional(),
  private_metadata: z.string().optional(),
});
export type View = z.infer<typeof viewSchema>;

export type { MessageRef } from "../../domain/inbound.js";

export interface User {
  id: string;
  /** The handle, as in `@maya`. */
  name: string;
  realName: string;
  email?: string;
  kind: "member" | "guest" | "outsider" | "bot" | "deactivated";
}

export interface Channel {
  id: string;
  name: string;
  isPrivate: boolean;
  /** Shared with another organisation. */
  isExternal: boolean;
  isArchived: boolean;
  members: string[];
}

export interface UserGroup {
  id: string;
  handle: string;
  members: string[];
}

export function isReply(message: Message): boolean {
  return message.thread_ts !== undefined && message.thread_ts !== message.ts;
}
