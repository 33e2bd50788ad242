// Stores the difference between two states of a case, and the posts and calls that follow, in one statement.
import { sql, type RawBuilder } from "kysely";
import { isRunning, type CaseFile } from "../domain/case.js";
import type { CaseEdit } from "../domain/change.js";
import type { CallKind } from "../domain/outbound.js";
import { changedCalls } from "../report/changed-calls.js";
import { changesIncident } from "../report/incident.js";
import { alertColumns } from "./alerts.js";
import { enqueue } from "./enqueue.js";
import { soonFor } from "./incidents.js";
import { isHeld } from "./leases.js";
import { queueCalls } from "./outbound.js";
import type { Db, Tables } from "./tables.js";
import { insertRows, json } from "./values.js";

export interface Saved {
  file: CaseFile;
  hasPosts: boolean;
  /** The kinds of call that it has made due. */
  calls: CallKind[];
}

/** Null, with nothing stored, if somebody else has changed the case since `before`, or `lease` is lost. */
export async function save(db: Db, before: CaseFile, edit: CaseEdit, lease?: string): Promise<Saved | null> {
  if (edit.file === before && edit.posts.length === 0) return { file: before, hasPosts: false, calls: [] };
  const { file, parts: posts } = await enqueue(db, before, edit);
  const calls = queueCalls(before, file, [...changedCalls(before, file, edit.posts), ...edit.calls]);
  const { state, mode, phase, version, turn, leaning, verdict, revision, knownFacts, accounts, employee } =
    file;
  const own = db
    .updateTable("cases")
    .set({ state, mode, phase, version, turn, leaning, verdict, revision, progress: json(file.progress) })
    .set({ needs_person: file.needsPerson, end_reason: file.endReason, updated_at: file.updatedAt })
    .set({ owner: file.owner && json(file.owner), folded: file.folded })
    .set({ people: json({ knownFacts, accounts, employee }), answer_due: employee?.dueAt ?? null })
    .$if(file.links !== before.links, (update) => update.set({ links: json(file.links) }))
    .$if(file.actions !== before.actions, (update) => update.set({ actions: json(file.actions) }))
    .set({ incident_id: file.incidentId })
    .$if(changesIncident(before, file), (update) => update.set({ incident_due: soonFor(file.incidentId) }))
    .$if(file.alert !== before.alert, (update) => update.set(alertColumns(file.alert)))
    .$if(file.progress.waitUntil !== before.progress.waitUntil, (update) =>
      update.set({ wait_until: file.progress.waitUntil ?? null }),
    )
    // The terminal that ran a case has gone by the time that it is reopened.
    .$if(isRunning(state) && !isRunning(before.state) && !file.thread, (update) =>
      update.set({ from_api: true }),
    )
    .where("id", "=", file.id)
    .where("revision", "=", before.revision)
    .where(lease === undefined ? sql<boolean>`true` : isHeld(lease))
    .returning("id");
  const parts = [...changedRows(before, file), ...posts].map(
    (part, index) => sql`, ${sql.raw(`part${index}`)} as (${part})`,
  );
  const { rows } = await sql<Pick<Saved, "calls">>`
    with saved as (${own}), calls as (${calls}) ${sql.join(parts, sql``)}
    select array(select distinct kind from calls where is_due) as calls from saved`.execute(db);
  return rows[0] ? { file, hasPosts: posts.length > 0, ...rows[0] } : null;
}

function changedRows(before: CaseFile, after: CaseFile): RawBuilder<unknown>[] {
  const changed = <Item>(list: (file: CaseFile) => Item[]): Item[] => {
    const old = new Set(list(before));
    return list(after).filter((item) => !old.has(item));
  };
  /** With `key`, a row that is there already is brought up to date. */
  const into = (table: keyof Tables, rows: object[], ...key: string[]): RawBuilder<unknown>[] => {
    const [first] = rows;
    if (!first) return [];
    const updates = Object.keys(first).map((column) => `${column} = excluded.${column}`);
    const merge =
      key.length > 0 ? `on conflict (case_id, ${key.join()}) do update set ${updates.join()}` : "";
    return [sql`${insertRows(table, rows)} ${sql.raw(merge)}`];
  };

  const journal = changed((file) => file.journal).map(({ followUps, ...entry }) => ({
    ...entry,
    follow_ups: followUps,
  }));
  const rounds = changed((file) => file.rounds);
  const timelines = rounds.flatMap(({ number, timeline }) =>
    timeline ? [{ ...timeline, clocks: timeline.clocks ?? null, round: number }] : [],
  );
  const events = timelines.flatMap(({ round, events }) =>
    events.map(({ findingIds, isAlert, loggedAt = null, ...event }, position) => ({
      ...event,
      round,
      position,
      finding_ids: findingIds,
      is_alert: isAlert,
      logged_at: loggedAt,
    })),
  );
  const findings = changed((file) => file.findings).map(({ id, ...finding }) => ({
    ...finding,
    number: Number(id.slice(1)),
  }));
  const conclusions = changed((file) => file.conclusions).map((body) => {
    return { version: body.version, verdict: body.verdict, escalate: body.escalate, at: body.at, body };
  });
  const questions = changed((file) => file.questions).map((body) => {
    return { number: body.number, answered: body.answer !== null, body };
  });
  const approvals = after.approvals
    .slice(before.approvals.length)
    .map(({ version, decision, by, emoji, inAdvance = null, at }) => {
      return { version, decision, person: by, emoji, in_advance: inAdvance, at };
    });
  const checkRuns = changed((file) => file.checkRuns).map((body) => {
    return { version: body.version, occasion: body.occasion, outcome: body.outcome, at: body.at, body };
  });
  const rechecks = changed((file) => file.rechecks).map(({ version, dueAt, state }) => ({
    version,
    due_at: dueAt,
    done: state === "done",
  }));
  const summaries = changed((file) => (file.summary ? [file.summary] : [])).map((body) => ({
    number: body.number,
    body,
  }));
  return [
    ...into("summaries", summaries),
    ...into("journal_entries", journal),
    ...into(
      "rounds",
      rounds.map(({ timeline: _timeline, ...round }) => round),
      "number",
    ),
    ...into(
      "timelines",
      timelines.map(({ events: _events, ...timeline }) => timeline),
    ),
    ...into("timeline_events", events),
    ...into("findings", findings, "number"),
    ...into("conclusions", conclusions),
    ...into(
      "replies",
      changed((file) => file.replies),
      "number",
    ),
    ...into("questions", questions, "number"),
    ...into("approvals", approvals),
    ...into("check_runs", checkRuns),
    ...into("rechecks", rechecks, "version", "due_at"),
  ];
}
