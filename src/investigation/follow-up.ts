// The steps for replies that come after the conclusion.
import { reopen } from "../cases/reopen.js";
import { settleReplies, tellBudgetIsSpent } from "../cases/steering.js";
import { takeAsTestimony } from "../cases/testimony.js";
import { responsePost } from "../domain/burst.js";
import { hasRepliesToAnswer, unreadReplies } from "../domain/case.js";
import { NO_ANSWER_NEEDED, SET_ASIDE } from "../domain/case.js";
import type { CaseChange } from "../domain/change.js";
import { orIfModelFails } from "../domain/errors.js";
import type { AnswerPlan } from "../domain/questions.js";
import type { Changes } from "../domain/store.js";
import { clip } from "../domain/text.js";
import { direct } from "./director-tasks.js";
import { dailyCapText, startOfDay } from "./hand-over.js";
import type { Situation } from "./next-step.js";
import { withFile, type Run } from "./run.js";
import { withoutInventions } from "./support.js";

/** After the conclusion the Director takes new replies as a question, responds, reopens, or lets them be. */
export async function followUp(run: Run, view: Situation): Promise<Changes> {
  // A model that was down when the case was concluded may be back.
  const asked = withFile(view, { mode: view.models === "ready" ? "team" : "sweep" });
  const { action, text, plan, writeJournal } = await orIfModelFails(
    direct(run, asked, "follow-up", (director, task) => director.followUp(task)),
    async (failure) => {
      const swept = withFile(view, { mode: "sweep" });
      const byRule = await direct(run, swept, "follow-up", (director, task) => director.followUp(task));
      return { ...byRule, text: `${failure} ${byRule.text}` };
    },
  );
  return {
    async locked(change) {
      if (!hasRepliesToAnswer(change.file)) return;
      if (view.models === "spent") await tellOfDailyCap(change, run.investigator.dailyUsd);
      writeJournal(change);
      change.nextTurn();
      if (action === "question") return takeAsQuestion(change, plan ?? null);
      const why = action === "ignore" ? "" : clip(withoutInventions(text, change.file), 2000);
      const { maxReopens } = run.investigator;
      let said: string | null = why;
      if (action === "reopen") said = await reopen(change, { why, maxReopens });
      if (action === "vouch") said = await takeAsTestimony(change, maxReopens);
      // A reopened case leaves the replies unread, for its next round to take up.
      if (said === null) return;
      settleReplies(change, said || NO_ANSWER_NEEDED);
      if (said !== "") change.post(responsePost(change.file, said));
    },
  };
}

/** The replies are read, so nothing waits for the answer. */
function takeAsQuestion(change: CaseChange, plan: AnswerPlan | null): void {
  const asked = unreadReplies(change.file).filter(({ kind }) => kind !== "deletion");
  settleReplies(change, "Answered as a question.");
  const author = asked.at(-1)?.author;
  if (!author) return;

  // This task's calls: the last, and those that failed on the way to it.
  const calls = change.file.modelCalls.filter(({ task }) => task === "director.follow_up");
  const own = calls.slice(calls.slice(0, -1).findLastIndex(({ outcome }) => outcome === "ok") + 1);
  const callsUsed = own.filter(({ outcome }) => outcome !== "unavailable").length;
  change.addQuestion({ author, text: asked.map(({ text }) => text).join("\n"), plan, callsUsed });
}

/** Once a day in each thread. */
async function tellOfDailyCap(change: CaseChange, dailyUsd: number): Promise<void> {
  if (!(await change.claimKeys([`daily cap in case ${change.file.id}`], startOfDay()))) return;
  const text = `${dailyCapText(dailyUsd)} Until midnight UTC, the sweep answers replies, with no model.`;
  change.post({ kind: "notice", text });
}

/** These came in while there was budget, and the calls under way then used it up. */
export async function setRepliesAside(change: CaseChange): Promise<void> {
  if (!hasRepliesToAnswer(change.file)) return;
  settleReplies(change, SET_ASIDE.text);
  await tellBudgetIsSpent(change);
}
