import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { upTo } from "./random.js";
import { ZEEK_HEADER } from "./records/network.js";
import type { Source, World } from "./world.js";

const FILES: Record<Source, string> = {
  endpoint: "endpoint.jsonl",
  syslog: "syslog.log",
  network: "conn.log",
  web: "access.log",
  cloudtrail: "cloudtrail.json",
  okta: "okta.jsonl",
  github: "github.jsonl",
};

/** Gives the files' paths within the case's folder. */
export async function writeLogs({ folder, lines }: World): Promise<string[]> {
  await mkdir(join(folder, "logs"), { recursive: true });
  const paths: string[] = [];
  for (const [source, entries] of lines) {
    const texts = entries.sort((a, b) => a.at - b.at).map(({ text }) => text);
    const path = `logs/${FILES[source]}`;
    await writeFile(join(folder, path), `${layOut(source, texts)}\n`);
    paths.push(path);
  }
  return paths.sort();
}

function layOut(source: Source, texts: string[]): string {
  if (source === "cloudtrail") return `{"Records":[\n${texts.join(",\n")}\n]}`;
  return (source === "network" ? ZEEK_HEADER.concat(texts) : texts).join("\n");
}

/** Like most real lists, it knows the scanners that pass by and not the intruder. */
export async function writeThreatList({ folder, random, company }: World): Promise<string[]> {
  const listed = [...company.visitors.slice(0, 6), ...upTo(30).map(() => company.newAddress())];
  const rows = random
    .shuffled(listed)
    .map((address) => `${address},${random.pick(["scanner", "spam", "proxy"])}`);
  await writeFile(join(folder, "feed.csv"), `indicator,category\n${rows.join("\n")}\n`);
  return ["feed.csv"];
}
