// When the models cannot or may not go on, the sweep finishes the case.
import { journalNote } from "../domain/journal.js";
import type { CaseChange } from "../domain/store.js";
import type { Run } from "./run.js";

/** Gives the sentence that it wrote in the Journal. */
async function switchToSweep(change: CaseChange, why: string): Promise<string> {
  const text = `${why} The sweep takes over, with no model.`;
  await change.update({ mode: "sweep", leaning: null });
  await change.addJournal([journalNote("action", "high", text)]);
  await change.post({ kind: "status" });
  return text;
}

export async function handOverToSweep(change: CaseChange, why: string): Promise<void> {
  await change.post({ kind: "notice", text: await switchToSweep(change, why) });
}

function startOfDay(): Date {
  return new Date(new Date().toISOString().slice(0, 10));
}

export async function isOverDailyCap({ investigator, record }: Run): Promise<boolean> {
  return investigator.modelTeam !== null && (await record.spentSince(startOfDay())) >= investigator.dailyUsd;
}

/** Checked before each round and each conclusion. The channel is told once a day, not each thread. */
export async function keepToDailyCap(run: Run): Promise<void> {
  if (!(await isOverDailyCap(run))) return;
  const why = `Today's model budget of $${run.investigator.dailyUsd} is spent.`;

  await run.record.change(async (change) => {
    const { mode, thread } = await change.read();
    if (mode === "sweep") return;
    await switchToSweep(change, why);

    if (thread && (await change.claimPing([`daily cap in ${thread.channel}`], startOfDay()))) {
      const text = `${why} Until midnight UTC, the sweep investigates alerts by fixed rules, with no model.`;
      await change.post({ kind: "announcement", text });
    }
  });
}
