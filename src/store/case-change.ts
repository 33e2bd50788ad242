import { sql, type Selectable } from "kysely";
import type { CaseChange } from "../domain/store.js";
import { requireCase } from "./case-file.js";
import { addCheckRuns, endRechecks, scheduleRechecks } from "./checks.js";
import { enqueue } from "./outbox.js";
import { addPrecedent, revokePrecedents, withdrawPrecedent } from "./precedents.js";
import { addFindings, saveRound, scoreFinding } from "./rounds.js";
import type { Db, Tables } from "./tables.js";
import { json, nullableJson } from "./values.js";
import { URGENCY, type QueueName, type Work } from "./work.js";

export const CASE_HANDLE = ["id", "channel", "severity"] as const;
type CaseHandle = Pick<Selectable<Tables["cases"]>, (typeof CASE_HANDLE)[number]>;

/** `trx` has locked the case. Work that the change makes is noted in `wanted`, by queue. */
export function caseChange(
  trx: Db,
  { id: caseId, channel, severity }: CaseHandle,
  wanted: Map<QueueName, Work>,
): CaseChange {
  const want = (work: Work): void => void wanted.set(work.queue, work);
  const thisCase = trx.updateTable("cases").where("id", "=", caseId);
  return {
    caseId,
    read: () => requireCase(trx, caseId),
    saveRound: (round) => saveRound(trx, caseId, round),
    addFindings: (findings) => addFindings(trx, caseId, findings),
    scoreFinding: (id, score, reason) => scoreFinding(trx, caseId, id, { score, reason }),
    addCheckRuns: (runs) => addCheckRuns(trx, caseId, runs),
    scheduleRechecks: (version, delaysMs) => scheduleRechecks(trx, caseId, version, delaysMs),
    endRechecks: (until) => endRechecks(trx, caseId, until),
    addPrecedent: (precedent) => addPrecedent(trx, caseId, precedent),
    revokePrecedents: () => revokePrecedents(trx, caseId),
    wake: () => want({ queue: "investigate", key: String(caseId), priority: URGENCY[severity] }),

    async amendAlert({ text, cut }) {
      await thisCase.set({ alert: text, alert_cut: cut, updated_at: sql`now()` }).execute();
    },

    async usePrecedent(id) {
      await trx.insertInto("precedent_uses").values({ case_id: caseId, precedent_id: id }).execute();
    },

    async addRepeat(message) {
      await trx
        .insertInto("repeats")
        .values({ ...message, case_id: caseId })
        .execute();
    },

    async update({ needsPerson, endReason, ...rest }) {
      const renamed = { needs_person: needsPerson, end_reason: endReason };
      await thisCase.set({ ...rest, ...renamed, updated_at: sql`now()` }).execute();
    },

    async revokeLease() {
      await thisCase.set({ lease: sql`lease + 1` }).execute();
    },

    async addJournal(notes, author) {
      if (notes.length === 0) return;
      // The round under way or being planned; while concluding, the last one.
      const round = sql<number>`(select coalesce(max(round), 0) from timelines where case_id = ${caseId})
        + (select (phase <> 'conclude')::integer from cases where id = ${caseId})`;
      const rows = notes.map(({ followUps, citations, ...note }) => ({
        ...note,
        case_id: caseId,
        follow_ups: json(followUps),
        citations: json(citations),
        author: nullableJson(author),
        phase: trx.selectFrom("cases").select("phase").where("id", "=", caseId),
        round,
      }));
      await trx.insertInto("journal_entries").values(rows).execute();
    },

    async addConclusion(conclusion) {
      const { version, verdict, escalate, at } = conclusion;
      const row = { case_id: caseId, version, verdict, escalate, at, body: json(conclusion) };
      await trx.insertInto("conclusions").values(row).execute();
    },

    async saveReply(reply) {
      const progress = { read: reply.read, outcome: nullableJson(reply.outcome) };
      await trx
        .insertInto("replies")
        .values({ ...reply, ...progress, case_id: caseId, author: json(reply.author) })
        .onConflict((conflict) => conflict.columns(["case_id", "number"]).doUpdateSet(progress))
        .execute();
    },

    async addApproval({ by, ...approval }) {
      const row = { ...approval, case_id: caseId, person: json(by) };
      await trx.insertInto("approvals").values(row).execute();
    },

    async withdrawApproval() {
      const standing = trx
        .updateTable("approvals")
        .where("case_id", "=", caseId)
        .where("withdrawn_at", "is", null);
      await standing
        .where("decision", "=", "approved")
        .set({ withdrawn_at: sql`clock_timestamp()` })
        .execute();
      const waiting = trx
        .updateTable("webhooks")
        .where("case_id", "=", caseId)
        .where("state", "=", "pending")
        .where(sql<boolean>`payload ->> 'type' = 'case.approved'`);
      await waiting.set({ state: "withdrawn" }).execute();
      await withdrawPrecedent(trx, caseId);
    },

    async queueWebhook(key, payload) {
      const row = { case_id: caseId, idempotency_key: key, payload: json(payload) };
      await trx.insertInto("webhooks").values(row).execute();
      want({ queue: "webhook", key: String(caseId) });
    },

    async claimPing(entities, since) {
      // Sorted, so that two cases with the same entities lock them in the same order.
      const rows = [...new Set(entities)].sort().map((entity) => ({ entity, at: new Date() }));
      const claimed = await trx
        .insertInto("pings")
        .values(rows)
        .onConflict((conflict) =>
          conflict.column("entity").doUpdateSet({ at: new Date() }).where("pings.at", "<", since),
        )
        .returning("entity")
        .execute();
      return claimed.length > 0;
    },

    async post(...posts) {
      if (channel === null || posts.length === 0) return;
      await enqueue(trx, { caseId, channel }, posts);
      want({ queue: "deliver", key: channel });
    },
  };
}
