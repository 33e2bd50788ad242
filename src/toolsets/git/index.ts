import { z } from "zod";
import { messageOf } from "../../domain/errors.js";
import type { Redactor } from "../../domain/redactor.js";
import {
  defineTool,
  type Tool,
  type ToolResult,
  type Toolset,
  type ToolsetState,
} from "../../domain/tools.js";
import { answer } from "../answer.js";
import { blame } from "./blame.js";
import { readCommits } from "./commits.js";
import { diff, diffInput } from "./diff.js";
import { log, logInput } from "./log.js";
import { filesInput, listFiles, readFile, readInput } from "./read.js";
import { findCommit, git, isSubfolder, type Repository } from "./repository.js";
import { search, searchInput } from "./search.js";

export const gitSettings = z.strictObject({
  /** A clone, a bare repository, or a folder within a clone. */
  path: z.string().min(1),
});
export type GitSettings = z.infer<typeof gitSettings>;

const OPEN_TIMEOUT_MS = 20_000;

export function createGitToolset(
  name: string,
  { path }: GitSettings,
  redactor: Redactor,
  until?: number,
): Toolset {
  function tool<Input>(
    toolName: string,
    description: string,
    input: z.ZodType<Input>,
    run: (repository: Repository, input: Input) => Promise<ToolResult>,
  ): Tool {
    return defineTool({
      name: toolName,
      description: `${description} Repository: ${name}.`,
      input,
      run: (args, signal) => answer(signal, () => run({ name, path, redactor, signal, until }, args)),
    });
  }

  const tools = [
    tool("git_search", "Find the lines that contain some text, in one commit's files.", searchInput, search),
    tool("git_files", "List one commit's files.", filesInput, listFiles),
    tool("git_read", "Read a file as of a commit.", readInput, readFile),
    tool("git_log", "List commits, newest first, with the files that they changed.", logInput, log),
    tool("git_diff", "Show what a commit changed, file by file.", diffInput, diff),
    tool("git_blame", "Show which commit last changed each line of a file, and by whom.", readInput, blame),
  ];

  async function open(): Promise<ToolsetState> {
    try {
      const signal = AbortSignal.timeout(OPEN_TIMEOUT_MS);
      const state = await inspect({ name, path, redactor, signal, until });
      return { ...state, tools: state.status === "ready" ? tools : [] };
    } catch (error) {
      const summary = `The repository at ${path} cannot be read. ${messageOf(error)}`;
      return { status: "down", summary, gaps: [], tools: [] };
    }
  }

  const asOf = (moment: number): Toolset => createGitToolset(name, { path }, redactor, moment);
  return { name, kind: "git", open, asOf, close: async () => {} };
}

async function inspect(repository: Repository): Promise<Omit<ToolsetState, "tools">> {
  const head = await findCommit(repository, "HEAD");
  const paths = (await isSubfolder(repository)) ? ["."] : [];
  const [latest] =
    head === null ? [] : await readCommits(repository, ["--max-count=1", head, "--", ...paths]);
  if (!latest) {
    return { status: "empty", summary: `Nothing in ${repository.path} is committed at HEAD.`, gaps: [] };
  }
  const branch = (await git(repository, ["rev-parse", "--abbrev-ref", "HEAD"])).trim();
  const isShallow = (await git(repository, ["rev-parse", "--is-shallow-repository"])).trim() === "true";
  const shallow =
    "The clone is shallow: older history is missing, and its first commit seems to add every file.";
  return {
    status: "ready",
    summary: `A git repository on ${branch}, last committed to at ${latest.committedAt}.`,
    gaps: isShallow ? [shallow] : [],
  };
}
