import { execFile } from "node:child_process";
import { devNull } from "node:os";
import { codeOf, InputError } from "../../domain/errors.js";
import type { Redactor } from "../../domain/redactor.js";
import { clip, oneLine } from "../../domain/text.js";

/** One tool call's view of a repository. */
export interface Repository {
  name: string;
  /** Git runs here, and every path is relative to it. It may be a folder within the repository. */
  path: string;
  redactor: Redactor;
  signal: AbortSignal;
  /** Commits made after this moment are not there. */
  until?: number;
}

const MAX_OUTPUT_MEGABYTES = 64;

const ENVIRONMENT = {
  PATH: "/usr/local/bin:/opt/homebrew/bin:/usr/bin:/bin",
  LC_ALL: "C",
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_CONFIG_GLOBAL: devNull,
  GIT_ATTR_NOSYSTEM: "1",
  GIT_LITERAL_PATHSPECS: "1",
  GIT_NO_REPLACE_OBJECTS: "1",
  GIT_OPTIONAL_LOCKS: "0",
  GIT_TERMINAL_PROMPT: "0",
  // A partial clone fetches what it lacks, through programs that it names. Old gits know only the second.
  GIT_NO_LAZY_FETCH: "1",
  GIT_ALLOW_PROTOCOL: "none",
};

// A mounted repository often has another owner. Git distrusts the programs it could name; we run none.
const OPTIONS = ["--no-pager", "-c", "core.fsmonitor=false", "-c", "safe.directory=*"];

export class GitError extends Error {
  override readonly name = "GitError";

  constructor(
    message: string,
    readonly exitCode: unknown,
  ) {
    super(message);
  }
}

type Place = Pick<Repository, "path"> & Partial<Pick<Repository, "signal">>;

export function gitBytes({ path, signal }: Place, args: string[], input = ""): Promise<Buffer> {
  const options = { env: ENVIRONMENT, signal, maxBuffer: MAX_OUTPUT_MEGABYTES * 2 ** 20 };
  return new Promise((resolve, reject) => {
    const command = [...OPTIONS, "-C", path, ...args];
    const child = execFile("git", command, { ...options, encoding: "buffer" }, (error, stdout, stderr) => {
      if (error) reject(explain(error, stderr.toString()));
      else resolve(stdout);
    });
    // If git exits without reading, its exit status says why.
    child.stdin?.on("error", () => {}).end(input);
  });
}

export async function git(place: Place, args: string[], input = ""): Promise<string> {
  return (await gitBytes(place, args, input)).toString();
}

function explain(error: Error, stderr: string): Error {
  if (error.name === "AbortError") return error;
  if (codeOf(error) === "ENOENT") return new GitError(`git is not installed in ${ENVIRONMENT.PATH}.`, null);
  if (codeOf(error) === "ERR_CHILD_PROCESS_STDIO_MAXBUFFER") {
    return new InputError(`The answer is larger than ${MAX_OUTPUT_MEGABYTES} MB. Give a narrower path.`);
  }
  return new GitError(`git: ${clip(oneLine(stderr), 400) || "failed"}`, "code" in error ? error.code : null);
}

/** Null if the name is not that of a commit. Only the id that this returns is ever passed on to git. */
export async function findCommit(repository: Repository, ref: string): Promise<string | null> {
  const { until } = repository;
  if (until === undefined) return parseCommit(repository, ref);

  // `main~2` counts back from where main then was.
  const [, name = "", steps] = /^([^~^]*)(.*)$/.exec(ref) ?? [];
  const today = await parseCommit(repository, name);
  if (today === null) return null;
  const latest = ["rev-list", "--max-count=1", "--first-parent", notAfter(until), today, "--"];
  const then = (await git(repository, latest)).trim();
  if (then === "" || (then !== today && !(await isBranch(repository, name)))) return null;
  return parseCommit(repository, `${then}${steps}`);
}

export function notAfter(time: number): string {
  return `--min-age=${Math.max(0, Math.floor(time / 1000))}`;
}

async function isBranch(repository: Repository, name: string): Promise<boolean> {
  const fullName = await git(repository, ["rev-parse", "--symbolic-full-name", name]);
  return /^(?:HEAD|refs\/(?:heads|remotes)\/)/.test(fullName);
}

async function parseCommit(repository: Repository, ref: string): Promise<string | null> {
  try {
    return (await git(repository, ["rev-parse", "--verify", "--quiet", `${ref}^{commit}`])).trim();
  } catch (error) {
    if (error instanceof GitError && error.exitCode === 1) return null;
    throw error;
  }
}

export async function resolveCommit(repository: Repository, ref: string): Promise<string> {
  // In a fresh clone, every branch but one exists only under the remote's name.
  const id = (await findCommit(repository, ref)) ?? (await findCommit(repository, `origin/${ref}`));
  if (id === null) throw new InputError(`There is no branch, tag or commit ${ref}. Use git_log to find one.`);
  return id;
}

export async function isSubfolder(repository: Repository): Promise<boolean> {
  return (await git(repository, ["rev-parse", "--show-prefix"])).trim() !== "";
}
