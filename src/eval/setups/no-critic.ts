import { HIGHLY_PLAUSIBLE } from "../../domain/findings.js";
import type { Team } from "../../domain/team.js";

/**
 * The team without the Critic's Review and challenge. The citation check, the Timeline and the gate stay, so
 * every verified finding gets the lowest score with which it can open the gate.
 */
export function withoutCritic(team: Team): Team {
  return {
    ...team,
    critic: {
      ...team.critic,
      review: async ({ findings }) => ({
        summary: "The findings passed the citation check, or were dropped.",
        scores: findings
          .filter(({ verified }) => verified)
          .map(({ id }) => ({ findingId: id, score: HIGHLY_PLAUSIBLE, reason: "Its quotes are real." })),
        missed: [],
        packets: [],
      }),
      challenge: async () => ({ objections: [], directives: [] }),
    },
    director: {
      ...team.director,
      finalise: async (_task, conclusion) => ({
        conclusion,
        anotherRound: false,
        answers: [],
        replyOutcomes: [],
        journal: [],
      }),
    },
  };
}
