import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { sql } from "kysely";
import { Migrator, type Migration } from "kysely/migration";
import { InputError, messageOf } from "../domain/errors.js";
import { packagePath } from "../domain/paths.js";
import type { Db } from "./tables.js";

async function getMigrations(): Promise<Record<string, Migration>> {
  const folder = packagePath("migrations");
  const migrations: Record<string, Migration> = {};
  for (const file of (await readdir(folder)).filter((name) => name.endsWith(".sql"))) {
    migrations[file.slice(0, -".sql".length)] = {
      async up(db) {
        // The embedded database takes one statement at a time, and a DO block is one.
        const script = await readFile(join(folder, file), "utf8");
        await sql.raw(`do $migration$ begin\n${script}\nend $migration$`).execute(db);
      },
    };
  }
  return migrations;
}

/** Applies what is missing, under a lock, and gives the names of those applied. */
export async function migrate(db: Db): Promise<string[]> {
  const { error, results = [] } = await new Migrator({ db, provider: { getMigrations } }).migrateToLatest();
  if (/previously executed migration .* is missing/.test(messageOf(error))) {
    throw new InputError("This database was written by a newer Casethread. Upgrade this one to open it.");
  }
  if (error) throw new Error(`The database could not be migrated: ${messageOf(error)}`, { cause: error });
  return results.map((result) => result.migrationName);
}
