// A ticket belongs to the case that it was filed for, and goes where that case goes.
import { sql } from "kysely";
import { installationId } from "./installation.js";
import type { Db } from "./tables.js";
import { ageMs } from "./values.js";

export interface Ticket {
  caseId: number;
  /** By which it is found when its key was never learned. */
  label: string;
  /** Its key, such as `SEC-12`. */
  issue: string | null;
  /** How long ago a request to create it was sent that may have landed. */
  triedMsAgo: number | null;
  /** A hash of what it was last made to say. */
  shown: string | null;
}

export interface TicketStore {
  /** Those of these cases that exist or may, oldest first. */
  of(caseIds: readonly number[]): Promise<Ticket[]>;
  /** Notes that a request to create the case's ticket is about to go. Undefined if another worker's has. */
  begin(caseId: number): Promise<Ticket | undefined>;
  /** What is now known of it. With no `issue`, it was never made. */
  settle(ticket: Pick<Ticket, "caseId" | "issue" | "shown">): Promise<void>;
}

const TICKET = sql`case_id as "caseId", label, issue, shown, ${ageMs("tried_at")} as "triedMsAgo"`;

export function createTickets(db: Db): TicketStore {
  return {
    async of(caseIds) {
      const query = sql<Ticket>`
        select ${TICKET} from tickets
        where case_id = any(${caseIds}::integer[]) and (issue is not null or tried_at is not null)
        order by created_at, case_id`;
      return (await query.execute(db)).rows;
    },

    async begin(caseId) {
      const label = `casethread-${await installationId(db)}-${caseId}`;
      const { rows } = await sql<Ticket>`
        insert into tickets (case_id, label, tried_at) values (${caseId}, ${label}, now())
        on conflict (case_id) do update set tried_at = now() where tickets.tried_at is null and tickets.issue is null
        returning ${TICKET}`.execute(db);
      return rows[0];
    },

    async settle({ caseId, issue, shown }) {
      await sql`
        update tickets set issue = coalesce(issue, ${issue}), shown = ${shown}, tried_at = null
        where case_id = ${caseId}`.execute(db);
    },
  };
}
