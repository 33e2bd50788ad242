import type { Generated, Kysely } from "kysely";
import type { Check, Precedent } from "../domain/checks.js";
import type { Inbound } from "../domain/inbound.js";
import type { Person } from "../domain/journal.js";
import type { CallKind } from "../domain/outbound.js";
import type { Post } from "../domain/outbox.js";
import type { CaseTables } from "./case-tables.js";
import type { DefaultTime, Json, NullableJson, Time } from "./columns.js";

export interface Tables extends CaseTables {
  settings: { name: string; value: string };
  case_events: { case_id: number; number: number; subject: string; hash: string; event: Json<object> };
  leases: { queue: string; key: string; holder: string; token: Generated<string>; expires_at: Time };
  facts: {
    id: Generated<number>;
    text: string;
    names: Json<string[]>;
    author: Json<Person>;
    author_accounts: Json<string[]>;
    channel: string;
    is_private: boolean;
    at: Time;
    ends_at: Date | string | null;
    forgotten_by: NullableJson<Person>;
  };
  /** The keys of `claimKeys`. */
  pings: { entity: string; at: Time };
  inbox: {
    id: Generated<number>;
    key: string;
    channel: string;
    event: Json<Inbound>;
    urgency: Generated<number>;
    state: Generated<"pending" | "done" | "failed">;
    attempts: Generated<number>;
    not_before: DefaultTime;
    error: string | null;
    received_at: DefaultTime;
  };
  outbox: {
    id: Generated<number>;
    case_id: number;
    channel: string;
    post: Json<Post>;
    message_key: string | null;
    state: Generated<"pending" | "folded" | "sent" | "undeliverable">;
    method: string;
    ordered: boolean;
    priority: number;
    position: Generated<string>;
    revision: Generated<number>;
    takes: Generated<number>;
    attempts: Generated<number>;
    not_before: DefaultTime;
    ts: string | null;
    error: string | null;
    created_at: DefaultTime;
  };
  precedents: Pick<Precedent, "rule" | "channel" | "verdict" | "headline"> & {
    id: Generated<number>;
    case_id: number;
    corrections: Json<string[]>;
    checks: Json<Check[]>;
    parameters: Json<Record<string, string>>;
    approved_by: Json<Person>;
    approved_at: DefaultTime;
    expires_at: Time;
    revoked_at: Date | null;
  };
  homes: {
    user_id: string;
    opened_at: Time;
    shown: string | null;
    position: string | null;
    not_before: Time;
  };
  sessions: { hash: string; user_id: string | null; expires_at: Time };
  rate_limits: { method: string; until: Time };
  webhooks: {
    id: Generated<number>;
    case_id: number;
    kind: Generated<CallKind>;
    idempotency_key: string;
    payload: Json<object>;
    state: Generated<"pending" | "sent" | "withdrawn" | "refused" | "unclear">;
    attempts: Generated<number>;
    not_before: DefaultTime;
    error: string | null;
    created_at: DefaultTime;
  };
}

export type Db = Kysely<Tables>;
