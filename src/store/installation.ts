import { randomBytes } from "node:crypto";
import { sql } from "kysely";
import { InputError } from "../domain/errors.js";
import type { Db } from "./tables.js";

/** Stores the value unless the name has one, and gives back whichever stands. */
export async function firstValue(db: Db, name: string, value: string): Promise<string> {
  const row = await db
    .insertInto("settings")
    .values({ name, value })
    .onConflict((conflict) => conflict.column("name").doUpdateSet({ name }))
    .returning("value")
    .executeTakeFirstOrThrow();
  return row.value;
}

/** Shared by every process on this database, so that one secret gets one marker. */
export function redactionKey(db: Db): Promise<string> {
  return firstValue(db, "redaction_key", randomBytes(32).toString("hex"));
}

/** Sets this database's webhook keys apart from those of any other, whose case numbers are the same. */
export function installationId(db: Db): Promise<string> {
  return firstValue(db, "installation_id", randomBytes(6).toString("hex"));
}

export const SANDBOX_WORKSPACE = "sandbox";

/**
 * A database belongs to one workspace, so that no process posts another's outbox. A real workspace may take
 * over from the sandbox, whose cases stay on record without their threads.
 */
export function claimWorkspace(db: Db, workspace: string): Promise<void> {
  return db.transaction().execute(async (trx) => {
    const owner = await firstValue(trx, "workspace", workspace);
    if (owner === workspace) return;
    if (owner !== SANDBOX_WORKSPACE) {
      const wanted = workspace === SANDBOX_WORKSPACE ? "the sandbox" : `workspace ${workspace}`;
      throw new InputError(
        `This database belongs to Slack workspace ${owner}, so ${wanted} cannot use it. ` +
          "Point DATABASE_URL or CASETHREAD_DATA_DIR somewhere else.",
      );
    }
    await retireSandbox(trx);
    await trx.updateTable("settings").set({ value: workspace }).where("name", "=", "workspace").execute();
  });
}

async function retireSandbox(trx: Db): Promise<void> {
  const reason = "The sandbox was replaced by a Slack workspace.";
  await trx
    .updateTable("cases")
    .set({ state: "stopped", end_reason: reason })
    .where("channel", "is not", null)
    .where("state", "in", ["queued", "investigating"])
    .execute();
  await trx
    .updateTable("cases")
    .set({ channel: null, thread_ts: null, revision: sql`revision + 1` })
    .execute();
  await trx.deleteFrom("questions").where("answered", "=", false).execute();
  await trx.updateTable("replies").set({ read: true }).execute();
  await trx
    .updateTable("outbox")
    .set({ state: "undeliverable", error: reason })
    .where("state", "=", "pending")
    .execute();
  await trx.updateTable("webhooks").set({ state: "withdrawn" }).where("state", "=", "pending").execute();
  await trx.deleteFrom("leases").execute();
  await trx.deleteFrom("inbox").execute();
  await trx.deleteFrom("homes").execute();
  await sql`delete from digests`.execute(trx);
  await trx.deleteFrom("pings").execute();
  // Those of a public channel would reach every real case.
  await trx.deleteFrom("facts").execute();
}
