import { z } from "zod";
import { InputError } from "../../domain/errors.js";
import { searchLogs } from "../../domain/log-queries.js";
import { clip, count } from "../../domain/text.js";
import { type ResultRow, type ToolResult, toolRows } from "../../domain/tools.js";
import { type TimeWindow, windowOf } from "../../domain/time/window.js";
import { pageOf, paging, phrase, ref, within } from "./arguments.js";
import { type Commit, readChanges, readCommits, rowOf } from "./commits.js";
import { isSubfolder, notAfter, type Repository, resolveCommit } from "./repository.js";
import { mayBeInMarker } from "./search.js";

const MAX_COMMITS = 20_000;
const MAX_FILES_SHOWN = 30;

export const logInput = z.strictObject({
  ref: ref.optional().describe("A branch, tag or commit. Leave out for all branches and tags"),
  ...within,
  author: phrase.optional().describe("Part of the author's or committer's name or address"),
  message: phrase.optional().describe("Text that the message must contain, in any letter case"),
  from: searchLogs.input.shape.from,
  to: searchLogs.input.shape.to,
  ...paging(20),
});
type LogInput = Omit<z.infer<typeof logInput>, "from" | "to"> & TimeWindow;

export async function log(repository: Repository, given: z.infer<typeof logInput>): Promise<ToolResult> {
  const input = { ...given, ...windowOf(given) };
  const wanted = input.offset + input.limit + 1;
  const isWhole = input.path === "." && !(await isSubfolder(repository));
  const keepsAll = isWhole && (input.author ?? input.message ?? input.from) === undefined;
  const limit = keepsAll ? Math.min(wanted, MAX_COMMITS) : MAX_COMMITS;
  const commits = await history(repository, input, limit, isWhole);
  if (commits.length === 0 && input.to === undefined) {
    throw new InputError(`No commit has touched ${input.path}. Use git_files to find the path.`);
  }

  const matching: Commit[] = [];
  for (const commit of commits) {
    if (!(await matches(repository, commit, input))) continue;
    if (!isWhole && (await mergesNothing(repository, commit, input.path))) continue;
    if (matching.push(commit) === wanted) break;
  }

  const page = pageOf(matching, input);
  const rows: ResultRow[] = [];
  for (const commit of page.items) rows.push(await describe(repository, commit, input.path));

  const oldest = commits[MAX_COMMITS - 1]?.committedAt;
  const stoppedShort = oldest !== undefined && !isBefore(oldest, input.from) && matching.length < wanted;
  const gap = `Only ${count(MAX_COMMITS, "commit")} were read, back to ${oldest}. Set "to" to go further.`;
  return toolRows(rows, stoppedShort ? [...page.notes, gap] : page.notes, page.cut || stoppedShort);
}

async function history(
  repository: Repository,
  input: LogInput,
  limit: number,
  isWhole: boolean,
): Promise<Commit[]> {
  // Not --all, which includes stashes: work that nobody committed.
  const everything = ["--branches", "--tags", "--remotes", "HEAD"];
  const starts = input.ref === undefined ? everything : [await resolveCommit(repository, input.ref)];
  const end = Math.min(input.to ?? Infinity, repository.until ?? Infinity);
  const until = end === Infinity ? [] : [notAfter(end)];
  // Given any path, git leaves out empty commits, so one is given only when it narrows something.
  const paths = isWhole ? ["--"] : ["--full-history", "--", input.path];
  return readCommits(repository, [`--max-count=${limit}`, ...until, ...starts, ...paths]);
}

/** Filtered here, as git would match a message's secrets, and would stop at the first backdated commit. */
async function matches(repository: Repository, commit: Commit, input: LogInput): Promise<boolean> {
  if (isBefore(commit.committedAt, input.from)) return false;
  const people = `${commit.author}\n${commit.committer}`.toLowerCase();
  if (input.author !== undefined && !people.includes(input.author.toLowerCase())) return false;
  if (input.message === undefined) return true;
  const needle = input.message.toLowerCase();
  if (!mayBeInMarker(needle) && !commit.message.toLowerCase().includes(needle)) return false;
  return (await repository.redactor.text(commit.message)).toLowerCase().includes(needle);
}

/** Git lists a merge if the path differs from either parent, even when the merged work lay elsewhere. */
async function mergesNothing(repository: Repository, commit: Commit, path: string): Promise<boolean> {
  if (commit.parents.length < 2) return false;
  return (await readChanges(repository, commit.parents[0], commit.id, path)).length === 0;
}

function isBefore(time: string, from: number | undefined): boolean {
  return from !== undefined && Date.parse(time) < from;
}

async function describe(repository: Repository, commit: Commit, path: string): Promise<ResultRow> {
  const changes = await readChanges(repository, commit.parents[0], commit.id, path);
  const files = changes.slice(0, MAX_FILES_SHOWN).map((change) => `${change.status} ${change.path}`);
  const fields = {
    commit: commit.id,
    parents: commit.parents.join(" "),
    author: commit.author,
    authoredAt: commit.authoredAt,
    committer: commit.committer,
    committedAt: commit.committedAt,
    message: clip(await repository.redactor.text(commit.message), 2000),
    files: `${files.join(", ")}${changes.length > files.length ? ", …" : ""}`,
  };
  return { ...rowOf(repository, fields, commit), computed: { filesChanged: changes.length } };
}
