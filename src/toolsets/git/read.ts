import { z } from "zod";
import { count } from "../../domain/text.js";
import { type ToolResult, toolRows } from "../../domain/tools.js";
import { at, lineRange, pageOf, paging, path, phrase, within } from "./arguments.js";
import { rowOf } from "./commits.js";
import { filesAt, linesOfFile } from "./contents.js";
import { excerptFields, excerptsOf, selectLines } from "./excerpts.js";
import { type Repository, resolveCommit } from "./repository.js";

export const filesInput = z.strictObject({
  name: phrase.optional().describe("Text that the path must contain, in any letter case"),
  ...within,
  ...at,
  ...paging(50),
});

export async function listFiles(
  repository: Repository,
  input: z.infer<typeof filesInput>,
): Promise<ToolResult> {
  const commit = await resolveCommit(repository, input.ref);
  const name = input.name?.toLowerCase() ?? "";
  const files = (await filesAt(repository, commit, input.path)).filter((file) =>
    file.path.toLowerCase().includes(name),
  );
  const page = pageOf(files, input);
  const rows = page.items.map((file) => rowOf(repository, { path: file.path, bytes: String(file.size) }));
  return toolRows(rows, [`${count(files.length, "file")} in commit ${commit}.`, ...page.notes], page.cut);
}

export const readInput = z.strictObject({ path, ...at, ...lineRange });

export async function readFile(
  repository: Repository,
  input: z.infer<typeof readInput>,
): Promise<ToolResult> {
  const commit = await resolveCommit(repository, input.ref);
  const { lines, notes } = selectLines(await linesOfFile(repository, commit, input.path), input);
  const rows = excerptsOf(lines, input.line).map((excerpt) =>
    rowOf(repository, { path: input.path, ...excerptFields(excerpt) }),
  );
  return toolRows(rows, [`As of commit ${commit}.`, ...notes], notes.length > 0);
}
