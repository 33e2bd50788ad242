import fc from "fast-check";
import { expect, it } from "vitest";
import { renderPost } from "../../../src/slack/blocks/index.js";
import { concludedCase, MAYA } from "../../support/case-files.js";
import { hostileCase } from "../../report/hostile-cases.js";
import { ofType, shown } from "./shown.js";

const WORDS = ["a", "key", "rotated", "F1", "(E2)", "R1", "203.0.113.9", "“ls", "-l”", "done.", "Why?"];
const prose = fc
  .tuple(fc.array(fc.constantFrom(...WORDS), { minLength: 1, maxLength: 9 }), fc.integer({ min: 1, max: 40 }))
  .map(([words, times]) => `It ${`${words.join(" ")} `.repeat(times)}ends.`);
const several = fc.array(prose, { maxLength: 4 });

const wordyCase = fc
  .record({
    headline: prose,
    summary: prose,
    heldBack: several,
    caveats: several,
    notSeen: several,
    concerns: several,
    steps: fc.array(prose, { maxLength: 30, size: "max" }),
    needsPerson: fc.option(prose, { freq: 2 }),
  })
  .map(({ concerns, steps, needsPerson, ...rest }) => ({
    ...concludedCase({
      ...rest,
      otherConcerns: concerns.map((text) => ({ text, findingIds: [] })),
      nextSteps: steps.map((text, index) => `Step${index} ${text}`),
      ping: true,
    }),
    needsPerson,
  }));

const words = (text: string): number => text.split(/\s+/).filter(Boolean).length;

function read(file: Parameters<typeof renderPost>[1]) {
  const { blocks, text } = renderPost({ kind: "conclusion", version: 1 }, file, { onCall: MAYA.id });
  const steps = ofType("rich_text_list", blocks).filter(
    (list) => "style" in list && list.style === "ordered",
  );
  return { text, all: shown(blocks), steps, besidesSteps: words(shown(blocks)) - words(shown(steps)) };
}

it("keeps a conclusion to 150 words besides its steps, and loses no step, holding back or call for a person", () => {
  const property = fc.property(wordyCase, (file) => {
    const { text, all, besidesSteps } = read(file);
    const { nextSteps, heldBack } = file.conclusions[0]!;
    expect(besidesSteps).toBeLessThanOrEqual(150);
    expect(words(text.replace(/^\d+\. .*/gm, ""))).toBeLessThanOrEqual(150);
    for (const version of [all, text]) {
      expect(version.match(/Step\d+/g) ?? []).toEqual(nextSteps.map((_, index) => `Step${index}`));
      expect(version.includes("Why this is not called benign")).toBe(heldBack.length > 0);
      expect(version.includes("Needs a person: It")).toBe(file.needsPerson !== null);
    }
  });
  fc.assert(property, { seed: 150, numRuns: 50, endOnFailure: true });
});

it("does so whatever the text in any part of the case", () => {
  const property = fc.property(hostileCase, ({ file }) => {
    expect(read(file).besidesSteps).toBeLessThanOrEqual(150);
  });
  fc.assert(property, { seed: 150, numRuns: 20, endOnFailure: true });
});

it("cuts between sentences and items, the least important first", () => {
  const sentence = (name: string): string => `${name} ${"word ".repeat(16)}end.`;
  const otherConcerns = ["First", "Second", "Third", "Fourth", "Fifth"].map((name) => ({
    text: sentence(`${name}-concern`),
    findingIds: [],
  }));
  const summary = ["One", "Two", "Three", "Four"].map(sentence).join(" ");
  const { all } = read(concludedCase({ summary, otherConcerns }));
  expect(all).toMatch(
    /One .* Three .*end\.\n[^]*First-concern[^]*and \d more[^]*Approving[^]*Details has the rest/,
  );
  expect(all).not.toMatch(/Four |Fifth|Could be wrong|…/);
});
