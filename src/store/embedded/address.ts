import { createHash } from "node:crypto";
import { lstat, mkdir } from "node:fs/promises";
import { join } from "node:path";

/** A socket's path holds 104 bytes on macOS and 108 on Linux. */
const LONGEST_SOCKET_PATH = 100;

/** Where the owner of the database in this (real) folder listens. Only this user can reach it. */
export async function ownerAddress(folder: string): Promise<string> {
  const name = createHash("sha256").update(folder).digest("hex").slice(0, 24);
  if (process.platform === "win32") return `\\\\.\\pipe\\casethread-${name}`;

  const inFolder = join(folder, "owner.sock");
  if (Buffer.byteLength(inFolder) <= LONGEST_SOCKET_PATH) return inFolder;

  // Not os.tmpdir(): two processes with different settings of it would each believe that they are alone.
  const uid = process.getuid?.();
  const shared = `/tmp/casethread-${uid}`;
  await mkdir(shared, { mode: 0o700, recursive: true });
  const stats = await lstat(shared);
  if (!stats.isDirectory() || stats.uid !== uid || (stats.mode & 0o077) !== 0) {
    throw new Error(
      `${shared} must be a folder that only you can open. Remove it, or use a shorter data folder.`,
    );
  }
  return join(shared, `${name}.sock`);
}
