import fc from "fast-check";
import { sql } from "kysely";
import { expect, it } from "vitest";
import { searchCases } from "../../src/store/case-search.js";
import { textPattern } from "../../src/store/text-pattern.js";
import { aCase } from "../support/case-files.js";
import { useDatabase } from "../support/database.js";
import { storeCase } from "./dashboard-cases.js";

const database = useDatabase();

it("finds an alert by its words in any letter case, and no other alert", async () => {
  const searches = {
    İstanbul: ["istanbul", "İSTANBUL", "İstanbul".toLowerCase()],
    "Diyarbakır ISPARTA": ["DİYARBAKIR ısparta", "diyarbakir isparta"],
    ΟΔΥΣΣΕΥΣ: ["οδυσσευς", "Οδυσσεύς", "ΟΔΥΣ"],
    Maßstab: ["MASSSTAB", "MAẞSTAB"],
    "GROSSE ProcessStart": ["große", "processstart"],
    "ПАРОЛЬ 𐐀𐐁": ["пароль 𐐨𐐩"],
    "Cafe\u0301 Zoë": ["CAFÉ ZOE\u0308"],
    "*Severity*: high\n\t`tar`\u00a0ran": ["Severity: high tar ran"],
    "(?i)a.c|[x]\\d+ 100%_$": ["A.C|[X]\\D+", "%_$"],
    "abc 7 cafe": [],
  };
  for (const text of Object.keys(searches))
    await storeCase(database(), aCase({ alert: { ...aCase().alert, title: "-", text } }));

  for (const [index, forms] of Object.entries(searches).entries()) {
    for (const text of forms.flat()) {
      const found = await searchCases(database().db, { search: { text, caseId: undefined }, limit: 20 });
      expect([text, found.map(({ id }) => id)]).toEqual([text, [index + 1]]);
    }
  }
});

it("finds any text that is copied exactly, up to the longest search", async () => {
  const awkward = fc.constantFrom(...Array.from("sSßſİıiσςΣΐŉﬃǅ*`\\ \n\0\u0301\u0307\u0345한"));
  const unit = fc.oneof(awkward, fc.string({ unit: "binary", minLength: 1, maxLength: 1 }));
  const longest = ["s", "*", "α", "ß ", "i"].map((piece) => piece.repeat(500 / piece.length));
  for (const text of [
    ...longest,
    ...fc.sample(fc.string({ unit, minLength: 1 }), { seed: 1, numRuns: 100 }),
  ]) {
    const { rows } = await sql`select ${`<${text}>`}::text ~ ${textPattern(text)} as found`.execute(
      database().db,
    );
    expect([text, rows]).toEqual([text, [{ found: true }]]);
  }
});
