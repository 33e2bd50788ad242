import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { ALERT, writeIncident } from "../support/incident.js";

export const LABEL = {
  logs: ["processes.jsonl"],
  verdict: "benign",
  mustFind: ["nightly-backup", "DB-1", "nowhere"],
};

/** The nightly backup as a case, with its logs beside its label. */
export async function writeCase(root: string, name: string, label: object = {}, alert = ALERT) {
  const folder = join(root, name);
  await mkdir(folder, { recursive: true });
  await writeIncident(folder);
  await writeFile(join(folder, "alert.txt"), alert);
  await writeFile(join(folder, "case.json"), JSON.stringify({ ...LABEL, ...label }));
  return folder;
}
