import { rmSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import type { Toolset } from "../../../src/domain/tools.js";
import { createIntelToolset } from "../../../src/toolsets/intel/index.js";
import { callTool, fieldOf, folderWith, runTool, toolOf, writeFiles } from "../call-tool.js";

function intel(files: Record<string, string | Uint8Array>): Toolset {
  return createIntelToolset("intel", { paths: [folderWith(files)] });
}

async function listed(toolset: Toolset, ...values: string[]): Promise<unknown[]> {
  const { rows } = await callTool(toolset, "check_indicators", { values });
  return rows.map((row) => row.record?.fields);
}

const TABLE = [
  "type,indicator,first_seen,reference",
  "ip,203.0.113.7,2026-01-05,https://reports.example/1",
  "domain,bad.example,Café,https://reports.example/2",
  "",
].join("\n");

describe("reading threat lists", () => {
  it.each<[string, string | Uint8Array]>([
    ["a clean file", TABLE],
    ["a byte-order mark", `\ufeff${TABLE}`],
    ["UTF-16", Buffer.from(`\ufeff${TABLE}`, "utf16le")],
    ["big-endian UTF-16 with no mark", Buffer.from(TABLE, "utf16le").swap16()],
    ["Windows-1252", Buffer.from(TABLE, "latin1")],
    ["a stray NUL", TABLE.replace("Café", "Ca\0fé")],
    ["a Markdown fence", `\`\`\`csv\n${TABLE}\`\`\``],
    ["CRLF", TABLE.replaceAll("\n", "\r\n")],
    ["semicolons", `sep=;\n${TABLE.replaceAll(",", ";")}`],
    ["tabs", TABLE.replaceAll(",", "\t")],
    ["quotes and spaces", TABLE.replace(/[^,\n]+/g, ' "$&"')],
    ["title rows", `Indicators,,,\nSource:,https://reports.example/,,\n\n${TABLE}`],
    ["empty rows", TABLE.replaceAll("\n", "\n\n,,,\n")],
    ["another letter case", TABLE.replace(/^.*/, "TYPE,Indicator,First Seen,REFERENCE")],
    ["a header in a comment", `# A feed of addresses, domains\n# ${TABLE}# End`],
    ["a repeated header", `${TABLE}type,indicator,first_seen,reference\n`],
  ])("gives the same result for %s", async (_, content) => {
    const toolset = intel({ "feed.csv": content });
    expect(await toolset.open()).toMatchObject({ summary: "2 indicators in 1 threat list.", gaps: [] });
    expect(await listed(toolset, "bad.example", "https://reports.example/2")).toEqual([
      {
        indicator: "bad.example",
        list: "feed.csv",
        type: "domain",
        first_seen: "Café",
        reference: "https://reports.example/2",
      },
    ]);
  });

  it.each([
    ["203.0.113.7;0,9\nbad.example;0,5", "bad.example"],
    ["http://bad.example/a;0,9\nhttp://bad.example/b;0,5", "http://bad.example/b"],
    ["203.0.113.7|scanner, ssh\nbad.example|C2, new", "bad.example"],
    ["203.0.113.7,scanner; ssh\nbad.example,C2; new", "bad.example"],
  ])("finds the delimiter of %j, which has no header and holds another", async (content, indicator) => {
    const toolset = intel({ "feed.csv": content });
    expect(await toolset.open()).toMatchObject({ summary: "2 indicators in 1 threat list.", gaps: [] });
    expect(await listed(toolset, indicator)).toMatchObject([{ indicator }]);
  });

  it("reads plain lists with comments, remarks and hosts-file lines", async () => {
    const lines = [
      "Blocked this week",
      "# 192.0.2.1",
      "198.51.100.0/24 ; case 12",
      "203.0.113.7   # scanner",
      "127.0.0.1 localhost",
      "0.0.0.0 ads.example",
      '- "https://files.example/a,b"',
      "192.0.2.8, 192.0.2.9",
    ];
    const toolset = intel({ "a.txt": lines.join("\n") });
    const asked = [
      "192.0.2.1",
      "198.51.100.3",
      "203.0.113.7",
      "ads.example",
      "files.example/a,b",
      "192.0.2.9",
    ];
    expect((await toolset.open()).gaps).toEqual([]);
    expect(await listed(toolset, ...asked)).toEqual([
      { indicator: "198.51.100.0/24", list: "a.txt", note: "case 12" },
      { indicator: "203.0.113.7", list: "a.txt", note: "scanner" },
      { indicator: "ads.example", list: "a.txt" },
      { indicator: "https://files.example/a,b", list: "a.txt" },
      { indicator: "192.0.2.9", list: "a.txt" },
    ]);
  });

  it("reads every indicator column, but not file names or reporters", async () => {
    const [md5, sha1] = ["a1".repeat(16), "b2".repeat(20)];
    const toolset = intel({
      "a.csv": `file_name,MD5,SHA-1,reporter_email\nx.zip,${md5},${sha1},me@soc.example`,
    });
    const result = await callTool(toolset, "check_indicators", {
      values: [md5, sha1, "x.zip", "me@soc.example"],
    });
    expect(fieldOf(result, "indicator")).toEqual([md5, sha1]);
  });

  it("reads tables with no header, or with names that it does not know", async () => {
    const toolset = intel({
      "a.csv": "12/25/2026,203.0.113.7,https://reports.example/1\n",
      "b.csv": "Datum;Adresse\n25.12.2026;203.0.113.7\n",
    });
    expect(await listed(toolset, "203.0.113.7", "reports.example/1")).toEqual([
      { indicator: "203.0.113.7", list: "a.csv", note: "12/25/2026, https://reports.example/1" },
      { indicator: "203.0.113.7", list: "b.csv", datum: "25.12.2026" },
    ]);
  });

  it("keeps line breaks in quoted cells, and loses no row to a stray quote", async () => {
    const toolset = intel({ "a.csv": 'ip,note\n192.0.2.1,"open\n192.0.2.2,x\n192.0.2.3,"two\n""lines"""\n' });
    const result = await callTool(toolset, "check_indicators", { values: ["192.0.2.2", "192.0.2.3"] });
    expect(fieldOf(result, "note")).toEqual(["x", 'two\n"lines"']);
  });

  it("counts unreadable lines as a gap and keeps the rest", async () => {
    const toolset = intel({ "a.txt": `203.0.113.999\nbad.example\n192.0.2.0/40\n${"x".repeat(70_000)}\n` });
    expect((await toolset.open()).gaps).toEqual([
      "a.txt: 3 lines with no readable indicator (line 1, 3, 4).",
    ]);
    expect(await listed(toolset, "bad.example")).toHaveLength(1);
  });

  it("proves no absence while one of the lists cannot be read", async () => {
    const toolset = intel({
      "a.txt": "bad.example",
      "b.gz": gzipSync("192.0.2.1"),
      "README.md": "Our\nlists",
    });
    const result = await callTool(toolset, "check_indicators", { values: ["192.0.2.1"] });
    expect(result).toMatchObject({ status: "empty", truncated: true });
    expect(result.notes.slice(1)).toEqual([expect.stringContaining("b.gz is not text")]);
  });

  it("tells an empty folder from one that is missing or unreadable", async () => {
    expect((await intel({ "a.csv": "indicator,type\n" }).open()).status).toBe("empty");
    expect((await intel({ "a.html": "<html>\n<p>Rate limit</p>" }).open()).status).toBe("down");
    const missing = await createIntelToolset("intel", { paths: [join(folderWith({}), "gone")] }).open();
    expect(missing).toMatchObject({
      status: "down",
      summary: expect.stringContaining("gone does not exist"),
    });
  });

  it("follows lists that change, appear and go", async () => {
    const folder = folderWith({ "a.txt": "192.0.2.1" });
    const tool = await toolOf(createIntelToolset("intel", { paths: [folder] }), "check_indicators");
    const values = ["192.0.2.1", "192.0.2.22"];
    writeFiles(folder, { "a.txt": "192.0.2.22", "new/b.txt": "192.0.2.1" });
    expect(fieldOf(await runTool(tool, { values }), "list")).toEqual(["new/b.txt", "a.txt"]);
    rmSync(folder, { recursive: true });
    expect((await runTool(tool, { values })).status).toBe("error");
  });
});
