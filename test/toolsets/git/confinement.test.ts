import { generateKeyPairSync } from "node:crypto";
import { chmodSync, existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import type { Toolset } from "../../../src/domain/tools.js";
import { callTool, fieldOf, folderWith, toolOf, writeFiles } from "../call-tool.js";
import { commit, git, newRepository, toolsetAt } from "./repositories.js";

/** What every tool has to say about a file. */
async function everything(code: Toolset, path: string, text: string): Promise<string> {
  const results = [
    await callTool(code, "git_files", {}),
    await callTool(code, "git_search", { text }),
    await callTool(code, "git_read", { path }),
    await callTool(code, "git_blame", { path }),
    await callTool(code, "git_log", {}),
    await callTool(code, "git_diff", {}),
    await callTool(code, "git_diff", { commit: "HEAD~1" }),
  ];
  return JSON.stringify(results);
}

/** A program that leaves a file behind if anything runs it. */
function tripwire(): { program: string; wasRun: () => boolean } {
  const folder = folderWith({ program: '#!/bin/sh\ntouch "$0.ran"\n' });
  const program = join(folder, "program");
  chmodSync(program, 0o755);
  return { program, wasRun: () => existsSync(`${program}.ran`) };
}

describe("git confinement", () => {
  it("refuses options, revision syntax and paths that lead out", async () => {
    const folder = newRepository();
    commit(folder, "Add", { a: "x" });
    const read = await toolOf(toolsetAt(folder), "git_read");
    for (const ref of [
      "--output=x",
      "-p",
      "HEAD:a",
      ":/Add",
      "HEAD@{1}",
      "a..b",
      "HEAD^@",
      "a b",
      "",
      "stash",
    ]) {
      expect(read.prepare({ path: "a", ref })).toHaveProperty("problem");
    }
    for (const path of ["../a", "b/../../a", join(folder, "a"), "a\0"]) {
      expect(read.prepare({ path })).toHaveProperty("problem");
    }
  });

  it("takes odd paths literally, and sees only what is committed", async () => {
    const folder = newRepository();
    symlinkSync(join(folderWith({ outside: "beyond the link" }), "outside"), join(folder, "link"));
    commit(folder, "Add", { "--help": "dashes", "a.txt": "committed" });
    writeFiles(folder, { "a.txt": "stashed" });
    git(folder, ["stash"]);
    writeFiles(folder, { "a.txt": "edited", "new.txt": "untracked" });
    const code = toolsetAt(folder);
    const read = async (path: string): Promise<unknown[]> =>
      fieldOf(await callTool(code, "git_read", { path }), "text");

    expect(fieldOf(await callTool(code, "git_blame", { path: "--help" }), "text")).toEqual(["dashes"]);
    expect(await read("a.txt")).toEqual(["committed"]);
    expect(await read("link")).toEqual([expect.stringMatching(/outside$/)]);
    for (const path of ["new.txt", ".git/config", "*.txt", ":(glob)*.txt"])
      expect(await read(path)).toEqual([]);
    expect((await callTool(code, "git_log", {})).rows).toHaveLength(1);
  });

  it("shows nothing outside a subfolder", async () => {
    const folder = newRepository();
    commit(folder, "Outside one", { "outside/moved": "shared word\n", "outside/stays": "outside word\n" });
    git(folder, ["mv", "outside/moved", "moved"]);
    writeFiles(folder, { "app/keep": "" });
    git(folder, ["mv", "moved", "app/moved"]);
    commit(folder, "Bring in", { "app-outside": "word" });
    git(folder, ["switch", "-c", "side", "HEAD~1"]);
    commit(folder, "Outside two", { "outside/stays": "outside word again\n" });
    git(folder, ["switch", "main"]);
    git(folder, ["merge", "side", "-m", "Merge the outside work"]);
    const code = toolsetAt(join(folder, "app"));

    const seen = await everything(code, "moved", "word");
    expect(seen).toContain("shared word");
    expect(seen).not.toMatch(/outside|"error"/i);
    for (const tool of ["git_files", "git_log", "git_diff"]) {
      expect((await callTool(code, tool, { path: ":/" })).rows).toEqual([]);
    }
  });

  it("runs no program that the repository configures", async () => {
    const { program, wasRun } = tripwire();
    const folder = newRepository();
    commit(folder, "One", { ".gitattributes": "* diff=own filter=own\n", a: "one\n" });
    commit(folder, "Two", { a: "two\n" });
    const programs = ["diff.external", "diff.own.command", "diff.own.textconv", "filter.own.clean"];
    for (const key of [...programs, "filter.own.smudge", "core.fsmonitor", "core.pager", "gpg.program"]) {
      git(folder, ["config", key, program]);
    }
    git(folder, ["config", "log.showSignature", "true"]);
    git(folder, ["config", "color.ui", "always"]);
    git(folder, ["config", "blame.ignoreRevsFile", program]);

    const seen = await everything(toolsetAt(folder), "a", "two");
    expect(seen).toContain("-one\\n+two");
    expect(seen).not.toContain('"error"');
    expect(wasRun()).toBe(false);
  });

  it("does not fetch what a partial clone lacks", async () => {
    const { program, wasRun } = tripwire();
    const [origin, clone] = [newRepository(), folderWith({})];
    commit(origin, "One", { a: "one\n" });
    git(origin, ["config", "uploadpack.allowFilter", "true"]);
    git(clone, ["clone", "--bare", "--filter=blob:none", `file://${origin}`, "."]);
    git(clone, ["config", "remote.origin.uploadpack", program]);

    expect((await callTool(toolsetAt(clone), "git_search", { text: "one" })).status).toBe("error");
    expect(wasRun()).toBe(false);
  });
});

describe("secrets in a repository", () => {
  const pem = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({
    type: "pkcs8",
    format: "pem",
  });
  const keyLines = pem.toString().trim().split("\n");
  const password = ["not", "real", "Zq7x"].join("-");

  function leaky(): Toolset {
    const folder = newRepository();
    const file = (key: string[]): string =>
      ["before", ...key, "after", `password=${password}`, ""].join("\n");
    commit(folder, `Set password=${password}`, { config: file(keyLines) });
    commit(folder, "Change the middle of the key", { config: file(keyLines.with(12, "A".repeat(64))) });
    return toolsetAt(folder);
  }

  it("are in no result, even one that starts in the middle of a key", async () => {
    const code = leaky();
    const middle = { path: "config", line: 10, lines: 3 };
    const parts = [await callTool(code, "git_read", middle), await callTool(code, "git_blame", middle)];
    const seen = (await everything(code, "config", "a")) + JSON.stringify(parts);
    for (const secret of [password, ...keyLines.slice(1, -2)]) expect(seen).not.toContain(secret);
    expect(seen).toContain("[REDACTED:private-key:");
  });

  it("give the same answer to a right guess as to a wrong one", async () => {
    const code = leaky();
    for (const [tool, argument] of Object.entries({ git_search: "text", git_log: "message" })) {
      const guess = (text: string): Promise<unknown> => callTool(code, tool, { [argument]: text });
      expect(await guess("password=not-r")).toEqual(await guess("password=not-x"));
    }
  });

  it("can be followed by their marker, and leave line numbers as they were", async () => {
    const code = leaky();
    const [line = ""] = fieldOf(await callTool(code, "git_search", { text: "password=" }), "text");
    const found = await callTool(code, "git_search", { text: line.replace("password=", "") });
    expect(fieldOf(found, "line")).toEqual([String(keyLines.length + 3)]);
  });
});
