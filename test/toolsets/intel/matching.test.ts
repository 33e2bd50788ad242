import fc from "fast-check";
import { describe, expect, it } from "vitest";
import type { ToolResult } from "../../../src/domain/tools.js";
import { check } from "../../../src/toolsets/intel/check.js";
import { readList } from "../../../src/toolsets/intel/list.js";

async function ask(listed: string, ...values: string[]): Promise<ToolResult> {
  return check({ lists: [await readList("list.txt", listed)], failures: [] }, values);
}

const SHA256 = "ab12".repeat(16);

describe("matching indicators", () => {
  it.each([
    ["203.0.113.7", "203.0.113.7", "exact"],
    ["203.0.113.7:443", "203[.]0[.]113[.]7", "exact"],
    ["203.000.113.010", "203.0.113.10:8080", "exact"],
    ["203.0.113.7", "::ffff:203.0.113.7", "exact"],
    ["203.0.113.99/25", "203.0.113.0", "network"],
    ["203.0.113.0/24", "203.0.113.128/25", "network"],
    ["203.0.113.5 - 203.0.113.20", "203.0.113.17", "network"],
    ["2001:DB8:0:0::1", "[2001:db8::1]:22", "exact"],
    ["2001:db8:aa::/48", "2001:db8:aa:1::9", "network"],
    ["Bad[.]Example", "bad.example.", "exact"],
    ["bad [dot] example", "BAD(.)EXAMPLE", "exact"],
    ["bad.example", "a.b.bad.example", "parent domain"],
    ["*.bad.example", "cdn.bad.example", "parent domain"],
    ["||bad.example^", "bad.example", "exact"],
    ["bücher.example", "xn--bcher-kva.example", "exact"],
    ["bad.example", "hxxps[://]bad[.]example/login?u=1", "host"],
    ["bad.example", "https://good.example@bad.example/x", "host"],
    ["http://bad.example/", "www.bad.example", "parent domain"],
    ["203.0.113.0/24", "http://203.0.113.9:81/a", "network"],
    ["hxxp://files[.]example/Drop/a.exe", "https://files.example/drop/a.exe#top", "exact"],
    ["files.example/drop/", "https://files.example/drop/a.exe?x=1", "parent URL"],
    ["Billing[at]bad[.]example", "<billing@BAD.example>", "exact"],
    ["bad.example", "anyone@bad.example", "host"],
    [SHA256.toUpperCase(), `SHA256=${SHA256}`, "exact"],
  ])("finds %s when asked about %s", async (listed, asked, match) => {
    const { rows } = await ask(listed, asked);
    expect(rows).toEqual([
      {
        record: { source: "list.txt", at: null, fields: { indicator: listed, list: "list.txt" }, facets: {} },
        computed: { asked, match },
      },
    ]);
  });

  it.each([
    ["203.0.113.7", "203.0.113.70"],
    ["203.0.113.0/25", "203.0.113.128"],
    ["::/8", "203.0.113.7"],
    ["0.0.0.0/0", "2001:db8::1"],
    ["bad.example", "notbad.example"],
    ["bad.example", "bad.example.good.example"],
    ["bad.example", "https://bad.example@good.example/bad.example"],
    ["cdn.shared.example", "shared.example"],
    ["https://shared.example/mallory/x", "shared.example"],
    ["https://shared.example/mal", "https://shared.example/mallory"],
    ["https://shared.example/get?id=1", "https://shared.example/get?id=2"],
    ["mallory@mail.example", "alice@mail.example"],
    ["mallory@mail.example", "mail.example"],
    ["0.0.0.0 bad.example", "0.0.0.0"],
  ])("does not take %s to cover %s", async (listed, asked) => {
    expect(await ask(listed, asked)).toMatchObject({ status: "empty", truncated: false });
  });

  it("matches a range exactly when the address lies in it", async () => {
    const dotted = (n: number): string => `198.51.${n >> 8}.${n & 255}`;
    const number = fc.integer({ min: 0, max: 1023 });
    const property = fc.asyncProperty(number, number, number, async (a, b, asked) => {
      const [first, last] = [Math.min(a, b), Math.max(a, b)];
      const { rows } = await ask(`${dotted(first)}-${dotted(last)}`, dotted(asked));
      expect(rows).toHaveLength(asked >= first && asked <= last ? 1 : 0);
    });
    await fc.assert(property, { seed: 4, numRuns: 200 });
  });

  it("answers for any text in a list or a question", async () => {
    const text = fc.string({ unit: fc.constantFrom(...'a1f.:/@[]-,;"\n #%?*\\é'.split("")), maxLength: 40 });
    const property = fc.asyncProperty(text, text, async (listed, asked) => {
      const { rows } = await ask(`${listed}\n\nbad.example`, asked, "bad.example");
      expect(rows.map((row) => row.computed.asked)).toContain("bad.example");
    });
    await fc.assert(property, { seed: 4, numRuns: 500 });
  });

  it("says which values it could not check, and is an error if that is all of them", async () => {
    const some = await ask("bad.example", "good.example", "alice");
    expect(some.status).toBe("empty");
    expect(some.notes.join(" ")).toMatch(/0 of 1 value matched.*Not checked.*"alice"/);
    expect((await ask("bad.example", "alice", "12/25/2026")).status).toBe("error");
  });

  it("bounds the entries for one value and says so", async () => {
    const result = await ask("bad.example\n".repeat(50), "bad.example");
    expect(result.rows).toHaveLength(20);
    expect(result.truncated).toBe(true);
  });
});
