import { z } from "zod";
import type { CaseFile } from "../../domain/case.js";
import type { CaseRecord } from "../../domain/store.js";
import type { Director, Questions, Task } from "../../domain/team.js";
import { clip, oneLine } from "../../domain/text.js";
import type { ModelPlan } from "../model/plan.js";
import { askFor } from "../model/structured.js";
import { briefed } from "../prompt/brief.js";
import { draftSection } from "../prompt/channels.js";
import { checkGuide } from "../prompt/checks.js";
import { dataSection, promptOf, section } from "../prompt/layout.js";
import { actionGuide } from "./actions.js";
import { ASK_ALL, ASK_EACH, DECIDE, DRAFT, FINALISE, FOLLOW_UP, HUNT, QUESTION } from "./prompts.js";
import * as schemas from "./schemas.js";

const finaliseInput = z.object({
  draft: schemas.conclusion,
  challenge: z.object({ objections: z.array(z.string()), directives: z.array(z.string()) }),
});

const RECENT_ANSWERS = 5;

/** What "it" and "those" in a question may refer to. */
function earlierAnswers({ questions }: CaseFile): string {
  const lines = questions.flatMap(({ text, answer }) => {
    if (!answer) return [];
    const said = answer.statements.map(({ claim }) => claim).join(" ");
    return oneLine(`Asked: ${clip(text, 300)} Answer: ${said} Rows: ${JSON.stringify(answer.table)}`);
  });
  return dataSection("Earlier questions and answers", "earlier", lines.slice(-RECENT_ANSWERS).reverse());
}

export function modelDirector(plan: ModelPlan, record: CaseRecord): Director {
  function perform<Answer>(
    task: Task,
    name: string,
    schema: z.ZodType<Answer>,
    job: string,
    extra = "",
  ): Promise<Answer> {
    const invocation = {
      record,
      task,
      name: `director.${name}`,
      role: "director",
      settings: plan("director", task.phase),
    };
    const question = { ...briefed(task.view, extra, section("Your task, as the Director", job)), schema };
    // A follow-up or a question comes after the cache has expired, and is usually the only call.
    const uncached = { prefix: [], prompt: promptOf(...question.prefix, question.prompt) };
    return askFor(
      invocation,
      job === FOLLOW_UP || job === QUESTION ? { ...question, ...uncached } : question,
    );
  }

  async function guides({ view }: Task): Promise<string> {
    return promptOf(await checkGuide(view, record), await actionGuide(view, record));
  }

  async function ask(task: Task): Promise<Questions> {
    const experts = task.view.roster.map(({ name }) => name);
    if (task.phase === "discovery") {
      const { question, ...rest } = await perform(task, "ask_all", schemas.questionForAll, ASK_ALL);
      return { ...rest, questions: experts.map((expert) => ({ expert, text: question })) };
    }
    const schema = schemas.questionsForEach.refine(
      ({ questions }) => questions.every(({ expert }) => experts.includes(expert)),
      `Each expert must be one of: ${experts.join(", ")}.`,
    );
    const { questions, ...rest } = await perform(task, "ask_each", schema, ASK_EACH);
    return { ...rest, questions: questions.map(({ expert, question }) => ({ expert, text: question })) };
  }

  return {
    ask,
    decide: (task) => perform(task, "decide", schemas.decision, DECIDE),

    async draft(task) {
      return perform(task, "draft", schemas.concluding(task.view).draft, DRAFT, await guides(task));
    },

    async followUp(task) {
      const earlier = earlierAnswers(task.view.file);
      const { journal, action, ...plan } = await perform(
        task,
        "follow_up",
        schemas.followUp,
        FOLLOW_UP,
        earlier,
      );
      const isQuestion =
        action === "question" || (action === "answer" && (plan.findingIds.length > 0 || plan.showRows));
      return { journal, action: isQuestion ? "question" : action, text: plan.text, plan };
    },

    planAnswer(task) {
      const { file } = task.view;
      const asked = section(
        `The question, at ${new Date().toISOString().slice(0, 16)}Z`,
        JSON.stringify(task.question),
      );
      const extra = promptOf(file.isHunt ? HUNT : "", earlierAnswers(file), asked);
      return perform(task, "question", schemas.answerPlan, QUESTION, extra);
    },

    async finalise(task, draft, challenge) {
      if (!finaliseInput.safeParse({ draft, challenge }).success) {
        throw new Error("The conclusion cannot be finalised without both the draft and the challenge.");
      }
      const { objections, directives } = challenge;
      const schema = schemas
        .concluding(task.view)
        .final.refine(
          ({ answers, anotherRound }) => anotherRound || answers.length >= directives.length,
          `Give one answer for each of the ${directives.length} directives.`,
        );
      const challenged = promptOf(
        await guides(task),
        draftSection("Your draft", draft),
        dataSection("The challenge", "challenge", [
          ...(objections.length > 0 ? objections.map((text) => `Objection: ${text}`) : ["No objections."]),
          ...directives.map((text, index) => `Directive ${index + 1}: ${text}`),
        ]),
      );
      return perform(task, "finalise", schema, FINALISE, challenged);
    },
  };
}
