import { sql } from "kysely";
import { isAtRest, type CaseFile } from "../domain/case.js";
import type { FactWriter } from "../domain/people.js";
import type { CaseFinder, CaseRecord, CaseWriter } from "../domain/store.js";
import { readCase } from "./case-file.js";
import { createCaseFinder } from "./case-reader.js";
import { claimCase } from "./case-record.js";
import { createCaseWriter, type Committed } from "./case-writer.js";
import { createFactWriter } from "./facts.js";
import { createHomes, type HomeStore } from "./homes.js";
import { createInbox, type InboxStore } from "./inbox.js";
import { createIncidentStore, type IncidentStore } from "./incidents.js";
import { seizeCase } from "./leases.js";
import { createOutbound, type OutboundStore } from "./outbound.js";
import { createOutbox, type OutboxStore } from "./outbox.js";
import { removeOlderThan } from "./retention.js";
import type { Db } from "./tables.js";
import { dueWork, type Nudge, type Work } from "./work.js";

const MOST_REMEMBERED = 200;

export interface Store {
  cases: CaseFinder;
  writer: CaseWriter;
  facts: FactWriter;
  incidents: IncidentStore;
  inbox: InboxStore;
  outbox: OutboxStore;
  outbound: OutboundStore;
  homes: HomeStore;
  /** Loads a case to work on it. With no lease from the scheduler, it takes the case from whoever has it. */
  claim(caseId: number, lease?: string): Promise<CaseRecord>;
  /** The case at this revision or a later one. One that this process has just changed is not read again. */
  caseAt(caseId: number, revision: number): Promise<CaseFile | undefined>;
  dueWork(): Promise<Work[]>;
  /** Gives how many tool results, prompts and events it removed. */
  removeOlderThan(time: Date): Promise<number>;
  ping(): Promise<void>;
}

/** A process that runs no jobs passes no `nudge`. */
export function createStore(db: Db, nudge: Nudge = () => undefined): Store {
  const latest = new Map<number, CaseFile>();

  function onCommit({ file, hasPosts, calls, others = [] }: Committed): void {
    others.forEach(onCommit);
    const key = String(file.id);
    latest.delete(file.id);
    latest.set(file.id, file);
    const [oldest = 0] = latest.keys();
    if (latest.size > MOST_REMEMBERED) latest.delete(oldest);
    if (hasPosts && file.thread) nudge({ queue: "deliver", key: file.thread.channel });
    for (const queue of calls) nudge({ queue, key: "" });
    if (!isAtRest(file)) nudge({ queue: "investigate", key });
  }

  return {
    cases: createCaseFinder(db),
    writer: createCaseWriter(db, onCommit),
    facts: createFactWriter(db),
    incidents: createIncidentStore(db),
    inbox: createInbox(db, nudge, onCommit),
    outbox: createOutbox(db),
    outbound: createOutbound(db),
    homes: createHomes(db, (key) => nudge({ queue: "home", key })),
    claim: async (caseId, lease) => claimCase(db, onCommit, caseId, lease ?? (await seizeCase(db, caseId))),
    async caseAt(caseId, revision) {
      const known = latest.get(caseId);
      return known && known.revision >= revision ? known : readCase(db, caseId);
    },
    dueWork: () => dueWork(db),
    removeOlderThan: (time) => removeOlderThan(db, time),
    async ping() {
      await sql`select 1`.execute(db);
    },
  };
}
