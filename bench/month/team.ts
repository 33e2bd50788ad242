// A team that calls every alert of a noisy rule benign, with true findings and checks, and any other malicious.
import type { Check } from "../../src/domain/checks.js";
import type { ConclusionDraft } from "../../src/domain/conclusion.js";
import { isCredible } from "../../src/domain/findings.js";
import type { Opening, Team, View } from "../../src/domain/team.js";
import { ruleScore, sweepTeam } from "../../src/sweep/index.js";
import { alertMoment, locate } from "../../src/sweep/moves/locate.js";
import { openSources } from "../../src/sweep/moves/queries.js";
import { alertedFinding } from "../../src/sweep/moves/tell.js";
import { LAUNCHER, NOISY, UPLOAD, WATCHED } from "./world.js";

/** The real opening's first move, which finds the alerted record. */
export const shortOpening: Opening = async (task) => {
  const [sources, { alert }] = [openSources(task), task.view.file];
  const hits = await locate(sources, alert, await alertMoment(sources.logs, alert));
  return hits
    .slice(0, 1)
    .flatMap(alertedFinding)
    .map((found) => ({ ...found, ...ruleScore(found) }));
};

function check(text: string, expect: Check["expect"], term: string, toMinutes: number): Check {
  const where = [{ field: "host", equals: "{{host}}" }];
  const search = { source: null, terms: [term], exclude: [], where, fromMinutes: -1, toMinutes };
  return { text, expect, expert: "endpoint", ...search };
}

function conclusionOn({ file: { alert, findings } }: View): ConclusionDraft {
  const credible = findings.filter(isCredible);
  const wrongIf = [
    check("no job was launched on {{host}}", "some", LAUNCHER, 0),
    ...(WATCHED.includes(alert.title) ? [check("{{host}} uploaded anything", "none", UPLOAD, 60)] : []),
  ];
  return {
    ...(NOISY.includes(alert.title)
      ? { verdict: "benign", headline: "a scheduled job", wrongIf }
      : { verdict: "malicious", headline: "an intruder" }),
    summary: "The records show what ran.",
    facts: credible.slice(0, 2).map(({ id, claim }) => ({ text: claim, findingIds: [id] })),
    explainedBy: credible.map(({ id }) => id),
    otherConcerns: [],
    notSeen: [],
    nextSteps: [],
  };
}

const answer = <T>(said: T): Promise<T & { journal: []; replyOutcomes: [] }> =>
  Promise.resolve({ ...said, journal: [], replyOutcomes: [] });

export const scriptedTeam: Team = {
  ...sweepTeam,
  mode: "team",
  director: {
    ...sweepTeam.director,
    ask: () => answer({ questions: [{ expert: "endpoint", text: "What ran?" }] }),
    decide: () => answer({ phase: "conclude", leaning: "" }),
    draft: ({ view }) => answer({ conclusion: conclusionOn(view) }),
    finalise: (_task, conclusion) => answer({ conclusion, answers: [], anotherRound: false }),
  },
  critic: {
    review: ({ findings }) => {
      const scores = findings.map(({ id }) => ({ findingId: id, score: 0.9, reason: "The row says so." }));
      return answer({ scores, summary: "", missed: [], packets: [] });
    },
    timeline: async (task) => ({ ...(await sweepTeam.critic.timeline(task)), score: 0.9 }),
    challenge: () => answer({ objections: [], directives: [] }),
  },
};
