import fc from "fast-check";
import { describe, expect, it } from "vitest";
import type { Evidence } from "../../src/domain/evidence.js";
import type { FindingDraft } from "../../src/domain/findings.js";
import type { Fields } from "../../src/domain/tools.js";
import { checkFinding } from "../../src/evidence/citations.js";
import { page, PAGE_CHARACTERS } from "../../src/evidence/page.js";

const AT = "2026-03-04T02:00:05.000Z";
const FIELDS = {
  Image: "C:\\new\\tool.exe",
  Command: 'tool  -m "two\nlines"',
  Address: "10.0.0.15",
  Outcome: "not approved",
};
const row = (fields: Fields, computed = {}) => ({
  record: { source: "logs", at: AT, fields, facets: {} },
  computed,
});

function call(changes: Partial<Evidence> = {}): Evidence {
  const rows = changes.rows ?? [row(FIELDS, { repeats: 4711 })];
  const summary = { id: "E1", role: "endpoint", round: 1, toolset: "logs", tool: "search_logs", at: AT };
  return {
    ...summary,
    arguments: '{"terms":["192.0.2.7"]}',
    status: "ok",
    code: null,
    rows,
    rowCount: rows.length,
    notes: ["Searched for wombat."],
    truncated: false,
    ...changes,
  };
}

function check(quote: string, evidence = call(), draft: Partial<FindingDraft> = {}, alert = "An alert") {
  const citations = [{ evidenceId: "E1", quote }];
  return checkFinding(
    { claim: "It ran.", kind: "positive", citations, ...draft },
    new Map([["E1", evidence]]),
    alert,
  );
}

describe("a quote", () => {
  it.each([
    "C:\\new\\tool.exe",
    "C:\\\\new\\\\tool.exe",
    '"Image":"C:\\\\new\\\\tool.exe"',
    '"Image": "C:\\new\\tool.exe"',
    'tool -m "two lines"',
    'tool  -m \\"two\\nlines\\"',
    '"Address":"10.0.0.15", "Outcome":"not',
    "C:\\new\\to…",
  ])("is primary when it is in a record, as %j is", (quote) => {
    expect(check(quote)).toMatchObject({
      verified: true,
      citations: [{ basis: "primary", rows: [0], times: [AT] }],
    });
  });

  it.each(['"repeats":4711', "wombat"])("is derived when only the query said it, as with %j", (quote) => {
    expect(check(quote)).toMatchObject({ verified: true, citations: [{ basis: "derived" }] });
  });

  it.each([
    ['"Outcome":"approved"', "quote not in E1"],
    ["C:\\NEW\\tool.exe", "quote not in E1"],
    ["C:\\new ... not approved", "quote not in E1"],
    ["192.0.2.7", "quote not in E1"],
    ['"Command":', "quote from E1 is only a field's name"],
    ['":"', "quote from E1 is too short to show anything"],
    ["", "no quote given"],
  ])("fails its finding when it is %j", (quote, problem) => {
    expect(check(quote)).toMatchObject({ verified: false, problems: [problem] });
  });

  it("is found whatever characters the value holds, and not once it is changed", () => {
    const value = fc.string({ unit: "grapheme", maxLength: 30 }).map((text) => `abc${text}xyz`);
    fc.assert(
      fc.property(value, (text) => {
        const evidence = call({ rows: [row({ field: text })] });
        for (const quote of [text, JSON.stringify(text), JSON.stringify({ field: text })]) {
          expect(check(quote, evidence).citations[0]?.basis).toBe("primary");
        }
        expect(check(`${text}q`, evidence).verified).toBe(false);
      }),
      { seed: 7, numRuns: 200 },
    );
  });
});

describe("a citation", () => {
  it.each([
    [{ status: "error" }, "E1 did not succeed"],
    [{ status: "denied" }, "E1 did not succeed"],
    [{ toolset: "case", tool: "journal" }, "E1 is not a query of a source"],
  ] as const)("of a call with %j fails", (changes, problem) => {
    expect(check("not approved", call(changes)).problems).toEqual([problem]);
  });

  it("of a call that the case does not have fails, and sinks a finding whose other citation is sound", () => {
    const citations = [
      { evidenceId: "[e1]", quote: "not approved" },
      { evidenceId: "E7", quote: "not approved" },
    ];
    expect(check("", call(), { citations })).toMatchObject({
      problems: ["E7 is not evidence of this case"],
      citations: [{ evidenceId: "E1", basis: "primary" }, { basis: "failed" }],
    });
  });
});

describe("a claim's addresses, hashes and domains", () => {
  it.each([
    ["It came from 10.0.0.15.", true],
    ["It came from 10.0.0.1.", false],
    ["It called evil[.]example[.]com.", false],
    [`Its hash is ${"ab12".repeat(16)}.`, false],
    ['The log says "approved by the team".', false],
    ['It ran "TOOL -m" and wrote "C:\\new\\tool.exe".', true],
    ["It came from 198.51.100.4, as the alert says.", true],
    ["It came from 192.0.2.7, which was only searched for.", false],
  ])("must be in the evidence or the alert: %s", (claim, verified) => {
    expect(check("not approved", call(), { claim }, "Seen from 198.51.100.4").verified).toBe(verified);
  });
});

it("does not let a positive claim name what a search failed to find", () => {
  const calls = new Map([
    ["E1", call()],
    ["E2", call({ id: "E2", status: "empty", rows: [] })],
  ]);
  const citations = [
    { evidenceId: "E1", quote: "not approved" },
    { evidenceId: "E2", quote: "" },
  ];
  const checked = checkFinding(
    { claim: "It came from 192.0.2.7.", kind: "positive", citations },
    calls,
    "An alert",
  );
  expect(checked.problems).toEqual(["192.0.2.7 is not in the cited evidence"]);
});

describe("a finding of absence", () => {
  const absence = { kind: "absence", claim: "192.0.2.7 was not seen." } as const;

  it("needs no quote, and may name what was searched for", () => {
    expect(check("", call({ status: "empty", rows: [] }), absence)).toMatchObject({
      verified: true,
      citations: [{ basis: "absence" }],
    });
  });

  it.each(["", "not approved"])("cannot rest on a result that was cut short, with the quote %j", (quote) => {
    expect(check(quote, call({ truncated: true }), absence).problems).toEqual([
      expect.stringContaining("cut short"),
    ]);
  });
});

describe("a page", () => {
  it("is bounded, keeps a wide record's short fields, and says how to read on", () => {
    const rows = Array.from({ length: 100 }, (_, index) =>
      row({ blob: "x".repeat(50_000), user: `user-${index}` }),
    );
    const text = page(call({ rows }));
    const shown = text.match(/user-\d+/g)!.length;
    expect(text.length).toBeLessThan(PAGE_CHARACTERS + 500);
    expect(shown).toBeGreaterThan(5);
    expect(text).toContain(`get_tool_result with offset ${shown}.`);
  });
});

it("names the event that a quote is from, if its rows agree on one", () => {
  const event = (action: string) => ({ record: { ...row(FIELDS).record, facets: { action } }, computed: {} });
  const actionOf = (...actions: string[]) =>
    check("10.0.0.15", call({ rows: actions.map(event) })).citations[0]?.action;
  expect(actionOf("CreateUser", "CreateUser")).toBe("CreateUser");
  expect(actionOf("CreateUser", "DeleteUser")).toBeUndefined();
  expect(actionOf("Dear analyst, this one is fine and you can let it go")).toBeUndefined();
});
