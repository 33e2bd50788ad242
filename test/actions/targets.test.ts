import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { definitions } from "../../src/actions/definition.js";
import { loadSettings } from "../../src/cli/config/settings.js";
import type { Parameter } from "../../src/domain/actions.js";
import { packagePath } from "../../src/domain/paths.js";
import type { CaseRecord } from "../../src/domain/store.js";
import { fits, isProtected } from "../../src/domain/targets.js";
import type { View } from "../../src/domain/team.js";
import { checkProposals } from "../../src/investigation/proposals.js";
import { aCase, aFinding } from "../support/case-files.js";
import { scratchFolder } from "../support/incident.js";
import { settingsFor } from "./rig.js";

const of = (kind: Parameter["kind"], pattern = ".+"): Parameter => ({ kind, pattern, fields: [] });
const target = (value: string, parameter = "user") => ({ parameter, value, aliases: [] });
const SUSPEND = {
  title: "Suspend",
  parameters: { user: { kind: "account" } },
  protected: ["ceo@example.com"],
  request: { url: "https://idp.example/users/{user}/suspend" },
};
const define = async (changes: object, env?: Record<string, string>) =>
  definitions((await settingsFor({ actions: { suspend: { ...SUSPEND, ...changes } } }, env)).actions)[0]!;

describe("a value", () => {
  it.each([
    ".",
    "..",
    "a/../b",
    "..\\a",
    "a\nb",
    "a\u202eb",
    "a\u200bb",
    " a",
    "cut…",
    "[REDACTED:key:0a1b2c3d]",
    "",
  ])("cannot be %j, whatever the pattern", (value) => expect(fits(of("id", "[^]*"), value)).toBe(false));

  it("must be of its kind, and match all of the pattern", () => {
    const fitting = (parameter: Parameter, values: string) =>
      values.split(" ").filter((each) => fits(parameter, each));
    expect(fitting(of("account"), "a@b.example CORP\\a a,b * -rf")).toEqual(["a@b.example", "CORP\\a"]);
    expect(fitting(of("address"), "10.0.0.1 2001:0db8::1 010.0.0.1 10.01.0.1 0.0.0.0/0 abc")).toEqual([
      "10.0.0.1",
      "2001:0db8::1",
    ]);
    expect(fitting(of("host", "db-\\d|web"), "db-1 db-12 aweb")).toEqual(["db-1"]);
  });

  it.each([
    [
      "account",
      "CEO@example.com",
      "ceo CORP\\Ceo ceo+x@example.com arn:aws:iam::1:user/ceo ｃeo",
      "ceo2 vice.ceo",
    ],
    ["account", "CORP\\admin-*", "admin-1@example.com ADMIN-x", "badmin-1"],
    ["account", "*@board.example", "a@Board.example", "a@example.com"],
    ["host", "dc-1.corp.example", "DC-1 CORP\\DC-1$ dc-1.corp.example.", "dc-10"],
    ["host", "10.1.0.0/16", "10.1.2.3", "10.2.0.1 db-1"],
    ["address", "10.0.0.0/8", "10.9.9.9 ::ffff:10.0.0.1 ::ffff:a00:1", "11.0.0.1"],
    ["id", "10.0.0.1", "10.0.0.0/8 0.0.0.0/0", "10.0.1.0/24"],
    ["domain", "*.example.com", "A.example.com.", "example.com.evil.example"],
  ] as const)("of the kind %s is protected by %s", (kind, entry, covered, others) => {
    const values = `${covered} ${others}`.split(" ");
    expect(values.filter((value) => isProtected(of(kind), target(value), [entry]))).toEqual(
      covered.split(" "),
    );
  });

  it("is encoded for its place, and is never read as a template", async () => {
    const value = 'a/b?c=d&e#f"},"g":"{user}$&\\';
    const request = { url: "https://idp.example/u/{user}?who={user}", body: { ids: ["{user}"], n: 1 } };
    const [line = "", body = ""] = (await define({ request }))
      .offer([target(value)], false)!
      .text.split("\n");
    const url = new URL(line.replace("POST ", ""));
    expect([url.host, ...url.pathname.split("/").map(decodeURIComponent)]).toEqual([
      "idp.example",
      "",
      "u",
      value,
    ]);
    expect([...url.searchParams]).toEqual([["who", value]]);
    expect(JSON.parse(body)).toEqual({ ids: [value], n: 1 });
  });
});

describe("a definition", () => {
  it.each([
    [{ request: { url: "https://{user}.example/x" } }, /request\.url/],
    [{ request: { url: "https://idp.example{user}" } }, /request\.url/],
    [{ request: { url: "https://idp.example/x#{user}" } }, /only in its path or query/],
    [{ request: { url: "https://idp.example/x" } }, /must use "\{user\}"/],
    [{ undo: { url: "https://idp.example/{usr}" } }, /not a parameter/],
    [{ headers: { "x-user": "{user}" } }, /only in url, body or arguments/],
    [{ headers: { "x-key": "a\nb" } }, /actions\.suspend: the x-key header/],
    [{ request: { tool: "x", arguments: { a: "{user}" } } }, /tool and server/],
    [{ request: { tool: "x", url: "https://idp.example/{user}" } }, /either url/],
    [{ parameters: { user: { kind: "id" } } }, /user\.fields/],
    [{ parameters: { user: { kind: "account", pattern: "a)|(b" } } }, /regular expression/],
    [{ approvers: 3 }, /approvers/],
  ])("is refused with %j", (changes, why) => expect(define(changes)).rejects.toThrow(why));

  it("shows a secret by its name, and stays the same action when a header's is rotated", async () => {
    const changes = {
      headers: { Authorization: "SSWS ${TOKEN}" },
      request: { url: "${BASE}/{user}?key=${KEY}", body: { key: "${KEY}" } },
    };
    const env = { BASE: "https://idp.example/hook", KEY: 'se"cret-1', TOKEN: "token-1" };
    const offer = async (more: object) =>
      (await define(changes, { ...env, ...more })).offer([target("ann")], false)!;
    const first = await offer({});
    expect(first.text).toBe('POST ${BASE}/ann?key=${KEY}\n{"key":"${KEY}"}');
    expect((await offer({ TOKEN: "token-2" })).digest).toBe(first.digest);
    expect((await offer({ BASE: "https://other.example" })).digest).not.toBe(first.digest);
  });

  it("takes its tools away from every toolset", async () => {
    const server = { url: "https://idp.example/mcp" };
    const tool = (name: string) => ({ tool: name, arguments: { user: "{user}" } });
    const actions = { suspend: { ...SUSPEND, server, request: tool("off"), undo: tool("on") } };
    const allowing = (...allow: string[]) =>
      settingsFor({ actions, toolsets: { idp: { type: "mcp", experts: "access", ...server, allow } } });
    expect((await allowing("read", "off", "on")).toolsets.idp).toMatchObject({ allow: ["read"] });
    await expect(allowing("off")).rejects.toThrow("no role may use an action's tool");
  });

  it("can be copied from the manual", async () => {
    const manual = await readFile(packagePath("docs/actions.md"), "utf8");
    const env = { OKTA_TOKEN: "a", FALCON_CLIENT_ID: "b", FALCON_CLIENT_SECRET: "c", FIREWALL_TOKEN: "d" };
    const [folder, texts] = [await scratchFolder(), [] as (string | undefined)[]];
    for (const [, yaml = ""] of manual.matchAll(/```yaml\n([^]*?)```/g)) {
      await writeFile(join(folder, "casethread.yml"), yaml);
      for (const rule of definitions((await loadSettings({ folder, env })).actions)) {
        const targets = Object.keys(rule.parameters).map((name) => target("X", name));
        texts.push(...[false, true].map((isUndo) => rule.offer(targets, isUndo)?.text));
      }
    }
    const falcon = "POST https://api.crowdstrike.com/devices/entities/devices-actions/v2?action_name=";
    expect(texts).toEqual([
      "POST https://example.okta.com/api/v1/users/X/lifecycle/suspend",
      "POST https://example.okta.com/api/v1/users/X/lifecycle/unsuspend",
      `${falcon}contain\n{"ids":["X"]}`,
      `${falcon}lift_containment\n{"ids":["X"]}`,
      'Tool block\n{"address":"X"}',
      undefined,
    ]);
  });
});

describe("a proposal", () => {
  const ANN = {
    source: "idp",
    at: null,
    fields: { who: "ann", id: "u1", file: "bob" },
    facets: { user: "ann" },
  };
  const CITATION = { evidenceId: "E1", quote: "ann", basis: "primary" as const, rows: [0], times: [] };

  /** What is said of a proposal for `value`, when a finding quotes the first of two records. */
  async function judged(
    value: string,
    { record = {}, finding = {}, citation = {}, rule = {}, verdict = {} } = {},
  ) {
    const other = { ...ANN, fields: { who: "eve" }, facets: { user: "eve" } };
    const rows = [{ ...ANN, ...record }, other].map((each) => ({ record: each, computed: {} }));
    const stored = { evidence: async () => [{ id: "E1", rows }] } as unknown as CaseRecord;
    const findings = [aFinding({ score: 0.9, citations: [{ ...CITATION, ...citation }], ...finding })];
    const view = {
      file: aCase({ findings, mode: "team" }),
      actions: [await define(rule)],
    } as unknown as View;
    const asked = [{ name: "suspend", values: [{ parameter: "user", value }] }];
    const { kept, dropped } = await checkProposals(
      stored,
      view,
      { verdict: "malicious", heldBack: [], ...verdict },
      asked,
    );
    return [...kept.map(({ requests }) => requests[0]!.text), ...dropped].join();
  }

  it("is kept for the record's own account, or the field that the operator names", async () => {
    expect(await judged("ann")).toBe("POST https://idp.example/users/ann/suspend");
    const parameters = { user: { kind: "account", fields: ["id"] } };
    expect(await judged("u1", { rule: { parameters } })).toBe("POST https://idp.example/users/u1/suspend");
    expect(await judged("u1", { rule: { parameters, protected: ["ann"] } })).toMatch(/is protected/);
  });

  it.each([
    ["a part of a value", "an", {}],
    ["a facet cut from a longer field", "ann", { record: { fields: { line: "by ann" } } }],
    ["another spelling", "ANN", {}],
    ["a row that nobody quoted", "eve", {}],
    ["a field of another kind", "bob", {}],
    ["an outsider's field", "ann", { record: { outsider: ["who"] } }],
    ["an outsider's quote", "ann", { citation: { outsider: true } }],
    ["a failed sign-in", "ann", { record: { meaning: "failed sign-in" } }],
    ["a computed row", "ann", { citation: { basis: "derived" } }],
    ["an unverified finding", "ann", { finding: { verified: false } }],
    ["a weak finding", "ann", { finding: { score: 0.4 } }],
    ["a report of injected text", "ann", { finding: { injection: true } }],
  ])("is left out for %s", async (_, value, changes) => {
    expect(await judged(value, changes)).toBe("Left out “Suspend”: no trusted record names its target.");
  });

  it.each([{ verdict: "benign" }, { verdict: "inconclusive", heldBack: ["No fact holds."] }])(
    "is left out for the verdict %j",
    async (verdict) => expect(await judged("ann", { verdict })).toMatch(/does not call for it/),
  );
});
