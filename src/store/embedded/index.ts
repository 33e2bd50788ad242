// The embedded database has one owner, which listens on a local socket. The socket is the lock, since the
// system closes it however the owner dies, and it is also how every other process uses the database.
import { mkdir, realpath } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf, InputError, messageOf } from "../../domain/errors.js";
import type { Logger } from "../../domain/logger.js";
import type { Database } from "../database.js";
import { ownerAddress } from "./address.js";
import { callOwner, guestDatabase, type Line } from "./guest.js";
import { becomeOwner } from "./owner.js";
import type { Role } from "./protocol.js";

export async function openEmbedded(dataDir: string, role: Role, logger: Logger): Promise<Database> {
  const folder = await privateFolder(join(dataDir, "database"));
  const address = await ownerAddress(folder);

  for (let waited = false; ; waited = true) {
    const line = await tryOwner(address);
    if (!line) {
      const database = await becomeOwner(folder, address, role, logger);
      if (database) return database;
    } else if (line.greeting && role === "command") {
      return guestDatabase(line, await callOwner(address));
    } else {
      line.close();
      if (line.greeting?.owner === "server") {
        throw new InputError(
          `Another Casethread server (process ${line.greeting.pid}) is using ${dataDir}. ` +
            "Stop it, or set CASETHREAD_DATA_DIR to another folder.",
        );
      }
      if (!waited && line.greeting)
        logger.info(line.greeting, "Waiting for a command to finish with the database");
      await sleep(200);
    }
  }
}

async function privateFolder(path: string): Promise<string> {
  try {
    await mkdir(path, { recursive: true, mode: 0o700 });
    return await realpath(path);
  } catch (error) {
    throw new InputError(`CASETHREAD_DATA_DIR cannot be used: ${messageOf(error)}`);
  }
}

async function tryOwner(address: string): Promise<Line | null> {
  try {
    return await callOwner(address);
  } catch (error) {
    if (codeOf(error) === "ENOENT" || codeOf(error) === "ECONNREFUSED") return null;
    throw error;
  }
}
