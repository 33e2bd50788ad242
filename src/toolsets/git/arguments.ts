import { z } from "zod";

/** No leading dash, and none of the syntax that names a range, a path, a reflog entry or a message search. */
export const ref = z
  .string()
  .trim()
  .max(250)
  .refine(
    (text) => /^[\p{L}\p{N}_][\p{L}\p{N}_./@#+~^-]*$/u.test(text) && !/\.\.|\^[@-]/.test(text),
    "Give one branch, tag or commit id, such as main or 3f2a9c1~1",
  )
  .refine((text) => !/^(?:refs\/)?stash(?:$|[~^])/.test(text), "A stash is not committed work");

export const path = z
  .string()
  .max(1000)
  .refine(
    (text) => !text.startsWith("/") && !text.includes("\0") && !text.split(/[/\\]/).includes(".."),
    "Give a path relative to the repository, without ..",
  )
  .transform((text) => {
    const segments = text.split("/").filter((segment) => segment !== "" && segment !== ".");
    return segments.join("/") || ".";
  });

export const phrase = z.string().trim().min(1).max(500);

export const at = { ref: ref.default("HEAD").describe("A branch, tag or commit") };
export const within = { path: path.default(".").describe("Only this file or folder; no wildcards") };

export const lineRange = {
  line: z.int().min(1).default(1).describe("The first line to show"),
  lines: z.int().min(1).max(1000).default(200).describe("How many lines"),
};

export interface Page {
  limit: number;
  offset: number;
}

export function paging(limit: number): { limit: z.ZodDefault<z.ZodInt>; offset: z.ZodDefault<z.ZodInt> } {
  return { limit: z.int().min(1).max(200).default(limit), offset: z.int().min(0).default(0) };
}

/** `items` holds at least one more than the page if there are more. */
export function pageOf<T>(
  items: T[],
  { limit, offset }: Page,
): { items: T[]; notes: string[]; cut: boolean } {
  const end = offset + limit;
  const notes = items.length > end ? [`There are more. Use offset ${end} for the next page.`] : [];
  if (offset > 0 && items.length <= offset) notes.push(`There are only ${items.length}.`);
  return { items: items.slice(offset, end), notes, cut: items.length > end || offset > 0 };
}
