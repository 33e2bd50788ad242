import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, it, vi } from "vitest";
import type { Toolset } from "../../src/domain/tools.js";
import { watchSources } from "../../src/investigation/checks/silent-sources.js";
import { lines, workspace } from "../logs/support.js";

const HOUR = 3_600_000;
const MONDAY = Date.parse("2026-03-16T07:00:00Z");

/** A record every quarter of an hour for three weeks, when it is on. */
function source(isOn: (at: Date) => boolean) {
  const times = Array.from({ length: 21 * 96 }, (_, nth) => new Date(MONDAY - (nth * HOUR) / 4));
  return lines(times.filter(isOn).map((at) => ({ timestamp: at.toISOString(), message: "beat" })));
}
const inOffice = (at: Date) => at.getUTCDay() % 6 !== 0 && at.getUTCHours() >= 8 && at.getUTCHours() < 18;

it("names the sources that have stopped, and not those that rest, are rare or ended long ago", async () => {
  const { logs, open } = workspace({
    "steady/a.jsonl": source(() => true),
    "stopped/a.jsonl": source((at) => +at < MONDAY - 6 * HOUR),
    "office/a.jsonl": source(inOffice),
    "closed/a.jsonl": source((at) => inOffice(at) && +at < MONDAY - 4 * 24 * HOUR),
    "rare/a.jsonl": source((at) => +at % (48 * HOUR) === 0),
    "old/a.jsonl": source((at) => +at < MONDAY - 10 * 24 * HOUR),
  });
  const { library } = await open(readdirSync(logs).map((name) => ({ name, path: join(logs, name) })));
  const silentAt = async (now: number) => {
    vi.spyOn(Date, "now").mockReturnValue(now);
    const found = await watchSources([library.toolset("logs", () => true)])(60_000);
    return found.map((line) => line.split(/\W/)[0]).sort();
  };
  expect(await silentAt(MONDAY)).toEqual(["closed", "stopped"]);
  for (const hoursEarlier of [24, 48, 5 * 24])
    expect(await silentAt(MONDAY - hoursEarlier * HOUR)).not.toContain("office");
});

it("reports a source that is down or hangs, without its reason, and asks each once", async () => {
  const toolset = (name: string, open: Toolset["open"]): Toolset => ({
    name,
    kind: "logs",
    open,
    close: async () => {},
  });
  const hang = vi.fn<Toolset["open"]>(() => new Promise(() => {}));
  const silences = watchSources([
    toolset("siem", async () => ({ status: "down", summary: "https://secret", gaps: [], tools: [] })),
    toolset("lake", hang),
  ]);
  for (let asked = 0; asked < 2; asked++)
    expect((await silences(10)).join()).toMatch(/^siem is down[^:]*lake could not be checked/);
  expect(hang).toHaveBeenCalledOnce();
});
