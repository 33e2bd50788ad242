import { PGlite } from "@electric-sql/pglite";
import type { Database } from "../database.js";
import { migrate } from "../migrate.js";
import { pgliteDatabase } from "./pglite.js";

/** An empty database in memory, which nothing else can reach and which ends with the process. */
export async function openThrowaway(): Promise<Database> {
  const database = pgliteDatabase(await PGlite.create());
  await migrate(database.db);
  return database;
}
