import { mkdir, mkdtemp, readFile, rm, stat, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, it } from "vitest";
import { indicatorsIn } from "../../../src/domain/indicators/find.js";
import { loadSettings } from "../../../src/cli/config/settings.js";
import { sandboxSettings } from "../../../src/cli/wiring/sandbox.js";
import { SAMPLE_SECRET, SAMPLES, writeSampleData } from "../../../src/sandbox/samples/index.js";
import { Directory, IDS } from "../../../src/sandbox/slack/directory.js";

let dir: string;
let paths: string[];

const contents = (): Promise<string[]> => Promise.all(paths.map((path) => readFile(path, "utf8")));
const changeTimes = (): Promise<number[]> =>
  Promise.all(paths.map(async (path) => (await stat(path)).mtimeMs));

beforeAll(async () => {
  dir = await mkdtemp(join(tmpdir(), "samples-"));
  const { logs, indicators } = await writeSampleData(dir);
  paths = [...logs, ...indicators];
});
afterAll(() => rm(dir, { recursive: true }));

it("offers the leaked key first", () => {
  expect(SAMPLES.map(({ id }) => id)).toEqual([
    "leaked-key",
    "kernel-module",
    "exposed-credential",
    "takeover",
  ]);
});

it("logs the workspace's people under their addresses, and has Imran install the package", async () => {
  const lines = (await contents()).flatMap((text) => text.split("\n"));
  const { users } = new Directory();
  const emails = [...users.values()].flatMap(({ email }) => email ?? []);
  expect(emails.filter((email) => lines.some((line) => line.includes(email)))).toHaveLength(5);
  const [login] = users.get(IDS.imran)!.email!.split("@");
  expect(lines.filter((line) => line.includes("cryptsetup-initramfs")).join()).toContain(login);
});

it("leaves files alone when they are already right", async () => {
  const before = await changeTimes();
  await writeSampleData(dir);
  expect(await changeTimes()).toEqual(before);
});

it("restores a file that was changed", async () => {
  const before = await contents();
  await writeFile(paths[0] ?? "", "damaged");
  await writeSampleData(dir);
  expect(await contents()).toEqual(before);
});

it("still reads the samples that version 0.1.0 left, and leaves them as they are", async () => {
  const folder = join(dir, "data", "sandbox", "samples");
  const [log, list] = [join(folder, "cloudtrail.json"), join(folder, "known-bad.txt")];
  await mkdir(folder, { recursive: true });
  for (const path of [log, list]) await writeFile(path, "earlier");

  const given = await loadSettings({ folder: dir, env: { CASETHREAD_DATA_DIR: join(dir, "data") } });
  const { logs, indicators } = await sandboxSettings(given);
  const used = [...logs.map(({ path }) => path), ...indicators];
  expect(used.filter((path) => path.startsWith(folder))).toEqual([log, list]);
  expect(await readFile(log, "utf8")).toBe("earlier");
});

it("names only private and documentation addresses and example domains", async () => {
  const reserved =
    /^(?:192\.0\.2|198\.51\.100|203\.0\.113|10\.\d+\.\d+)\.\d+$|(?:^|[.@])example\.(?:com|net|org)$|\.amazonaws\.com$/;
  const text = [...(await contents()), JSON.stringify(SAMPLES)].join("\n");
  expect(indicatorsIn(text).filter((indicator) => !reserved.test(indicator))).toEqual([]);
});

it("keeps the secret out of the alert and of the alerted record", async () => {
  const holding = (await contents())
    .flatMap((text) => text.split("\n"))
    .filter((line) => line.includes(SAMPLE_SECRET));
  expect(holding.length).toBeGreaterThan(0);
  expect(holding.filter((line) => line.includes("whoami"))).toEqual([]);
  expect(JSON.stringify(SAMPLES)).not.toContain(SAMPLE_SECRET);
});
