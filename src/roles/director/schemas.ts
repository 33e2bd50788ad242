import { z } from "zod";
import { RELATIONS } from "../../domain/checks.js";
import { VERDICTS } from "../../domain/verdict.js";
import { ENTRY_TYPES, PRIORITIES } from "../../domain/journal.js";
import type { View } from "../../domain/team.js";
import { choice } from "../model/structured.js";

const journal = z.array(
  z.object({
    type: choice(ENTRY_TYPES),
    priority: choice(PRIORITIES),
    text: z.string(),
    followUps: z.array(z.string()),
    citations: z.array(z.string()).describe("Finding ids, such as F2"),
  }),
);

const replyOutcomes = z
  .array(z.object({ reply: z.number().describe("2 for R2"), text: z.string() }))
  .describe(
    "For each reply listed, a sentence to its author: what is being done about it, or what came of it. Empty if none is",
  );

const question = z.string().trim().min(1);
const statement = z.object({ text: z.string(), findingIds: z.array(z.string()) });

const check = z.object({
  text: z.string().describe('Completes "The verdict is wrong if", in under 12 plain words'),
  expect: choice(["some", "none"]).describe("What the search finds if the verdict is right"),
  expert: z.string().trim().toLowerCase(),
  source: z.string().nullable().describe("One of that Expert's sources, or null for all of them"),
  terms: z.array(z.string()),
  exclude: z.array(z.string()),
  where: z.array(z.object({ field: z.string(), equals: z.string() })),
  compare: z.array(z.object({ field: z.string(), is: choice(RELATIONS), value: z.string() })).default([]),
  fromMinutes: z.number().describe("From the alerted record's logged time; negative is before it"),
  toMinutes: z.number(),
});

export const conclusion = z.object({
  verdict: choice(VERDICTS),
  headline: z.string().describe("Up to eight words that follow the verdict, such as: CI rotated its own key"),
  summary: z.string().describe("What happened and why that settles the verdict, in at most 50 words"),
  facts: z
    .array(statement)
    .describe(
      "The two to four facts that decide it, a sentence each. One with no credible finding is dropped",
    ),
  explainedBy: z
    .array(z.string())
    .describe("For benign, the findings that explain the activity. Otherwise empty"),
  otherConcerns: z
    .array(statement)
    .describe("Usually empty. Only what is apart from the alerted activity and needs action"),
  notSeen: z
    .array(z.string())
    .describe(
      "At most two short things that the data could not show. First, the one most likely to overturn the verdict",
    ),
  nextSteps: z
    .array(z.string())
    .describe(
      "Only what people must do, most urgent first, each in under 15 words. For a misfiring rule, how to tune it",
    ),
  wrongIf: z.array(check).default([]).describe("For benign, up to three checks. Otherwise empty"),
});

export const decision = z.object({
  journal,
  leaning: z.string().describe("Your present view in a few words, for the status card"),
  phase: choice(["discovery", "trace", "conclude"]),
  escalateNow: z.string().nullable().default(null).describe("A finding's id, or null"),
});

export const questionForAll = z.object({
  journal,
  question,
  unneeded: z
    .array(z.string().trim().toLowerCase())
    .default([])
    .describe("Experts whose data is unlikely to change the verdict or the response"),
  replyOutcomes,
});

export const questionsForEach = z.object({
  journal,
  questions: z.array(z.object({ expert: z.string().trim().toLowerCase(), question })).min(1),
  replyOutcomes,
});

const draft = z.object({ journal, conclusion, replyOutcomes: replyOutcomes.default([]) });

const final = z.object({
  journal,
  answers: z.array(z.string()).describe("One short answer for each directive, in order"),
  anotherRound: z.boolean(),
  conclusion,
  replyOutcomes,
});

const askEmployee = z
  .boolean()
  .default(false)
  .describe(
    "Propose messaging the account's owner, if only they can say it was them. An intruder may read it",
  );

const actions = z
  .array(
    z.object({ name: z.string(), values: z.array(z.object({ parameter: z.string(), value: z.string() })) }),
  )
  .default([])
  .describe(
    "Usually empty. Up to three of the listed actions, each with one listed value for each parameter",
  );

/** A field is there only where it can be used, so that no other case pays for it. */
export function concluding(view: View): { draft: typeof draft; final: typeof final } {
  let own: typeof conclusion = conclusion;
  if (view.askEmployee) own = own.extend({ askEmployee });
  if (view.actions?.length) own = own.extend({ actions });
  if (own === conclusion) return { draft, final };
  return { draft: draft.extend({ conclusion: own }), final: final.extend({ conclusion: own }) };
}

export const answerPlan = z.object({
  experts: z
    .array(z.string().trim().toLowerCase())
    .default([])
    .describe("Whose data a question needs, if any"),
  text: z.string().describe("The answer or, with Experts, the question in full"),
  findingIds: z.array(z.string()).default([]),
  showRows: z.boolean().default(false),
});

export const followUp = z.object({
  journal,
  action: choice(["question", "answer", "reopen", "vouch", "ignore"]),
  ...answerPlan.shape,
  text: z.string().describe("The answer, the question in full, or what you will look into. Empty for ignore"),
});
