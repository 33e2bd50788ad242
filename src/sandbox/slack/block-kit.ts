// Block Kit's shapes and limits. The Web API refuses what fails them, and the page draws what passes.
import { z } from "zod";
import { richTextPart } from "./rich-text.js";

const flag = z.boolean().optional();
const id = z.string().min(1).max(255).optional();

const plainText = z.strictObject({ type: z.literal("plain_text"), text: z.string().min(1), emoji: flag });
const mrkdwn = z.strictObject({ type: z.literal("mrkdwn"), text: z.string().min(1), verbatim: flag });
const anyText = z.discriminatedUnion("type", [plainText, mrkdwn]);
export type TextObject = z.infer<typeof anyText>;

function upTo<Schema extends z.ZodType<{ text: string }>>(max: number, schema: Schema): Schema {
  const error = `must be less than ${max + 1} characters`;
  return schema.refine(({ text }) => text.length <= max, { error, path: ["text"] });
}

const confirm = z.strictObject({
  title: upTo(100, plainText),
  text: upTo(300, anyText),
  confirm: upTo(30, plainText),
  deny: upTo(30, plainText),
  style: z.enum(["primary", "danger"]).optional(),
});

const button = z.strictObject({
  type: z.literal("button"),
  text: upTo(75, plainText),
  action_id: id,
  value: z.string().min(1).max(2000).optional(),
  url: z.string().min(1).max(3000).optional(),
  style: z.enum(["primary", "danger"]).optional(),
  confirm: confirm.optional(),
  accessibility_label: z.string().max(75).optional(),
});
export type Button = z.infer<typeof button>;

const option = z.strictObject({
  text: upTo(75, anyText),
  value: z.string().min(1).max(75),
  description: upTo(75, anyText).optional(),
  url: z.string().max(3000).optional(),
});

const field = { action_id: id, placeholder: upTo(150, plainText).optional(), focus_on_load: flag };

const textInput = z.strictObject({
  ...field,
  type: z.literal("plain_text_input"),
  initial_value: z.string().optional(),
  multiline: flag,
  min_length: z.number().int().min(0).max(3000).optional(),
  max_length: z.number().int().min(1).max(3000).optional(),
});

const choice = z.object({
  ...field,
  type: z.literal(["static_select", "radio_buttons", "checkboxes", "overflow"]),
  options: z.array(option).min(1).max(100),
});

const picker = z.object({
  ...field,
  type: z.literal(["conversations_select", "channels_select", "users_select"]),
});

const image = z.object({
  type: z.literal("image"),
  alt_text: z.string().min(1).max(2000),
  image_url: z.string().max(3000).optional(),
});

const control = z.discriminatedUnion("type", [button, choice, picker, image]);
export type Control = z.infer<typeof control>;

const input = z.strictObject({
  type: z.literal("input"),
  block_id: id,
  label: upTo(2000, plainText),
  hint: upTo(2000, plainText).optional(),
  element: textInput,
  optional: flag,
  dispatch_action: flag,
});
export type InputBlock = z.infer<typeof input>;

const richText = z.strictObject({
  type: z.literal("rich_text"),
  block_id: id,
  elements: z.array(richTextPart).min(1),
});

const cell = z.discriminatedUnion("type", [
  richText,
  z.strictObject({ type: z.literal("raw_text"), text: z.string().min(1) }),
  z.strictObject({ type: z.literal("raw_number"), value: z.number(), text: z.string().min(1) }),
]);
const column = z.strictObject({ align: z.enum(["left", "center", "right"]).optional(), is_wrapped: flag });

const table = z.strictObject({
  type: z.literal("table"),
  block_id: id,
  rows: z.array(z.array(cell).min(1).max(20)).min(1).max(100),
  column_settings: z.array(column).max(20).optional(),
});
export type TableBlock = z.infer<typeof table>;

export const blockSchema = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("header"), block_id: id, text: upTo(150, plainText) }),
  z.strictObject({ type: z.literal("divider"), block_id: id }),
  z
    .strictObject({
      type: z.literal("section"),
      block_id: id,
      text: upTo(3000, anyText).optional(),
      fields: z.array(upTo(2000, anyText)).min(1).max(10).optional(),
      accessory: control.optional(),
      expand: flag,
    })
    .refine(({ text, fields }) => text !== undefined || fields !== undefined, "must have text or fields"),
  z.strictObject({
    type: z.literal("context"),
    block_id: id,
    elements: z
      .array(z.discriminatedUnion("type", [upTo(3000, plainText), upTo(3000, mrkdwn), image]))
      .min(1)
      .max(10),
  }),
  z.strictObject({ type: z.literal("actions"), block_id: id, elements: z.array(control).min(1).max(25) }),
  richText,
  table,
  z.strictObject({ type: z.literal("markdown"), block_id: id, text: z.string().min(1).max(12_000) }),
  image.extend({ block_id: id, title: upTo(2000, plainText).optional() }),
  input,
]);
export type Block = z.infer<typeof blockSchema>;

export const viewDefinition = z.discriminatedUnion("type", [
  z.strictObject({
    type: z.literal("modal"),
    title: upTo(24, plainText),
    submit: upTo(24, plainText).optional(),
    close: upTo(24, plainText).optional(),
    blocks: z.array(z.unknown()),
    private_metadata: z.string().max(3000).optional(),
    callback_id: id,
    external_id: id,
    clear_on_close: flag,
    notify_on_close: flag,
  }),
  z.strictObject({
    type: z.literal("home"),
    blocks: z.array(z.unknown()),
    private_metadata: z.string().max(3000).optional(),
    callback_id: id,
    external_id: id,
  }),
]);

/** The blocks that are valid. Other apps' messages are stored unchecked. */
export function validBlocks(blocks: readonly unknown[] = []): Block[] {
  return blocks.flatMap((block) => blockSchema.safeParse(block).data ?? []);
}

export function controlsOf(block: Block): Control[] {
  if (block.type === "actions") return block.elements;
  return block.type === "section" && block.accessory ? [block.accessory] : [];
}

/** Slack makes up an id for a button that has none. */
export function actionIdOf({ action_id, text }: Button): string {
  return action_id ?? `button-${text.text}`;
}

/** Slack makes up an id for a block that has none. */
export function blockIdOf(block: Block, index: number): string {
  return block.block_id ?? `block${index}`;
}
