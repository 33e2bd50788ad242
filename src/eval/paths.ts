import { join } from "node:path";

/** Both must be absolute, with links resolved. A folder is within itself. */
export function isWithin(path: string, folder: string): boolean {
  return join(path, "/").startsWith(join(folder, "/"));
}
