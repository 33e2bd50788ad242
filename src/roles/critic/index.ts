import { citedIds, type Finding, HIGHLY_PLAUSIBLE } from "../../domain/findings.js";
import type { CaseRecord } from "../../domain/store.js";
import type { Critic, Task } from "../../domain/team.js";
import type { Invocation } from "../model/invoke.js";
import { markPartial } from "../model/partial.js";
import type { ModelPlan } from "../model/plan.js";
import { askFor } from "../model/structured.js";
import { researchThenAnswer } from "../model/tool-loop.js";
import { briefed } from "../prompt/brief.js";
import {
  alertSection,
  draftSection,
  findingsSection,
  journalSection,
  reviewSection,
  timelineSection,
} from "../prompt/channels.js";
import { promptOf, section } from "../prompt/layout.js";
import { CHALLENGE, REVIEW, TIMELINE } from "./prompts.js";
import { reviewPrompt } from "./review-prompt.js";
import * as schemas from "./schemas.js";

const MOST_DIRECTIVES = 8;

export function modelCritic(plan: ModelPlan, record: CaseRecord): Critic {
  function invocation(task: Task, name: string): Invocation {
    return { record, task, name: `critic.${name}`, role: "critic", settings: plan("critic", task.phase) };
  }

  return {
    async review(task) {
      if (task.findings.length === 0)
        return { summary: "There were no findings to review.", scores: [], missed: [], packets: [] };
      const prompt = reviewPrompt(task, await record.evidence(citedIds(task.findings)));
      const { answer, partial } = await researchThenAnswer(invocation(task, "review"), task.tools, {
        system: REVIEW,
        prompt,
        schema: schemas.review,
        rarelyCalls: true,
      });
      return { ...answer, missed: markPartial(answer.missed, partial) };
    },

    timeline(task) {
      const { file } = task.view;
      const first = file.findings.find(({ opening }) => opening);
      // The Review leaves a low score on what the opening found and has no bearing.
      const hasBearing = (finding: Finding): boolean =>
        !finding.opening || finding === first || (finding.score ?? 0) >= HIGHLY_PLAUSIBLE;
      const latest = file.findings.filter(
        (finding) => finding.round === file.rounds.length && hasBearing(finding),
      );
      const prompt = promptOf(
        alertSection(file),
        journalSection(file),
        timelineSection("Previous Timeline", file),
        reviewSection(file),
        findingsSection("The round's credible findings", latest),
      );
      return askFor(invocation(task, "timeline"), { system: TIMELINE, prompt, schema: schemas.timeline });
    },

    async challenge(task, draft) {
      const job = [
        draftSection("The Director's draft", draft),
        section("Your task, as the Critic", CHALLENGE),
      ];
      const question = { ...briefed(task.view, ...job), schema: schemas.challenge };
      const { objections, directives } = await askFor(invocation(task, "challenge"), question);
      return {
        objections,
        directives: directives.filter((text) => text.trim() !== "").slice(0, MOST_DIRECTIVES),
      };
    },
  };
}
