import type { CaseRecord } from "../domain/store.js";
import type { Team } from "../domain/team.js";
import { modelCritic } from "./critic/index.js";
import { modelDirector } from "./director/index.js";
import { modelExpert } from "./expert/index.js";
import { modelLookUp } from "./expert/look-up.js";
import type { ModelPlan } from "./model/plan.js";

/** Each task is its own invocation: nothing passes between two but what is stored in the case. */
export function modelTeam(plan: ModelPlan, record: CaseRecord): Team {
  return {
    mode: "team",
    director: modelDirector(plan, record),
    expert: modelExpert(plan, record),
    lookUp: modelLookUp(plan, record),
    critic: modelCritic(plan, record),
  };
}
