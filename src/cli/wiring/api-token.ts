import { randomBytes } from "node:crypto";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { codeOf, InputError, messageOf } from "../../domain/errors.js";
import type { Settings } from "../config/settings.js";

/** Not in the database, where anyone who may query the tables could read it. */
export function tokenFile({ dataDir }: Settings): string {
  return join(dataDir, "api-token");
}

/** The token that was made on the first start, or a new one if this is it. */
export async function generatedToken(settings: Settings): Promise<string> {
  const file = tokenFile(settings);
  const token = await readOrCreate(settings.dataDir, file).catch((error: unknown) => {
    throw new InputError(
      `The API token cannot be kept in CASETHREAD_DATA_DIR: ${messageOf(error)}. Mend that, or set CASETHREAD_API_TOKEN.`,
    );
  });
  if (!/^[ -~]+$/.test(token)) throw new InputError(`${file} holds no token. Delete it to get a new one.`);
  return token;
}

async function readOrCreate(folder: string, file: string): Promise<string> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  try {
    await writeFile(file, `${randomBytes(32).toString("hex")}\n`, { flag: "wx", mode: 0o600 });
  } catch (error) {
    if (codeOf(error) !== "EEXIST") throw error;
  }
  return (await readFile(file, "utf8")).trim();
}
