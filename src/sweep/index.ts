import type { Team } from "../domain/team.js";
import { critic } from "./critic.js";
import { director } from "./director.js";
import { lookUp } from "./look-up.js";
import { answer } from "./opening.js";

export { opening } from "./opening.js";
export { prevalence } from "./prevalence.js";
export { ruleScore } from "./topics.js";

/** The team with no model. Its roles follow fixed rules, and know only what their task's view holds. */
export const sweepTeam: Team = { mode: "sweep", director, expert: { answer }, lookUp, critic };
