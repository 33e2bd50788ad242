import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { callTool, fieldOf, folderWith, runTool, toolOf } from "../call-tool.js";
import { commit, git, newRepository, toolsetAt } from "./repositories.js";

function history() {
  const folder = newRepository();
  const first = commit(folder, "Add the deploy script", {
    "ci/deploy.sh": "set -e\nmake\n",
    "é b.txt": "x\n",
  });
  const second = commit(
    folder,
    "Speed up\n\nA longer story.",
    { "ci/deploy.sh": "set -e\nFetch Helper.example\nmake\n" },
    { author: "ben", at: "2026-03-02T12:00:00+02:00" },
  );
  return { folder, first, second, code: toolsetAt(folder) };
}

describe("git tools", () => {
  it("search one commit's files for literal text in any letter case", async () => {
    const { code, first } = history();
    const found = await callTool(code, "git_search", { text: "helper.EXAMPLE", path: "./ci/" });
    expect(found.rows.map((row) => row.record?.fields)).toEqual([
      { path: "ci/deploy.sh", line: "2", text: "Fetch Helper.example" },
    ]);
    expect((await callTool(code, "git_search", { text: "h.lper" })).status).toBe("empty");
    const before = await callTool(code, "git_search", { text: "helper", ref: first });
    expect(before).toMatchObject({ status: "empty", truncated: false });
  });

  it("search UTF-16 and long lines, page, and say what was too large", async () => {
    const folder = newRepository();
    commit(folder, "Add", {
      "a.ps1": Buffer.from("\ufeffone\r\nneedle\r\n", "utf16le"),
      "b.js": `${"x".repeat(9000)} needle ${"y".repeat(9000)}`,
      "c.bin": "needle\0\0",
      "d.txt": "large\n".repeat(400_000),
    });
    const code = toolsetAt(folder);
    const all = await callTool(code, "git_search", { text: "needle" });
    expect(fieldOf(all, "text")).toEqual(["needle", expect.stringMatching(/^…x{199} needle y+…$/)]);
    expect(all.truncated).toBe(true);
    expect(all.notes.join(" ")).toContain("1 file over 2 MB (d.txt)");
    expect((await callTool(code, "git_search", { text: "needle", limit: 1 })).notes[1]).toContain("offset 1");
    expect((await callTool(code, "git_read", { path: "c.bin" })).notes).toEqual(["c.bin is a binary file."]);
    expect((await callTool(code, "git_diff", {})).truncated).toBe(true);
  });

  it("list and read files, and say what is not shown", async () => {
    const { code } = history();
    expect(fieldOf(await callTool(code, "git_files", {}), "path")).toEqual(["ci/deploy.sh", "é b.txt"]);
    const old = await callTool(code, "git_read", { path: "ci/deploy.sh", ref: "main~1" });
    expect([fieldOf(old, "text"), old.truncated]).toEqual([["set -e\nmake"], false]);
    const part = await callTool(code, "git_read", { path: "ci/deploy.sh", line: 3 });
    expect([fieldOf(part, "lines"), part.truncated]).toEqual([["3-3"], true]);
  });

  it.each([
    ["git_read", { path: "ci" }, "is a folder"],
    ["git_read", { path: "ci/deploy.sh", line: 9 }, "has 3 lines"],
    ["git_search", { text: "make", path: "cj" }, "no file or folder cj"],
    ["git_log", { path: "cj" }, "No commit"],
    ["git_diff", { commit: "nowhere" }, "no branch, tag or commit nowhere"],
  ])("answer %s %j with an error that can be mended", async (tool, args, message) => {
    const result = await callTool(history().code, tool, args);
    expect(result).toMatchObject({
      status: "error",
      badQuery: true,
      notes: [expect.stringContaining(message)],
    });
  });

  it("list the commits of every branch, by person, message, path and time", async () => {
    const { code, folder, first, second } = history();
    git(folder, ["switch", "-c", "side"]);
    const backdated = commit(folder, "Tidy", { other: "x" }, { at: "2001-01-01T00:00:00Z" });
    git(folder, ["switch", "main"]);
    const ids = async (args: object): Promise<unknown[]> =>
      fieldOf(await callTool(code, "git_log", args), "commit");

    expect(await ids({})).toEqual([second, first, backdated]);
    expect(await ids({ ref: "side", from: "2026-03-02" })).toEqual([second]);
    expect(await ids({ ref: "main", to: "2026-03-01T10:00:00" })).toEqual([first]);
    expect(await ids({ path: "é b.txt" })).toEqual([first]);
    expect(await ids({ author: "BEN@" })).toEqual([second]);
    expect((await callTool(code, "git_log", { message: "longer" })).rows).toMatchObject([
      {
        record: {
          at: "2026-03-02T10:00:00.000Z",
          fields: { author: "ben <ben@corp.example>", parents: first, files: "modified ci/deploy.sh" },
        },
      },
    ]);
  });

  it("show what a commit, a first commit, a rename and a range changed", async () => {
    const { code, folder, first, second } = history();
    git(folder, ["mv", "é b.txt", "c.txt"]);
    commit(folder, "Rename", {});
    const fields = async (args: object): Promise<unknown[]> =>
      (await callTool(code, "git_diff", args)).rows.map((row) => row.record?.fields);

    expect(await fields({ commit: second })).toMatchObject([
      { subject: "Speed up", hunk: "-1,2 +1,3", patch: " set -e\n+Fetch Helper.example\n make" },
    ]);
    expect(await fields({ commit: first, path: "ci" })).toMatchObject([{ patch: "+set -e\n+make" }]);
    expect(await fields({})).toMatchObject([{ change: "renamed", oldPath: "é b.txt", path: "c.txt" }]);
    expect(fieldOf(await callTool(code, "git_diff", { base: first }), "author")).toEqual([
      undefined,
      undefined,
    ]);
  });

  it("blame lines on the commit's own author, whatever the mail map says", async () => {
    const { code, folder } = history();
    commit(folder, "Map", { ".mailmap": "ana <ana@corp.example> <ben@corp.example>\n" });
    const { rows } = await callTool(code, "git_blame", { path: "ci/deploy.sh", line: 2 });
    expect(rows.map((row) => row.record?.fields)).toMatchObject([
      { author: "ben <ben@corp.example>", lines: "2-2", text: "Fetch Helper.example" },
      { author: "ana <ana@corp.example>", lines: "3-3", text: "make" },
    ]);
  });

  it("work on bare and shallow clones, and say that history is missing", async () => {
    const clones = folderWith({});
    git(clones, ["clone", "--bare", "--depth=1", `file://${history().folder}`, "bare"]);
    const code = toolsetAt(join(clones, "bare"));
    expect((await code.open()).gaps).toEqual([expect.stringContaining("shallow")]);
    expect((await callTool(code, "git_blame", { path: "ci/deploy.sh" })).rows).toHaveLength(1);
  });

  it("tell a repository with no commits from a folder that is not one", async () => {
    expect((await toolsetAt(newRepository()).open()).status).toBe("empty");
    expect((await toolsetAt(folderWith({})).open()).summary).toContain("not a git repository");
    expect((await toolsetAt(join(folderWith({}), "gone")).open()).status).toBe("down");
  });

  it("stop when they are aborted", async () => {
    const tool = await toolOf(history().code, "git_log");
    await expect(runTool(tool, {}, AbortSignal.abort(new Error("Stopped")))).rejects.toThrow("Stopped");
  });
});
