import type { Request } from "express";
import { parseJson } from "../../../domain/json.js";
import { jsonObject, type JsonObject } from "../records.js";

/** The arguments that a form carries as JSON text. */
const STRUCTURED = ["blocks", "attachments", "metadata", "view", "files"];

function bytesOf(request: Request): Buffer {
  const body: unknown = request.body;
  return Buffer.isBuffer(body) ? body : Buffer.alloc(0);
}

/** Undefined when the body claims to be JSON and is not a JSON object. */
export function argumentsOf(request: Request): JsonObject | undefined {
  const body = bytesOf(request).toString();
  const query = Object.fromEntries(new URL(request.url, "http://127.0.0.1").searchParams);
  const fields = request.is("json") ? parseJson(body) : Object.fromEntries(new URLSearchParams(body));
  const parsed = jsonObject.safeParse(fields);
  if (!parsed.success) return undefined;
  const args: JsonObject = { ...query, ...parsed.data };
  for (const name of STRUCTURED) {
    const value = args[name];
    if (typeof value === "string") args[name] = parseJson(value) ?? value;
  }
  return args;
}

/** An upload is either the raw bytes or the first part of a multipart form. */
export async function uploadedText(request: Request): Promise<string> {
  if (!request.is("multipart")) return bytesOf(request).toString();
  const headers = { "content-type": request.get("content-type") ?? "" };
  const [part = ""] = (await new Response(bytesOf(request), { headers }).formData()).values();
  // `part.text()` would drop the byte order mark that tells a spreadsheet the encoding.
  return typeof part === "string" ? part : Buffer.from(await part.arrayBuffer()).toString();
}
