import { sql } from "kysely";
import type { Db } from "./tables.js";
import { inMilliseconds } from "./values.js";

export interface WebhookItem {
  id: number;
  key: string;
  payload: object;
  attempts: number;
}

export interface WebhookStore {
  due(caseId: number): Promise<WebhookItem[]>;
  sent(item: WebhookItem): Promise<void>;
  postpone(item: WebhookItem, reason: string, delayMs: number): Promise<void>;
}

export function createWebhooks(db: Db): WebhookStore {
  return {
    due: (caseId) =>
      db
        .selectFrom("webhooks")
        .select(["id", "idempotency_key as key", "payload", "attempts"])
        .where("case_id", "=", caseId)
        .where("state", "=", "pending")
        .where("not_before", "<=", sql<Date>`now()`)
        .orderBy("id")
        .execute(),

    async sent({ id, attempts }) {
      const landed = { state: "sent", attempts: attempts + 1, error: null } as const;
      await db.updateTable("webhooks").set(landed).where("id", "=", id).execute();
    },

    async postpone({ id, attempts }, error, delayMs) {
      const wait = { error, attempts: attempts + 1, not_before: inMilliseconds(delayMs) };
      await db.updateTable("webhooks").set(wait).where("id", "=", id).execute();
    },
  };
}
