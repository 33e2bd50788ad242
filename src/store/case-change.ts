import { sql } from "kysely";
import { currentApproval, type CaseFile } from "../domain/case.js";
import { CaseEdit, type CaseChange, type NewPrecedent } from "../domain/change.js";
import type { Precedent } from "../domain/checks.js";
import type { Named } from "../domain/familiarity.js";
import type { MessageRef } from "../domain/inbound.js";
import type { Member } from "../domain/incident.js";
import type { Person } from "../domain/journal.js";
import type { Counted, StandingApproval, TrackRecord } from "../domain/standing-approval.js";
import { readPeers } from "./incidents.js";
import { addPrecedent, revokePrecedents, withdrawPrecedent } from "./precedents.js";
import {
  endStanding,
  giveStanding,
  lockRule,
  recentlyApproved,
  standingFor,
  trackRecord,
} from "./standing-approvals.js";
import type { Db } from "./tables.js";

/** `trx` has locked the case. What reaches beyond the case is written at once, and the rest by `save`. */
export class LockedChange extends CaseEdit implements CaseChange {
  constructor(
    protected readonly trx: Db,
    file: CaseFile,
  ) {
    super(file);
  }

  async addRepeat(message: MessageRef): Promise<void> {
    await this.trx
      .insertInto("repeats")
      .values({ ...message, case_id: this.file.id })
      .execute();
    this.set({ repeats: this.file.repeats + 1 });
  }

  async withdrawApproval(): Promise<void> {
    const { id, approvals } = this.file;
    const standing = currentApproval(this.file);
    if (!standing) return;
    await sql`
      update approvals set withdrawn_at = ${this.now}
      where case_id = ${id} and decision = 'approved' and withdrawn_at is null`.execute(this.trx);
    await sql`
      update webhooks set state = 'withdrawn'
      where case_id = ${id} and state = 'pending' and payload ->> 'type' = 'case.approved'`.execute(this.trx);
    await withdrawPrecedent(this.trx, id);
    this.set({
      approvals: approvals.with(approvals.indexOf(standing), { ...standing, withdrawnAt: this.now }),
    });
  }

  async withdrawRejection(): Promise<void> {
    const { id, approvals } = this.file;
    const last = approvals.at(-1);
    if (last?.decision !== "rejected") return;
    await sql`
      update approvals set withdrawn_at = ${this.now}
      where id = (select max(id) from approvals where case_id = ${id})`.execute(this.trx);
    this.set({ approvals: approvals.with(-1, { ...last, withdrawnAt: this.now }) });
  }

  addPrecedent(precedent: NewPrecedent): Promise<void> {
    return addPrecedent(this.trx, this.file.id, precedent);
  }

  async usePrecedent(precedent: Precedent): Promise<void> {
    await this.trx
      .insertInto("precedent_uses")
      .values({ case_id: this.file.id, precedent_id: precedent.id })
      .execute();
    this.set({ precedent });
  }

  revokePrecedents(): Promise<number> {
    return revokePrecedents(this.trx, this.file.id);
  }

  lockRule(): Promise<void> {
    return lockRule(this.trx, this.file);
  }

  standingApproval(): Promise<StandingApproval | undefined> {
    return standingFor(this.trx, this.file);
  }

  trackRecord(): Promise<TrackRecord> {
    return trackRecord(this.trx, this.file);
  }

  recentlyApproved(): Promise<Named[]> {
    return recentlyApproved(this.trx, this.file);
  }

  giveStanding(by: Person, expiresAt: string): Promise<void> {
    return giveStanding(this.trx, this.file, by, expiresAt);
  }

  endStanding(reason: string, reach: "here" | "everywhere"): Promise<Counted[]> {
    return endStanding(this.trx, this.file, reason, reach);
  }

  async claimKeys(keys: readonly string[], since = new Date(0)): Promise<boolean> {
    // Sorted, so that two cases with the same keys lock them in the same order.
    const rows = [...new Set(keys)].sort().map((entity) => ({ entity, at: this.now }));
    const claimed = await this.trx
      .insertInto("pings")
      .values(rows)
      .onConflict((conflict) =>
        conflict.column("entity").doUpdateSet({ at: this.now }).where("pings.at", "<", since),
      )
      .returning("entity")
      .execute();
    return claimed.length > 0;
  }

  peers(): Promise<Member[]> {
    return readPeers(this.trx, this.file);
  }

  async actionsInIncident(): Promise<Pick<CaseFile, "id" | "state" | "version" | "actions">[]> {
    const ids = (await this.peers()).map(({ id }) => id);
    return this.trx
      .selectFrom("cases")
      .select(["id", "state", "version", "actions"])
      .where(sql<boolean>`id = any(${ids}::integer[]) and actions <> '[]'`)
      .execute();
  }

  async revokeLease(): Promise<void> {
    await sql`delete from leases where queue = 'investigate' and key = ${String(this.file.id)}`.execute(
      this.trx,
    );
  }
}
