import { sql } from "kysely";
import type { CaseFinder, CaseRecord, CaseWriter } from "../domain/store.js";
import { createCaseFinder } from "./case-reader.js";
import { claimCase } from "./case-record.js";
import { createCaseWriter } from "./case-writer.js";
import { createInbox, type InboxStore } from "./inbox.js";
import { createOutbox, type OutboxStore } from "./outbox.js";
import { removeOlderThan } from "./retention.js";
import type { Db } from "./tables.js";
import { createWebhooks, type WebhookStore } from "./webhooks.js";
import { dueWork, type Nudge, type Work } from "./work.js";

export interface Store {
  cases: CaseFinder;
  writer: CaseWriter;
  inbox: InboxStore;
  outbox: OutboxStore;
  webhooks: WebhookStore;
  claim(caseId: number): Promise<CaseRecord>;
  dueWork(): Promise<Work[]>;
  /** Gives how many tool results, prompts and events it removed. */
  removeOlderThan(time: Date): Promise<number>;
  ping(): Promise<void>;
}

/** A process that runs no jobs passes no `nudge`; workers find what it leaves for them in `dueWork`. */
export function createStore(db: Db, nudge: Nudge = () => undefined): Store {
  return {
    cases: createCaseFinder(db),
    writer: createCaseWriter(db, nudge),
    inbox: createInbox(db, nudge),
    outbox: createOutbox(db),
    webhooks: createWebhooks(db),
    claim: (caseId) => claimCase(db, nudge, caseId),
    dueWork: () => dueWork(db),
    removeOlderThan: (time) => removeOlderThan(db, time),
    async ping() {
      await sql`select 1`.execute(db);
    },
  };
}
