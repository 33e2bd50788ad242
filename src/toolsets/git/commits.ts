import { clip } from "../../domain/text.js";
import type { Fields, ResultRow } from "../../domain/tools.js";
import { git, type Repository } from "./repository.js";

export interface Commit {
  id: string;
  parents: string[];
  author: string;
  authoredAt: string;
  committer: string;
  committedAt: string;
  /** Not yet redacted. */
  message: string;
}

export interface Change {
  status: string;
  path: string;
  oldPath: string;
  /** Null where the file does not exist. */
  before: Version | null;
  after: Version | null;
}

export interface Version {
  id: string;
  mode: string;
}

const PLACEHOLDERS = ["%H", "%P", "%an <%ae>", "%at", "%cn <%ce>", "%ct", "%B"];
const CHANGE = /^:(\d+) (\d+) (\w+) (\w+) ([A-Z])/;
const STATUSES: Record<string, string> = { A: "added", D: "deleted", R: "renamed" };

/** Unlike `git log`, `rev-list` ignores the repository's log settings, signature programs and mail map. */
export async function readCommits(repository: Repository, selection: string[]): Promise<Commit[]> {
  const format = `--format=%x00${PLACEHOLDERS.join("%x00")}%x00`;
  const parts = (await git(repository, ["rev-list", "--encoding=UTF-8", format, ...selection])).split("\0");
  const commits: Commit[] = [];
  for (let start = 1; start < parts.length; start += PLACEHOLDERS.length + 1) {
    const [id = "", parents = "", author = "", authored, committer = "", committed, message = ""] =
      parts.slice(start, start + PLACEHOLDERS.length);
    commits.push({
      id,
      parents: parents.split(" ").filter(Boolean),
      author,
      authoredAt: isoTime(authored),
      committer,
      committedAt: isoTime(committed),
      message: message.trim(),
    });
  }
  return commits;
}

/** Whoever makes a commit chooses its dates, so one may be no date at all. */
function isoTime(seconds: string | undefined): string {
  const date = new Date(seconds ? Number(seconds) * 1000 : Number.NaN);
  return Number.isNaN(date.getTime()) ? "" : date.toISOString();
}

/** What changed from `base` to `commit`. With no base, everything was added. */
export async function readChanges(
  repository: Repository,
  base: string | undefined,
  commit: string,
  path: string,
): Promise<Change[]> {
  const options = ["-r", "-z", "--raw", "--no-commit-id", "--relative", "-M", "--ignore-submodules=none"];
  const output = await git(repository, ["diff-tree", ...options, base ?? "--root", commit, "--", path]);
  const parts = output.split("\0").values();
  const changes: Change[] = [];
  // Each change is its modes, ids and status, then its path; a rename has two paths.
  for (const header of parts) {
    const [, oldMode = "", mode = "", oldId = "", id = "", letter] = CHANGE.exec(header) ?? [];
    if (letter === undefined) continue;
    const oldPath = String(parts.next().value);
    changes.push({
      status: STATUSES[letter] ?? "modified",
      path: letter === "R" ? String(parts.next().value) : oldPath,
      oldPath,
      before: letter === "A" ? null : { id: oldId, mode: oldMode },
      after: letter === "D" ? null : { id, mode },
    });
  }
  return changes;
}

/** Who made the commit, when, and its subject. */
export async function creditOf({ redactor }: Repository, commit: Commit): Promise<Fields> {
  const [subject = ""] = (await redactor.text(commit.message)).split("\n");
  return { commit: commit.id, author: commit.author, subject: clip(subject, 200) };
}

/** A record that belongs to a commit has its time and author. */
export function rowOf({ name }: Repository, fields: Fields, commit?: Commit): ResultRow {
  const record = {
    source: name,
    at: commit?.committedAt || null,
    fields: Object.fromEntries(Object.entries(fields).filter(([, value]) => value.trim() !== "")),
    facets: { ...(commit && { user: commit.author }), ...(fields.path ? { target: fields.path } : {}) },
  };
  return { record, computed: {} };
}
