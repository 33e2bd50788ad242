import { z } from "zod";
import { count } from "../../domain/text.js";
import { type Fields, type ResultRow, type ToolResult, toolRows } from "../../domain/tools.js";
import { pageOf, paging, ref, within } from "./arguments.js";
import { type Change, creditOf, readChanges, readCommits, rowOf, type Version } from "./commits.js";
import { isTooLarge, MAX_FILE_MEGABYTES, readBlobs, redactedLines } from "./contents.js";
import { excerptsOf, hasLongLine, LONG_LINE_NOTE } from "./excerpts.js";
import { git, type Repository, resolveCommit } from "./repository.js";

const MAX_ROWS_PER_FILE = 25;
const MAX_ROWS = 200;
const SUBMODULE_MODE = "160000";

export const diffInput = z.strictObject({
  commit: ref.default("HEAD"),
  base: ref.optional().describe("Compare with this instead of the commit's first parent"),
  ...within,
  ...paging(20),
});

interface Hunk {
  /** Such as `-3,4 +3,5`. */
  range: string;
  lines: string[];
}

export async function diff(repository: Repository, input: z.infer<typeof diffInput>): Promise<ToolResult> {
  const id = await resolveCommit(repository, input.commit);
  const [commit] = await readCommits(repository, ["--no-walk", id, "--"]);
  const base = input.base === undefined ? commit?.parents[0] : await resolveCommit(repository, input.base);
  const changes = await readChanges(repository, base, id, input.path);
  // What changed over several commits is not the work of the last one's author.
  const madeBy = base === commit?.parents[0] ? commit : undefined;
  const credit = madeBy ? await creditOf(repository, madeBy) : {};

  const page = pageOf(changes, input);
  const rows: ResultRow[] = [];
  const gaps = new Set<string>();
  for (const [index, change] of page.items.entries()) {
    if (rows.length >= MAX_ROWS) {
      page.notes = [`There are more. Use offset ${input.offset + index} for the next page.`];
      page.cut = true;
      break;
    }
    const parts = await patchParts(repository, change, gaps);
    const about = { ...credit, ...changeFields(change) };
    rows.push(...parts.map((part) => rowOf(repository, { ...about, ...part }, madeBy)));
  }
  const total = `${count(changes.length, "file")} changed from ${base ?? "nothing"} to ${id}.`;
  return toolRows(rows, [total, ...page.notes, ...gaps], page.cut || gaps.size > 0);
}

function changeFields({ path, oldPath, status, before, after }: Change): Fields {
  return {
    path,
    change: status,
    oldPath: oldPath === path ? "" : oldPath,
    mode: before && after && before.mode !== after.mode ? `${before.mode} to ${after.mode}` : "",
  };
}

/** At least one part, so that a change with no text to show is still listed. */
async function patchParts(repository: Repository, change: Change, gaps: Set<string>): Promise<Fields[]> {
  if (change.before?.id === change.after?.id) return [{}];
  const [before, after] = await Promise.all([
    linesOf(repository, change.before),
    linesOf(repository, change.after),
  ]);
  if (!before || !after) {
    gaps.add(`${change.path} is not shown: it is binary, or larger than ${MAX_FILE_MEGABYTES} MB.`);
    return [{}];
  }
  const hunks = await hunksOf(repository, change, before, after);
  if (hunks.some((hunk) => hasLongLine(hunk.lines))) gaps.add(LONG_LINE_NOTE);
  const parts = hunks.flatMap(({ range, lines }) =>
    excerptsOf(lines, 1).map((excerpt) => ({ hunk: range, patch: excerpt.lines.join("\n") })),
  );
  if (parts.length > MAX_ROWS_PER_FILE) gaps.add(`The patch of ${change.path} is cut. Use git_read.`);
  return parts.length > 0 ? parts.slice(0, MAX_ROWS_PER_FILE) : [{}];
}

/** Null if the file cannot be shown. */
async function linesOf(repository: Repository, version: Version | null): Promise<string[] | null> {
  if (!version) return [];
  if (version.mode === SUBMODULE_MODE) return [`Subproject commit ${version.id}`];
  if (isTooLarge(Number(await git(repository, ["cat-file", "-s", version.id])))) return null;
  const [text = null] = await readBlobs(repository, [version.id]);
  return text === null ? null : redactedLines(repository.redactor, text);
}

/**
 * Git says which lines changed, and their text is taken from the redacted files. Redacting the patch would
 * not do: a hunk can start in the middle of a private key.
 */
async function hunksOf(
  repository: Repository,
  change: Change,
  before: string[],
  after: string[],
): Promise<Hunk[]> {
  if (!change.before || !change.after || [change.before.mode, change.after.mode].includes(SUBMODULE_MODE)) {
    const lines = [...before.map((line) => `-${line}`), ...after.map((line) => `+${line}`)];
    return [{ range: `-${wholeRange(before)} +${wholeRange(after)}`, lines }];
  }
  const options = ["--no-ext-diff", "--no-textconv", "--no-color", "--no-relative", "--text", "--unified=3"];
  const patch = await git(repository, ["diff", ...options, change.before.id, change.after.id, "--"]);

  const hunks: Hunk[] = [];
  let [oldIndex, newIndex] = [0, 0];
  for (const line of patch.split("\n").slice(0, -1)) {
    const [, range, oldStart, newStart] = /^@@ (-(\d+)\S* \+(\d+)\S*) @@/.exec(line) ?? [];
    const lines = hunks.at(-1)?.lines;
    if (range !== undefined) {
      hunks.push({ range, lines: [] });
      [oldIndex, newIndex] = [Number(oldStart) - 1, Number(newStart) - 1];
    } else if (line.startsWith("-")) {
      lines?.push(`-${before[oldIndex++] ?? ""}`);
    } else if (line.startsWith("+")) {
      lines?.push(`+${after[newIndex++] ?? ""}`);
    } else if (!line.startsWith("\\")) {
      lines?.push(` ${after[newIndex++] ?? ""}`);
      oldIndex++;
    }
  }
  return hunks;
}

function wholeRange(lines: string[]): string {
  return `${Math.min(1, lines.length)},${lines.length}`;
}
