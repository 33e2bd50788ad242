// Installs and builds whatever is missing or stale, so that `npm start` and `npm test` work on a fresh
// clone. It is plain JavaScript because it runs before the compiler is installed.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const BUILD_STAMP = "dist/.built";

/** @param {string} path @returns {number} */
function modifiedAt(path) {
  return existsSync(path) ? statSync(path).mtimeMs : 0;
}

/** @param {string} command @returns {void} */
function run(command) {
  // Standard output belongs to the command that follows, which may be printing JSON.
  const { status } = spawnSync(command, { shell: true, stdio: ["ignore", 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

if (modifiedAt("node_modules/.package-lock.json") < modifiedAt("package-lock.json")) {
  console.error("Installing dependencies...");
  run("npm ci --include=dev --no-audit --no-fund --loglevel=error");
}

const sources = readdirSync("src", { recursive: true, encoding: "utf8" }).map((name) => join("src", name));
const inputs = [...sources, "tsconfig.json", "package-lock.json"];
if (process.argv.includes("--force") || inputs.some((path) => modifiedAt(path) > modifiedAt(BUILD_STAMP))) {
  console.error("Building...");
  rmSync("dist", { recursive: true, force: true });
  run("npx tsc");
  for (const config of sources.filter((path) => basename(path) === "vite.config.ts")) {
    run(`npx vite build "${dirname(config)}" --logLevel error`);
  }
  writeFileSync(BUILD_STAMP, "");
}
