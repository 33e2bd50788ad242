// The Expert's part in answering a person's question: one turn of queries, then the answer.
import { z } from "zod";
import { currentConclusion } from "../../domain/case.js";
import type { CaseRecord } from "../../domain/store.js";
import type { Team } from "../../domain/team.js";
import { markPartial } from "../model/partial.js";
import type { ModelPlan } from "../model/plan.js";
import { researchThenAnswer } from "../model/tool-loop.js";
import { alertSection } from "../prompt/channels.js";
import { dataSection, FENCE_RULE, promptOf, section } from "../prompt/layout.js";
import { dataOf, findingSchema } from "./index.js";
import { CITATION_RULES } from "./prompt.js";

const LOOK_UP = `You answer an on-call engineer's question from security data, with read-only tools. You \
have one turn of calls, so make all that you need at once, in every source that could hold the answer. To \
learn which or how many, count by that field.

Answer in one to three findings, the direct answer first, each in under 40 plain words with UTC times. \
Code shows the engineer every row of the calls that you cite, as a table and a file, so cite the call that \
answers the question first, and do not list its rows yourself.

${CITATION_RULES}

${FENCE_RULE}`;

const schema = z.object({
  findings: z.array(findingSchema),
  contradicts: z.boolean().describe("Whether the rows go against the case's verdict. False if it has none"),
});

export function modelLookUp(plan: ModelPlan, record: CaseRecord): Team["lookUp"] {
  return async (task) => {
    const { file } = task.view;
    const settings = plan("expert", task.phase);
    const invocation = { record, task, name: "expert.question", role: task.expert.name, settings };
    const conclusion = currentConclusion(file);
    const prompt = promptOf(
      file.isHunt ? "" : alertSection(file),
      dataSection(
        "The case's verdict",
        "conclusion",
        conclusion ? [`${conclusion.verdict}: ${conclusion.summary}`] : [],
      ),
      dataSection("Your data", "data", dataOf(task.expert)),
      section(`The question, at ${new Date().toISOString().slice(0, 16)}Z`, task.question),
    );
    const asked = { system: LOOK_UP, prompt, schema, turns: 1, rarelyCalls: true };
    const { answer, partial } = await researchThenAnswer(invocation, task.tools, asked);
    return { ...answer, findings: markPartial(answer.findings, partial), notes: [] };
  };
}
