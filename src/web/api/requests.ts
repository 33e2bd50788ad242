// What the API accepts. No message repeats a value, which could be a secret.
import type { Request } from "express";
import { z } from "zod";
import type { AlertRequest } from "../../cases/submit.js";
import { SEVERITIES } from "../../domain/alert.js";
import type { CaseQuery } from "../../domain/case-search.js";
import { LARGEST_ID, STATES } from "../../domain/case.js";
import { VERDICTS } from "../../domain/verdict.js";
import { clip } from "../../domain/text.js";
import { readJson } from "../body.js";
import { HttpError } from "../errors.js";

const LARGEST_BODY = 2 ** 20;
const LARGEST_PAGE = 200;

export function wholeNumber(min: number, max: number, advice: string): z.ZodType<number> {
  const inRange = z.number(advice).min(min, advice).max(max, advice);
  return z.string(advice).regex(/^\d+$/, advice).transform(Number).pipe(inRange);
}

function text(max: number): z.ZodString {
  return z
    .string("must be one piece of text")
    .trim()
    .min(1, "must not be empty")
    .max(max, `must be at most ${max} characters long`)
    .refine((value) => !/\p{Cc}/u.test(value), "must not hold NUL or other control characters");
}

/** `a,b` and a repeated parameter say the same. */
export function listOf<T>(item: z.ZodType<T>): z.ZodType<T[]> {
  const split = (value: unknown): string[] => [value].flat().join(",").split(",");
  return z.preprocess(split, z.array(item).max(50, "must have at most 50 values"));
}

export function oneOf<T extends string>(values: readonly T[]): z.ZodType<T> {
  return z.enum(values, `must be one of ${values.join(", ")}`);
}

function only<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  const known = Object.keys(shape).join(", ");
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === "unrecognized_keys"
        ? `Unknown name: ${clip(issue.keys.join(", "), 100)}. The names are ${known}`
        : 'The body must be a JSON object, such as {"alert": "..."}',
  });
}

const caseId = wholeNumber(1, LARGEST_ID, `A case's id is a whole number from 1 to ${LARGEST_ID}.`);
const channel = text(100).regex(/^#?[^\s#,]+$/, "must be a Slack channel's id or name");
const idempotencyKey = text(255);

const listSchema = only({
  state: listOf(oneOf(STATES)).optional(),
  verdict: listOf(oneOf(VERDICTS)).optional(),
  severity: listOf(oneOf(SEVERITIES)).optional(),
  channel: listOf(channel).optional(),
  needsPerson: oneOf(["true", "false"]).optional(),
  q: text(500).optional(),
  limit: wholeNumber(1, LARGEST_PAGE, `must be a whole number from 1 to ${LARGEST_PAGE}`).default(50),
  cursor: wholeNumber(1, LARGEST_ID, 'must be the "next" of an earlier page').optional(),
});

const alertSchema = only({
  // Control characters are let in: whoever can put one in a log must not be able to keep its alert out.
  alert: z.string("must be the alert's text").regex(/[^\s\p{Cc}]/u, "must not be empty"),
  channel: channel.nullish(),
  idempotencyKey: idempotencyKey.nullish(),
  group: z.boolean("must be true or false").nullish(),
});

const headerSchema = z.object({
  "Idempotency-Key": idempotencyKey.optional(),
  "Last-Event-ID": wholeNumber(0, LARGEST_ID, "must be the id of an earlier event").default(0),
});

export function parse<T>(schema: z.ZodType<T>, input: unknown): T {
  const parsed = schema.safeParse(input);
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map(({ path, message }) => [...path.slice(0, 1), message].join(" "));
  throw new HttpError(400, `${[...new Set(problems)].join(". ")}.`);
}

export function caseIdOf(request: Request): number {
  const parsed = caseId.safeParse(request.params["id"]);
  if (parsed.success) return parsed.data;
  throw new HttpError(404, `There is no such case. ${parsed.error.issues[0]?.message}`);
}

/** Its channels are still as they were written. A parameter with no value is no filter, as a form sends it. */
export function caseQueryOf(request: Request): CaseQuery {
  const given = Object.entries(request.query).filter(
    ([, value]) => typeof value !== "string" || value.trim(),
  );
  const { q, needsPerson, ...query } = parse(listSchema, Object.fromEntries(given));
  return {
    states: query.state,
    verdicts: query.verdict,
    severities: query.severity,
    channels: query.channel,
    needsPerson: needsPerson && needsPerson === "true",
    search: searchOf(q),
    before: query.cursor,
    limit: query.limit,
  };
}

export function searchOf(q: string | undefined): CaseQuery["search"] {
  return q ? { text: q, caseId: caseId.safeParse(q.replace(/^#/, "")).data } : undefined;
}

export async function alertRequestOf(request: Request): Promise<AlertRequest> {
  const headers = parse(headerSchema, { "Idempotency-Key": request.get("idempotency-key") });
  const body = parse(alertSchema, await readJson(request, LARGEST_BODY));
  const key = body.idempotencyKey ?? headers["Idempotency-Key"];
  if (key !== (headers["Idempotency-Key"] ?? key))
    throw new HttpError(400, "The Idempotency-Key header and idempotencyKey in the body differ. Send one.");
  return {
    alert: body.alert,
    channel: body.channel ?? undefined,
    idempotencyKey: key,
    group: body.group ?? false,
  };
}

export function lastEventOf(request: Request): number {
  return parse(headerSchema, { "Last-Event-ID": request.get("last-event-id") || undefined })["Last-Event-ID"];
}
