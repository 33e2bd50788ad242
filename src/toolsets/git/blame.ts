import type { z } from "zod";
import { unique } from "../../domain/text.js";
import { type ResultRow, type ToolResult, toolRows } from "../../domain/tools.js";
import { creditOf, readCommits, rowOf } from "./commits.js";
import { linesOfFile } from "./contents.js";
import { excerptFields, excerptsOf, selectLines } from "./excerpts.js";
import type { readInput } from "./read.js";
import { git, isSubfolder, type Repository, resolveCommit } from "./repository.js";

/** Neighbouring lines that one commit last changed. */
interface Run {
  id: string;
  first: number;
  length: number;
}

export async function blame(repository: Repository, input: z.infer<typeof readInput>): Promise<ToolResult> {
  const id = await resolveCommit(repository, input.ref);
  const all = await linesOfFile(repository, id, input.path);
  const { lines, notes } = selectLines(all, input);
  if (lines.length === 0) return toolRows([], ["The file is empty."]);

  const output = await git(repository, [
    "blame",
    "--incremental",
    "--no-textconv",
    "--no-ignore-revs-file",
    // Following a rename could lead to commits outside the folder.
    ...((await isSubfolder(repository)) ? ["--no-follow"] : []),
    `-L${input.line},+${lines.length}`,
    id,
    "--",
    input.path,
  ]);
  const runs = runsOf(output);
  const commits = await readCommits(repository, ["--no-walk", ...unique(runs.map((run) => run.id)), "--"]);

  const rows: ResultRow[] = [];
  for (const { id: changedIn, first, length } of runs) {
    const commit = commits.find((each) => each.id === changedIn);
    const credit = commit ? await creditOf(repository, commit) : { commit: changedIn };
    for (const excerpt of excerptsOf(all.slice(first - 1, first - 1 + length), first)) {
      rows.push(rowOf(repository, { ...credit, path: input.path, ...excerptFields(excerpt) }, commit));
    }
  }
  return toolRows(rows, notes, notes.length > 0);
}

function runsOf(output: string): Run[] {
  const runs = output.split("\n").flatMap((line) => {
    const [, id, first, length] = /^([\da-f]{40,64}) \d+ (\d+) (\d+)$/.exec(line) ?? [];
    return id ? [{ id, first: Number(first), length: Number(length) }] : [];
  });
  return runs.sort((a, b) => a.first - b.first);
}
