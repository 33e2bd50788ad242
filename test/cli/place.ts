import { onTestFinished } from "vitest";
import { copyBlankDatabase, createServerDatabase, SERVER_URL } from "../support/database.js";
import { scratchFolder, writeIncident } from "../support/incident.js";

/** A working folder with the incident's logs, and no database yet. */
export async function newPlace() {
  const cwd = await scratchFolder();
  await writeIncident(cwd);
  return { cwd, env: {} as Record<string, string> };
}

/** The same with an empty database, on the test server's Postgres if there is one. */
export async function place() {
  const { cwd, env } = await newPlace();
  if (SERVER_URL) {
    const { url, drop } = await createServerDatabase();
    onTestFinished(drop);
    env.DATABASE_URL = url;
  } else await copyBlankDatabase(cwd);
  return { cwd, env };
}
