import { reopen } from "../cases/reopen.js";
import { unreadReplies, type CaseFile } from "../domain/case.js";
import { ModelFailure } from "../domain/errors.js";
import type { CaseChange } from "../domain/store.js";
import type { FollowUp, View } from "../domain/team.js";
import { clip } from "../domain/text.js";
import { direct, repliesSeenBy } from "./director-tasks.js";
import { isOverDailyCap } from "./hand-over.js";
import { configuredMode, type Run } from "./run.js";
import { withoutInventions } from "./support.js";

/** After the conclusion the Director answers new replies, reopens the case, or lets a "thanks" be. */
export async function followUp(run: Run): Promise<void> {
  while (hasRepliesToAnswer(await run.record.read())) {
    const stored = await run.view();
    // A model that was down when the case was concluded may be back.
    const mode = (await isOverDailyCap(run)) ? "sweep" : configuredMode(run.investigator);
    const view = { ...stored, file: { ...stored.file, mode } };
    const seen = await repliesSeenBy(run, view, "follow-up");
    const answer = await askDirector(run, view);
    await run.record.change((change) => act(run, change, answer, seen));
  }
}

function hasRepliesToAnswer(file: CaseFile): boolean {
  return (file.state === "awaiting_approval" || file.state === "approved") && unreadReplies(file).length > 0;
}

async function askDirector(run: Run, view: View): Promise<FollowUp> {
  const ask = (on: View): Promise<FollowUp> =>
    direct(run, on, "follow-up", (director, task) => director.followUp(task));
  try {
    return await ask(view);
  } catch (error) {
    if (!(error instanceof ModelFailure)) throw error;
    const swept = await ask({ ...view, file: { ...view.file, mode: "sweep" } });
    return { ...swept, text: `${error.message} ${swept.text}` };
  }
}

async function act(run: Run, change: CaseChange, answer: FollowUp, seen: number): Promise<void> {
  const file = await change.read();
  if (!hasRepliesToAnswer(file)) return;
  await change.update({ turn: file.turn + 1 });

  let text = answer.action === "ignore" ? "" : clip(withoutInventions(answer.text, file), 2000);
  if (answer.action === "reopen") {
    const refusal = await reopen(change, { why: text, maxReopens: run.investigator.maxReopens });
    // The replies stay unread, for the next round to take up.
    if (refusal === null) return;
    text = refusal;
  }

  const outcome = { text: text || "No answer was needed.", round: null, version: null };
  for (const reply of file.replies.slice(0, seen)) {
    if (!reply.read) await change.saveReply({ ...reply, read: true, outcome });
  }
  if (text !== "") await change.post({ kind: "notice", text });
}
