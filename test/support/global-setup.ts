// Setting up an embedded database takes seconds, so it is done once and each test file starts from a copy.
import { existsSync } from "node:fs";
import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { PGlite } from "@electric-sql/pglite";
import { packagePath } from "../../src/domain/paths.js";

const { version } = JSON.parse(
  await readFile(packagePath("node_modules/@electric-sql/pglite/package.json"), "utf8"),
);
export const TEMPLATE = packagePath(`node_modules/.cache/casethread/pglite-${version}.tar`);

export async function setup() {
  if (existsSync(TEMPLATE)) return;
  const pglite = await PGlite.create();
  const dump = await pglite.dumpDataDir("none");
  await pglite.close();
  await mkdir(dirname(TEMPLATE), { recursive: true });
  await writeFile(`${TEMPLATE}.${process.pid}`, Buffer.from(await dump.arrayBuffer()));
  await rename(`${TEMPLATE}.${process.pid}`, TEMPLATE);
}
