// Express's own parsers read an oversized body to its end before they refuse it.
import type { Request } from "express";
import { count } from "../domain/text.js";
import { HttpError } from "./errors.js";

export async function readJson(request: Request, mostBytes: number): Promise<unknown> {
  const text = await readText(request, "application/json", mostBytes);
  try {
    return JSON.parse(text);
  } catch (error) {
    // The rest of the message quotes the body.
    const position = /at position \d+/.exec(String(error))?.[0];
    throw new HttpError(400, `The body is not valid JSON${position ? ` ${position}` : ""}.`);
  }
}

export async function readForm(request: Request, mostBytes: number): Promise<URLSearchParams> {
  return new URLSearchParams(await readText(request, "application/x-www-form-urlencoded", mostBytes));
}

async function readText(request: Request, type: string, mostBytes: number): Promise<string> {
  const isType = request.is(type);
  if (isType === null || request.get("content-length") === "0")
    throw new HttpError(400, "The body is empty.");
  if (!isType) throw new HttpError(415, `Content-Type must be ${type}.`);
  if ((request.get("content-encoding") ?? "identity") !== "identity")
    throw new HttpError(415, "The body must not be compressed.");

  const bytes = await readBytes(request, mostBytes);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new HttpError(400, "The body is not UTF-8.");
  }
}

/** What follows the limit is thrown away as it comes, so that a client that is still sending gets the answer. */
function readBytes(request: Request, mostBytes: number): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const tooLarge = (): void => reject(new HttpError(413, `The body is over ${count(mostBytes, "byte")}.`));
    const cutOff = (): void => reject(new HttpError(400, "The body was cut off."));
    if (Number(request.get("content-length")) > mostBytes) return tooLarge();

    const chunks: Buffer[] = [];
    let size = 0;
    function keep(chunk: Buffer): void {
      size += chunk.length;
      if (size <= mostBytes) return void chunks.push(chunk);
      request.off("data", keep);
      tooLarge();
    }
    request.on("data", keep).on("error", cutOff);
    request.on("end", () => resolve(Buffer.concat(chunks)));
  });
}
