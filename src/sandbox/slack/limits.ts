import { z } from "zod";
import { blockSchema, controlsOf, validBlocks, viewDefinition, type Block } from "./block-kit.js";
import { jsonObject, type JsonObject, type Message } from "./records.js";
import { SlackRefusal } from "./refusal.js";

const MESSAGE_BLOCKS = 50;
const VIEW_BLOCKS = 100;
/** Slack does not document this one. Refusals have been reported from about 11,300 characters. */
const MESSAGE_BLOCK_CHARACTERS = 11_000;
const TABLE_CHARACTERS = 10_000;
const VIEW_BYTES = 250_000;
const TEXT_CUT_AT = 40_000;
const ATTACHMENTS = 100;
const METADATA_BYTES = 4000;

export function parseOrRefuse<T>(schema: z.ZodType<T>, value: unknown, code: string, at = ""): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const details = result.error.issues.map(
    ({ message, path }) => `[ERROR] ${message} [json-pointer:${[at, ...path.map(String)].join("/")}]`,
  );
  throw new SlackRefusal(code, details);
}

function duplicateIn(ids: (string | undefined)[]): string | undefined {
  return ids.find((id, index) => id !== undefined && ids.indexOf(id) !== index);
}

function actionIdsOf(block: Block): (string | undefined)[] {
  return controlsOf(block).map((control) => (control.type === "image" ? undefined : control.action_id));
}

/** The length of every `text` within the value. */
function charactersIn(value: unknown): number {
  if (typeof value !== "object" || value === null) return 0;
  if ("text" in value && typeof value.text === "string") return value.text.length;
  return Object.values(value).reduce((sum: number, inner) => sum + charactersIn(inner), 0);
}

function isTable({ type }: { type?: unknown }): boolean {
  return type === "table";
}

function checkBlocks(value: unknown, max: number, code: string): JsonObject[] {
  const blocks = parseOrRefuse(z.array(blockSchema).max(max), value, code, "/blocks");
  const blockId = duplicateIn(blocks.map(({ block_id }) => block_id));
  if (blockId) throw new SlackRefusal(code, [`[ERROR] block_id "${blockId}" already exists`]);
  const actionId = blocks.map((block) => duplicateIn(actionIdsOf(block))).find(Boolean);
  if (actionId) throw new SlackRefusal(code, [`[ERROR] action_id "${actionId}" already exists`]);
  if (charactersIn(blocks.filter(isTable)) > TABLE_CHARACTERS)
    throw new SlackRefusal(code, [`[ERROR] table cells must hold at most ${TABLE_CHARACTERS} characters`]);
  return z.array(jsonObject).parse(value);
}

function checkMessageBlocks(value: unknown): JsonObject[] {
  if (!Array.isArray(value)) throw new SlackRefusal("invalid_blocks_format");
  const blocks = checkBlocks(value, MESSAGE_BLOCKS, "invalid_blocks");
  if (blocks.filter(isTable).length > 1)
    throw new SlackRefusal("invalid_attachments", ["only_one_table_allowed"]);
  if (JSON.stringify(blocks).length > MESSAGE_BLOCK_CHARACTERS) throw new SlackRefusal("msg_blocks_too_long");
  return blocks;
}

function checkAttachments(value: unknown): JsonObject[] {
  const attachments = parseOrRefuse(z.array(jsonObject), value, "invalid_attachments", "/attachments");
  if (attachments.length > ATTACHMENTS) throw new SlackRefusal("too_many_attachments");
  for (const { blocks } of attachments) {
    if (blocks !== undefined) checkBlocks(blocks, MESSAGE_BLOCKS, "invalid_attachments");
  }
  return attachments;
}

export type Content = Pick<Message, "text" | "blocks" | "attachments">;

/** The text, blocks and attachments of a message from the app. */
export function checkContent(args: JsonObject): Content {
  const text = parseOrRefuse(z.string().default(""), args.text, "invalid_arguments", "/text");
  const blocks = args.blocks === undefined ? [] : checkMessageBlocks(args.blocks);
  const attachments = args.attachments === undefined ? [] : checkAttachments(args.attachments);
  if (!text && blocks.length === 0 && attachments.length === 0) throw new SlackRefusal("no_text");
  return {
    text: text.slice(0, TEXT_CUT_AT),
    ...(blocks.length > 0 && { blocks }),
    ...(attachments.length > 0 && { attachments }),
  };
}

/** Metadata with a bad type does not fail the call: Slack drops it and only warns. */
export function checkMetadata(value: unknown): { metadata?: Message["metadata"]; warning?: string } {
  if (value === undefined) return {};
  const shape = z.object({ event_type: z.string(), event_payload: jsonObject });
  const metadata = parseOrRefuse(shape, value, "invalid_metadata_format", "/metadata");
  if (Buffer.byteLength(JSON.stringify(metadata)) > METADATA_BYTES)
    throw new SlackRefusal("metadata_too_large");
  return /^[\w-]+$/.test(metadata.event_type) ? { metadata } : { warning: "invalid_metadata_schema" };
}

export function checkView(value: unknown, type: "modal" | "home"): JsonObject {
  const view = parseOrRefuse(viewDefinition, value, "invalid_arguments", "/view");
  if (view.type !== type)
    throw new SlackRefusal("invalid_arguments", [`[ERROR] view must be of type ${type}`]);
  const blocks = checkBlocks(view.blocks, VIEW_BLOCKS, "invalid_arguments");
  if (view.type === "modal" && blocks.some(isTable))
    throw new SlackRefusal("invalid_arguments", ["[ERROR] unsupported type: table"]);
  if (view.type === "modal" && !view.submit && validBlocks(blocks).some((block) => block.type === "input")) {
    throw new SlackRefusal("invalid_arguments", ["[ERROR] must define `submit` to use an input block"]);
  }
  if (Buffer.byteLength(JSON.stringify(view)) > VIEW_BYTES) throw new SlackRefusal("view_too_large");
  return view;
}
