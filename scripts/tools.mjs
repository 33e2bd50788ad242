// Plain JavaScript, because it runs before the compiler is installed. Importing it moves to the package's root.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));

/** Ends this process if the command fails. @param {string} command @returns {void} */
export function run(command) {
  // Standard output belongs to the command that follows, which may be printing JSON.
  const { status } = spawnSync(command, { shell: true, stdio: ["ignore", 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

/** Every file and folder in `src`. @returns {string[]} */
export function sources() {
  return readdirSync("src", { recursive: true, encoding: "utf8" }).map((name) => join("src", name));
}

/** The folders that Vite builds for a browser. @returns {string[]} */
export function pages() {
  return sources()
    .filter((path) => basename(path) === "vite.config.ts")
    .map((path) => dirname(path));
}
