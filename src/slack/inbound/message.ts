import { z } from "zod";

// Senders fill these in freely. A part that has the wrong shape is dropped alone, never with its alert.
export const looseText = z
  .union([z.string(), z.number().transform(String), z.boolean().transform(String)])
  .catch("");
const optionalId = z.string().min(1).optional().catch(undefined);
const flag = z.boolean().catch(false);

function listOf<T>(item: z.ZodType<T>): z.ZodType<T[]> {
  return z
    .array(item.nullable().catch(null))
    .transform((items) => items.filter((entry) => entry !== null))
    .catch([]);
}

const attachmentSchema = z.object({
  pretext: looseText,
  author_name: looseText,
  title: looseText,
  title_link: looseText,
  text: looseText,
  fields: listOf(z.object({ title: looseText, value: looseText })),
  blocks: listOf(z.unknown()),
  footer: looseText,
  fallback: looseText,
  from_url: looseText,
  app_unfurl_url: looseText,
  is_share: flag,
});

const addresses = listOf(z.object({ name: looseText, address: looseText }));

const fileSchema = z.object({
  name: looseText,
  title: looseText,
  filetype: looseText,
  subject: looseText,
  from: addresses,
  to: addresses,
  cc: addresses,
  plain_text: looseText,
  preview_plain_text: looseText,
  preview: looseText,
});

/** A message as events, shortcuts and history all carry it. */
export const messageSchema = z.object({
  ts: z.string().min(1),
  thread_ts: optionalId,
  subtype: optionalId,
  user: optionalId,
  bot_id: optionalId,
  display_as_bot: flag,
  edited: z.object({ ts: optionalId }).optional().catch(undefined),
  text: looseText,
  blocks: listOf(z.unknown()),
  attachments: listOf(attachmentSchema),
  files: listOf(fileSchema),
});

export type Message = z.infer<typeof messageSchema>;
export type Attachment = z.infer<typeof attachmentSchema>;
export type SharedFile = z.infer<typeof fileSchema>;

/** Read back from history, a root carries its own `ts` as `thread_ts`. */
export function rootOf(message: Message): string {
  return message.thread_ts ?? message.ts;
}

export function isEmail(file: SharedFile): boolean {
  return file.filetype === "email";
}

/** Leaves out previews of links. A message that someone forwarded on purpose stays. */
export function ownAttachments(message: Message): Attachment[] {
  return message.attachments.filter(
    (attachment) => (attachment.from_url === "" && attachment.app_unfurl_url === "") || attachment.is_share,
  );
}
