// Questions with no model: the values that a question names are followed through every source.
import { detailsOf } from "../alerts/alert.js";
import { rowsOf } from "../domain/answer-rows.js";
import { latestTimeline } from "../domain/case.js";
import type { FindingDraft } from "../domain/findings.js";
import type { AnswerPlan } from "../domain/questions.js";
import { asksForRows } from "../domain/reply-kinds.js";
import type { QuestionTask, Team } from "../domain/team.js";
import { count, unique } from "../domain/text.js";
import { valuesIn } from "./leads.js";
import { finding } from "./moves/cite.js";
import { openSources, type Result } from "./moves/queries.js";
import { checkable, checkLists } from "./moves/threats.js";
import { clock, listOf, shorten } from "./wording.js";

const MAX_VALUES = 5;
const TOLD_FACETS = { host: "Hosts", user: "Users", address: "Addresses", action: "Actions" };

export const NEEDS_A_NAME =
  "With no model I can only follow things that you name, such as an address, a hash, a path, " +
  '"user maya" or any text in double quotes.';

export async function planAnswer({ question, view }: QuestionTask): Promise<AnswerPlan> {
  const plan = { experts: [], text: "", findingIds: [], showRows: false };
  if (valuesIn(question).length > 0) return { ...plan, experts: ["all"] };
  const hasRows = view.file.evidence.some(({ rowCount }) => rowCount > 0);
  if (asksForRows(question) && hasRows) return { ...plan, showRows: true };
  return { ...plan, text: `That question names nothing to search for. ${NEEDS_A_NAME}` };
}

export const lookUp: Team["lookUp"] = async ({ question, expert, tools, ...task }) => {
  const { file } = task.view;
  const sources = openSources({ ...task, view: { ...task.view, roster: [expert] }, toolsOf: () => tools });
  sources.centreOn(latestTimeline(file).events.find(({ isAlert }) => isAlert)?.at);
  const named = valuesIn(question);
  const values = named.slice(0, MAX_VALUES);
  const findings: FindingDraft[] = [];
  for (const value of values) {
    const results: Result[] = [];
    for (const logs of sources.logs)
      results.push(await logs.search({ terms: [value], collapse: false, limit: 200 }));
    findings.push(...told(shorten(value, 130), results));
  }
  for (const check of sources.lists)
    findings.push(...(await checkLists(check, checkable(detailsOf(values.join("\n"))))));
  const rest = named.slice(MAX_VALUES);
  const notes = rest.length > 0 ? [`Not searched for, so ask again: ${listOf(rest, 5)}.`] : [];
  return { findings, contradicts: false, notes };
};

function told(value: string, results: readonly Result[]): FindingDraft[] {
  const hits = results.flatMap((result) => result.hits);
  const isWhole = results.every(({ whole }) => whole);
  if (hits.length === 0) {
    const searched = results.flatMap(({ whole, evidence }) => (whole && evidence ? evidence : []));
    const claim = `No record ${isWhole ? "" : "that could be searched "}names ${value}.`;
    const citations = searched.map(({ id }) => ({ evidenceId: id, quote: "" }));
    return citations.length > 0 ? [{ claim, kind: "absence", citations }] : [];
  }

  const rows = rowsOf(results.flatMap(({ evidence }) => evidence ?? []));
  const all = (column: string): string[] => unique(rows.flatMap((row) => row.get(column) ?? []));
  const times = all("time").sort();
  const span = unique([times[0], times.at(-1)].flatMap((at) => (at ? clock(at, null) : []))).join(" to ");
  const facets = Object.entries(TOLD_FACETS).flatMap(([facet, title]) => {
    const others = all(facet).flatMap((each) => (each === value ? [] : shorten(each, 40)));
    return others.length > 0 ? `${title}: ${listOf(others, 3)}.` : [];
  });
  const where = `${isWhole ? "" : "at least "}${count(rows.length, "record")} of ${listOf(all("source"), 4)}`;
  const claim = [`${value} is in ${where}${span && `, ${span}`}.`, ...facets].join(" ");
  return finding("Look-up", claim, hits).map((found) => ({ ...found, claim }));
}
