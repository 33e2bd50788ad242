// A replay keeps its cases in a database of its own, which no worker and no Slack ever sees.
import { sql } from "kysely";
import { InputError } from "../domain/errors.js";
import type { Logger } from "../domain/logger.js";
import type { Database } from "./database.js";
import { openEmbedded } from "./embedded/index.js";
import type { Db } from "./tables.js";

/** Held as a server would hold it, since two replays at once would pay for the same cases. */
export function openReplayDatabase(folder: string, logger: Logger): Promise<Database> {
  return openEmbedded(folder, "server", logger).catch((error: unknown) => {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(error.message.replace("Casethread server", "replay"));
  });
}

/** An alert that states no time is measured from its arrival. */
export async function backdate(db: Db, caseId: number, arrived: Date): Promise<void> {
  await sql`update cases set created_at = ${arrived} where id = ${caseId}`.execute(db);
}
