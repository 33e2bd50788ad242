// A model sees a page of a result, with repeats folded into one row. A person who asks gets every row.
import { z } from "zod";
import { isAnswered, type Evidence } from "../domain/evidence.js";
import { parseJson } from "../domain/json.js";
import { countBy, followEntity, isLastPage, searchLogs } from "../domain/log-queries.js";
import { QUESTION_ROUND } from "../domain/questions.js";
import type { View } from "../domain/team.js";
import { clip } from "../domain/text.js";
import { CASE_TOOLSET } from "../evidence/dispatcher.js";
import { searcher } from "./checks/searcher.js";
import type { Run } from "./run.js";

const PAGE = 200;
const MOST_PAGES = 5;
const MOST_QUERIES = 12;

const argumentsSchema = z.record(z.string(), z.unknown()).catch({});

/**
 * The pages of each result, by its id. A stored result that is whole is used as it is. `cuts` has a sentence for
 * each that still lacks rows.
 */
export async function allRows(
  run: Run,
  view: View,
  step: string,
  ids: readonly string[],
): Promise<{ results: Map<string, Evidence[]>; cuts: string[] }> {
  const stored = (await run.record.evidence(ids)).filter(
    (call) => call.toolset !== CASE_TOOLSET && call.rowCount > 0,
  );
  const results = new Map<string, Evidence[]>();
  const cuts: string[] = [];
  for (const [place, call] of stored.entries()) {
    const pages = place < MOST_QUERIES ? await pagesOf(run, view, step, call) : [call];
    results.set(call.id, pages);
    const last = pages.at(-1);
    if (last?.truncated && !last.notes.some(isLastPage))
      cuts.push(`A search was cut short. ${clip(last.notes[0] ?? "", 200)}`.trim());
  }
  return { results, cuts };
}

async function pagesOf(run: Run, { roster }: View, step: string, call: Evidence): Promise<Evidence[]> {
  const toolset = roster
    .flatMap(({ toolsets }) => toolsets)
    .find(({ name, kind }) => name === call.toolset && kind === "logs");
  const query = unfolded(call);
  const isFolded = call.rows.some(({ computed }) => Number(computed.repeats) > 1);
  if (!toolset || !query || !(call.truncated || isFolded)) return [call];

  const search = searcher(run, { step: `${step}/rows`, round: QUESTION_ROUND }, toolset);
  const pages: Evidence[] = [];
  while (pages.length < MOST_PAGES) {
    const page = await search(query.tool, { ...query.args, limit: PAGE, offset: pages.length * PAGE });
    if (!isAnswered(page) || page.rowCount === 0) break;
    pages.push(page);
    if (page.rowCount < PAGE || !page.truncated || page.notes.some(isLastPage)) break;
  }
  return pages.length > 0 ? pages : [call];
}

/** The query that gives the same records one to a row. Null for a tool that has no pages. */
function unfolded(call: Evidence): { tool: string; args: object } | null {
  const { value, limit: _limit, offset: _offset, ...args } = argumentsSchema.parse(parseJson(call.arguments));
  if (call.tool.endsWith(countBy.name)) return { tool: countBy.name, args };
  if (call.tool.endsWith(followEntity.name))
    return { tool: searchLogs.name, args: { ...args, terms: [value], collapse: false } };
  return call.tool.endsWith(searchLogs.name)
    ? { tool: searchLogs.name, args: { ...args, collapse: false } }
    : null;
}
