// Stores ready-made cases, for tests that need a history and not an investigation.
import { standingApproval, type CaseFile } from "../../src/domain/case.js";
import type { Evidence } from "../../src/domain/evidence.js";
import type { Database } from "../../src/store/database.js";
import { createStore } from "../../src/store/index.js";

const REQUEST = { system: "", messages: [], tools: [], output: null, maxOutputTokens: 1, effort: null };
const USAGE = { inputTokens: 0, cacheReadTokens: 0, cacheWriteTokens: 0, outputTokens: 0 };
const REPLY = { outcome: "ok" as const, text: "{}", toolCalls: [], replay: null, usage: USAGE };

interface Extras {
  evidence?: Evidence[];
}

/** It has no thread, so no worker takes it up. Gives its id. */
export async function storeCase({ db }: Database, file: CaseFile, { evidence = [] }: Extras = {}) {
  const store = createStore(db);
  const { alert, mode, state, phase, version, verdict, needsPerson, endReason } = file;
  const id = (await store.writer.open({ alert, mode, thread: null, startedBy: null }, async (change) => {
    await change.update({ state, phase, version, verdict, needsPerson, endReason });
    await change.addJournal(
      file.journal.map(({ type, priority, text, followUps, citations }) => ({
        type,
        priority,
        text,
        followUps,
        citations,
      })),
    );
    for (const round of file.rounds) await change.saveRound(round);
    await change.addFindings(file.findings.map(({ id: _id, ...finding }) => finding));
    for (const conclusion of file.conclusions) await change.addConclusion(conclusion);
    for (const reply of file.replies) await change.saveReply(reply);
    for (const approval of file.approvals) {
      const { at: _at, withdrawnAt: _withdrawnAt, ...given } = approval;
      await change.addApproval(given);
      if (approval.decision === "approved" && approval !== standingApproval(file))
        await change.withdrawApproval();
    }
    for (let n = 0; n < file.repeats; n++)
      await change.addRepeat({ channel: "C1", ts: `${change.caseId}.${n}` });
  }))!;
  await db.updateTable("cases").set({ created_at: file.createdAt }).where("id", "=", id).execute();

  const record = await store.claim(id);
  for (const { id: step, at: _at, rowCount: _rowCount, ...call } of evidence)
    await record.toolCall(step, async () => ({ ...call, durationMs: 12 }));
  for (const [index, call] of file.modelCalls.entries())
    await record.modelCall(`call-${index}`, async () => ({ ...call, request: REQUEST, reply: REPLY }));
  return id;
}
