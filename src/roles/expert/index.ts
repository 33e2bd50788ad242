import { z } from "zod";
import { OPENING_ROUND } from "../../domain/evidence.js";
import { expertTitle } from "../../domain/round.js";
import type { CaseRecord } from "../../domain/store.js";
import type { ExpertTask, RosterEntry, Team } from "../../domain/team.js";
import { markPartial } from "../model/partial.js";
import type { ModelPlan } from "../model/plan.js";
import { choice } from "../model/structured.js";
import { researchThenAnswer } from "../model/tool-loop.js";
import { alertSection, journalSection, openingSection } from "../prompt/channels.js";
import { dataSection, promptOf, section } from "../prompt/layout.js";
import { fetchedRows } from "../prompt/rows.js";
import { EXPERT, RETRY } from "./prompt.js";

const MOST_SOURCES = 20;

export const findingSchema = z.object({
  claim: z.string(),
  kind: choice(["positive", "absence"]),
  citations: z.array(z.object({ evidenceId: z.string(), quote: z.string() })),
});

const schema = z.object({ findings: z.array(findingSchema) });

export function modelExpert(plan: ModelPlan, record: CaseRecord): Team["expert"] {
  return {
    async answer(task) {
      const { name, brief } = task.expert;
      const invocation = {
        record,
        task,
        name: "expert.answer",
        role: name,
        settings: plan("expert", task.phase),
      };
      const system = `${EXPERT}\n\nYou are the ${expertTitle(name)} Expert. ${brief}`;
      const opened = task.view.file.evidence.filter(
        ({ role, round, code }) => role === name && round === OPENING_ROUND && code === null,
      );
      const cited = task.view.file.findings.flatMap(({ opening, citations }) => (opening ? citations : []));
      const fetched = fetchedRows(cited, await record.evidence(opened.map(({ id }) => id)));
      const question = { system, prompt: prompt(task, fetched.lines), schema };
      const { answer, partial, wasCut } = await researchThenAnswer(invocation, task.tools, question);
      const sampled = wasCut
        ? opened.filter(({ rowCount }) => rowCount > 0).map(({ id }) => id)
        : fetched.partial;
      return markPartial(answer.findings, new Set([...partial, ...sampled]));
    },
  };
}

/** Never another Expert's findings, so that agreement between two of them means something. */
function prompt({ view, expert, question, issues }: ExpertTask, rows: string[]): string {
  return promptOf(
    alertSection(view.file),
    dataSection("Your data", "data", dataOf(expert)),
    openingSection(view.file),
    dataSection(
      "The opening's calls on your data, which you may cite. (+) ends a shortened row",
      "rows",
      rows,
    ),
    journalSection(view.file),
    section("The Director's question", question),
    dataSection(`Issues\n${RETRY}`, "issues", issues),
  );
}

export function dataOf({ toolsets }: RosterEntry): string[] {
  return toolsets.flatMap(({ summary, gaps, prefix, sources = [] }) => [
    prefix ? `Through the tools named ${prefix}*: ${summary}` : summary,
    ...gaps.slice(0, 10),
    ...sources.slice(0, MOST_SOURCES).map(({ name, fields }) => `Fields of ${name}: ${fields.join(", ")}`),
  ]);
}
