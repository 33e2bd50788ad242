import { execFileSync } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { appendFileSync, copyFileSync, readFileSync, renameSync, rmSync, statSync } from "node:fs";
import { truncateSync, utimesSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { describe, expect, it, onTestFinished } from "vitest";
import type { Redactor } from "../../src/domain/redactor.js";
import { inspectLogs } from "../../src/logs/index.js";
import { at, callTool, column, lines, notesOf, passTime, redactor, workspace } from "./support.js";

type Opened = Awaited<ReturnType<ReturnType<typeof workspace>["open"]>>;

const events = (...names: string[]) => lines(names.map((n, second) => ({ time: at(second), n })));
const signIn = (n: number) =>
  `${at(n)} web-1 sshd[7]: Accepted password for u${n} from 10.0.0.1 port 22 ssh2\n`;
const signIns = (from: number, to: number) =>
  Array.from({ length: to - from }, (_, n) => signIn(from + n)).join("");

async function stored({ call }: Opened): Promise<string> {
  const result = await call("search_logs", { collapse: false, limit: 200 });
  return column(result, "n").map(String).toSorted().join(" ");
}

describe("a log that ends mid-line", () => {
  const LOGS = {
    "auth.log": signIns(0, 60),
    "app.jsonl": events(...Array.from({ length: 60 }, (_, n) => `e${n}`)),
    "table.csv": `time,note\n${Array.from({ length: 60 }, (_, n) => `${at(n)},"two\nlines ${n}"\n`).join("")}`,
  };

  it.each(Object.entries(LOGS))("reads as a fresh reading does at every cut: %s", async (name, whole) => {
    const cuts = [211, 190, 150, 149, 61, 3, 1, 0].map((back) => whole.length - back);
    const space = workspace({ [name]: whole.slice(0, cuts[0]) });
    const { library, read } = await space.open();
    for (const cut of cuts) {
      appendFileSync(space.path(name), whole.slice(statSync(space.path(name)).size, cut));
      const { sources } = await inspectLogs({ sources: [{ path: space.logs }], redactor });
      const fresh = sources.map(({ records, last }) => ({ records, last }));
      expect(await library.refresh()).toMatchObject(fresh);
      const before = read.records;
      await library.refresh();
      expect(read.records).toBe(before);
    }
    expect(await library.refresh()).toMatchObject([{ records: 60, skipped: 0, gaps: [] }]);
    expect(read.records).toBeLessThanOrEqual(60 + cuts.length);
  });

  it("has a gap for a cut record, unless it is being written to", async () => {
    const space = workspace({ "app.jsonl": `${events("a", "b")}{"time":` });
    const { library } = await space.open();
    const cut = [{ records: 2, skipped: 1, gaps: [expect.stringContaining("cut off")] }];
    expect(await library.refresh()).toMatchObject(cut);
    appendFileSync(space.path("app.jsonl"), '"2026');
    expect(await library.refresh()).toMatchObject([{ records: 2, skipped: 0, gaps: [] }]);
    passTime(11);
    expect(await library.refresh()).toMatchObject(cut);
  });

  it("is not written again as it grows, and leaves no retired segments", async () => {
    const whole = signIns(0, 5020);
    const start = signIns(0, 5000).length - 20;
    const space = workspace({ "auth.log": whole.slice(0, start) });
    const { library, read } = await space.open();
    await library.refresh();
    const bytes = () => space.cached("").reduce((sum, path) => sum + statSync(path).size, 0);
    const first = bytes();
    for (let step = 0; step < 16; step++) {
      appendFileSync(space.path("auth.log"), whole.slice(start + step * 90, start + (step + 1) * 90));
      await library.refresh();
    }
    expect(read.records).toBeLessThan(5050);
    expect(bytes()).toBeLessThan(1.5 * first);
    passTime(2);
    await library.refresh();
    expect(space.cached(".parquet").length).toBeLessThanOrEqual(9);
  });
});

describe("a damaged cache", () => {
  const DAMAGE = {
    "zeroed at the end": (bytes: Buffer) => bytes.fill(0, bytes.length - 10),
    zeroed: (bytes: Buffer) => Buffer.alloc(bytes.length),
    cut: (bytes: Buffer) => bytes.subarray(0, bytes.length >> 1),
  };

  it.each([".parquet", ".index", ".json"])("is rebuilt when a %s file is spoilt", async (ending) => {
    const space = workspace({ "a.jsonl": events("hay", "needle") });
    const running = await space.open();
    await running.library.refresh();
    for (const damage of Object.values(DAMAGE)) {
      for (const opened of [running, await space.open()]) {
        for (const path of space.cached(ending)) writeFileSync(path, damage(readFileSync(path)));
        expect(column(await opened.call("search_logs", { terms: ["needle"] }), "n")).toEqual(["needle"]);
        expect(await opened.library.refresh()).toMatchObject([{ records: 2, gaps: [] }]);
      }
    }
  });

  it("is rebuilt by SQL that meets it", async () => {
    const space = workspace({ "a.jsonl": events("a") });
    const { tools } = await (await space.open()).library.toolset("test", () => true).open();
    for (const path of space.cached(".parquet")) writeFileSync(path, DAMAGE.zeroed(readFileSync(path)));
    const result = await callTool(tools, "sql", { query: "SELECT count(*) AS n FROM logs" });
    expect([notesOf(result), result.rows[0]?.computed.n]).toEqual(["1 row.", 1]);
  });

  it("is rebuilt by the query that meets it, from the files of that segment alone", async () => {
    const space = workspace({ "app-1.jsonl": events("a") });
    const { library, read } = await space.open();
    await library.refresh();
    const [spoilt = ""] = space.cached(".parquet");
    space.write("app-2.jsonl", events("b"));
    const { tools } = await library.toolset("test", () => true).open();
    writeFileSync(spoilt, DAMAGE.zeroed(readFileSync(spoilt)));
    expect(
      column(await callTool(tools, "search_logs", { collapse: false }), "n")
        .map(String)
        .toSorted(),
    ).toEqual(["a", "b"]);
    expect(read.records).toBe(3);
  });
});

describe.runIf(process.platform === "linux")("a full disk", () => {
  /** No file of this process can grow past the size, which fails a write as a full disk does. */
  function limitFiles(bytes: number | "unlimited"): void {
    execFileSync("prlimit", ["--pid", String(process.pid), `--fsize=${bytes}:`]);
  }

  it.each([0, 4096])("keeps the cache searchable and tidy, with room for %i bytes", async (room) => {
    const space = workspace({ "app.jsonl": events("old") });
    const opened = await space.open();
    await opened.library.refresh();
    const files = space.cached("");
    appendFileSync(
      space.path("app.jsonl"),
      events(...Array.from({ length: 500 }, () => crypto.randomUUID())),
    );
    onTestFinished(() => limitFiles("unlimited"));
    limitFiles(room);

    for (const { call } of [opened, await space.open()]) {
      const result = await call("search_logs", {});
      expect([column(result, "n"), result.truncated]).toEqual([["old"], true]);
      expect(notesOf(result)).toMatch(/New records of app\.jsonl could not be stored in the cache folder/);
      expect(space.cached("")).toEqual(files);
    }
    const tried = opened.read.records;
    await opened.library.refresh();
    expect(opened.read.records).toBe(tried);

    limitFiles("unlimited");
    passTime(1);
    expect(await opened.library.refresh()).toMatchObject([{ records: 501, gaps: [] }]);
  });
});

describe("a source that is one file", () => {
  async function single(name = "app.log", more: Record<string, string> = {}) {
    const space = workspace({ [name]: events("a"), ...more });
    const opened = await space.open([{ path: space.path(name) }]);
    expect(await stored(opened)).toBe("a");
    return { space, opened, path: space.path };
  }

  it.each(["app.log.1", "app.log-20260301", "app-2026-03-01.log"])("follows a rename to %s", async (name) => {
    const { space, opened, path } = await single("app.log", {
      "app.log.bak": events("no"),
      "app-2.log": events("no"),
    });
    appendFileSync(path("app.log"), events("b"));
    renameSync(path("app.log"), path(name));
    expect(await stored(opened)).toBe("a b");
    space.write("app.log", events("c"));
    expect(await stored(opened)).toBe("a b c");
    expect(opened.read.records).toBe(3);
    expect(await opened.library.refresh()).toMatchObject([{ name: "app", files: 2, gaps: [] }]);
  });

  it("has each record once at every step of copytruncate and compression", async () => {
    const { space, opened, path } = await single();
    const packed = gzipSync(events("a"));
    const steps = [
      () => copyFileSync(path("app.log"), path("app.log.1")),
      () => truncateSync(path("app.log")),
      () => space.write("app.log.1.gz", packed.subarray(0, 30)),
      () => space.write("app.log.1.gz", packed),
      () => rmSync(path("app.log.1")),
      () => renameSync(path("app.log.1.gz"), path("app.log.2.gz")),
    ];
    for (const step of steps) {
      step();
      expect(await opened.library.refresh()).toMatchObject([{ records: 1, gaps: [] }]);
    }
    appendFileSync(path("app.log"), events("b"));
    expect(await stored(opened)).toBe("a b");
  });

  it("leaves a rotation to another source that names it", async () => {
    const space = workspace({ "app.log": events("a"), "app.log.1": events("b"), "app.log.2": events("c") });
    const paths = ["app.log", "app.log.1", "*.2"].map((name) => ({ path: space.path(name) }));
    expect(await stored(await space.open(paths))).toBe("a b c");
  });

  it("proves no absence for the time of a rotation that cannot be unpacked", async () => {
    const { space, opened, path } = await single();
    space.write("app.log.1.xz", "packed");
    utimesSync(path("app.log.1.xz"), new Date(at(-60)), new Date(at(-60)));
    const search = (from: string) => opened.call("search_logs", { terms: ["absent"], from });
    expect([(await search(at(-90))).truncated, (await search(at(-30))).truncated]).toEqual([true, false]);
  });

  it("loses nothing when it is rotated while it is read", async () => {
    const space = workspace({ "a.log": events("first"), "b.log": events("old") });
    let rotate = (): void => {
      renameSync(space.path("b.log"), space.path("b.log.1"));
      space.write("b.log", events("new"));
      rotate = () => undefined;
    };
    const rotating: Redactor = { ...redactor, fields: (fields) => (rotate(), redactor.fields(fields)) };
    const opened = await space.open(undefined, rotating);
    expect((await opened.library.refresh()).flatMap(({ gaps }) => gaps)).toEqual([
      expect.stringContaining("b.log"),
    ]);
    expect(await stored(opened)).toBe("first new old");
  });

  it("keeps nothing of what was written over while it was read", async () => {
    const space = workspace({ "a.log": events("old") });
    let overwrite = (): void => {
      writeFileSync(space.path("a.log"), events("new") + events("more"));
      overwrite = () => undefined;
    };
    const writing: Redactor = { ...redactor, fields: (fields) => (overwrite(), redactor.fields(fields)) };
    const opened = await space.open(undefined, writing);
    await opened.library.refresh();
    expect(await stored(opened)).toBe("more new");
  });
});

describe("in the background", () => {
  it("gives what is ready, newest first, while a large load goes on", async () => {
    const space = workspace({ "small/auth.log": signIns(0, 3) });
    for (let n = 0; n < 300; n++) {
      space.write(`large/part-${n}.jsonl`, events(`f${n}`));
      utimesSync(space.path(`large/part-${n}.jsonl`), 1e9 + n, 1e9 + n);
    }
    const gate = new EventEmitter();
    const released = once(gate, "released");
    const holding: Redactor = {
      ...redactor,
      async fields(fields) {
        if (fields.n === "f0") await released;
        return redactor.fields(fields);
      },
    };
    onTestFinished(() => void gate.emit("released"));
    const paths = ["large", "small"].map((name) => ({ path: space.path(name) }));
    const { library, call } = await space.open(paths, holding, true);
    const toolset = library.toolset("test", () => true);

    expect(await toolset.open()).toMatchObject({ status: "ready", loading: ["large"] });
    const found = (term: string) => call("search_logs", { source: "large", terms: [term] });
    expect(column(await found("f299"), "n")).toEqual(["f299"]);
    expect(await found("f0")).toMatchObject({ status: "empty", truncated: true });
    expect(notesOf(await found("f0"))).toContain("Still loading, so 50 files cannot be searched yet.");

    appendFileSync(space.path("small/auth.log"), signIn(3));
    expect(await call("search_logs", { source: "small", terms: ["u3"] })).toMatchObject({
      status: "ok",
      truncated: false,
    });
    gate.emit("released");
    await expect.poll(() => toolset.open()).toMatchObject({ loading: [], gaps: [] });
    expect(await library.refresh()).toMatchObject([{ records: 300 }, { records: 4 }]);
  });
});
