import { once } from "node:events";
import { rm } from "node:fs/promises";
import { connect, createServer, type Server, type Socket } from "node:net";
import { join } from "node:path";
import { lock } from "proper-lockfile";
import { messageOf } from "../../domain/errors.js";
import type { Logger } from "../../domain/logger.js";
import type { Database } from "../database.js";
import { serveGuest } from "./host.js";
import { send, type Role } from "./protocol.js";

/** Opens the database and shares it with guests. Null if another process got there first. */
export async function becomeOwner(
  folder: string,
  address: string,
  role: Role,
  logger: Logger,
): Promise<Database | null> {
  const guests = new Map<Socket, Promise<void>>();
  let admitting: Database | null = null;

  // While the database opens or closes, callers are turned away without a greeting, and try again.
  const server = createServer((socket) => {
    socket.on("error", () => socket.destroy());
    if (!admitting) return void socket.destroy();
    send(socket, { owner: role, pid: process.pid });
    const visit = serveGuest(socket, admitting)
      .catch((error: unknown) => logger.debug({ error: messageOf(error) }, "A database guest left abruptly"))
      .finally(() => guests.delete(socket));
    guests.set(socket, visit);
  });
  if (!(await listenAlone(server, folder, address))) return null;

  // Loaded only now, since a guest has no use for it.
  const { openPglite } = await import("./pglite.js");
  const database = await openPglite(join(folder, "pgdata")).catch((error: unknown) => {
    server.close();
    throw new Error(`The embedded database in ${folder} could not be opened: ${messageOf(error)}`);
  });
  admitting = database;

  return {
    ...database,
    async close() {
      if (role === "command") while (guests.size > 0) await Promise.all(guests.values());
      admitting = null;
      for (const socket of guests.keys()) socket.destroy();
      await Promise.all(guests.values());
      await database.close();
      await once(server.close(), "close");
    },
  };
}

/** The brief lock keeps two processes from both replacing a dead owner's socket. */
async function listenAlone(server: Server, folder: string, address: string): Promise<boolean> {
  const release = await lock(folder, { retries: { retries: 300, minTimeout: 50, maxTimeout: 100 } });
  try {
    if (await isListening(address)) return false;
    if (process.platform !== "win32") await rm(address, { force: true });
    await once(server.listen(address), "listening");
    return true;
  } finally {
    await release();
  }
}

function isListening(address: string): Promise<boolean> {
  const probe = connect(address);
  return new Promise<boolean>((resolve) => {
    probe.on("connect", () => resolve(true)).on("error", () => resolve(false));
  }).finally(() => probe.destroy());
}
