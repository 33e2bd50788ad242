import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { reportMarkdown } from "../../src/report/index.js";
import { aCase, aCitation, aFinding, aModelCall, aRound, aTimeline } from "../support/case-files.js";
import { concludedCase, INVENTED_QUOTE, MAYA, threeRoundCase } from "../support/case-files.js";
import { hostileCase } from "./hostile-cases.js";

const OUR_HEADING = /^(# Case 41:.*|## [A-Z][A-Za-z ,]+)$/;

/** What a Markdown reader would still interpret. */
function outsideCode(markdown: string): string {
  return markdown.replace(/(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)/g, "CODE");
}

describe("the Markdown report", () => {
  const report = reportMarkdown(threeRoundCase());

  it("opens with the verdict and the summary", () => {
    const [title, verdict, summary] = report.split("\n\n");
    expect(title).toBe("# Case 41: Access key created for ci-deploy");
    expect(verdict).toBe("**Verdict: benign** · expected activity");
    expect(summary).toMatch(/^CI rotated its own deploy key/);
  });

  it.each([
    ["a fact with its evidence", "12 Wednesdays. [E4, E5]"],
    ["the alert on the Timeline", "- 2026-03-04 09:11:04Z **ALERT** key-rotator creates the key. [E1]"],
    ["an inferred time", "09:10:00Z (inferred)"],
    ["a gap", "Gap (temporal): CloudTrail ends at 09:20Z."],
    ["a quote", 'E1: `"eventName":"CreateAccessKey"`'],
    ["a derived quote's query", '`"rotations":12`, computed by `sql {"query":"SELECT count(*)'],
    ["the search behind an absence", 'E6: 0 rows from `search_logs {"terms":["staging"]}`'],
    ["the challenge's answer", "Answer: The session began with the job."],
    ["what came of a reply", "What came of it: Cloud is asked about staging."],
    ["a blind spot", "- Endpoint has no data."],
    ["when its state was true", "State as of 2026-03-04 09:14 UTC: awaiting approval."],
    ["usage", "2 model calls, 8,400 tokens in and 620 out, $0.04."],
  ])("gives %s", (_, text) => {
    expect(report).toContain(text);
  });

  it("lists credible findings best first", () => {
    const section = report.slice(report.indexOf("## Findings"), report.indexOf("## Weak"));
    expect(section.match(/(?<=^- )F\d/gm)).toEqual(["F1", "F4", "F3", "F5", "F7"]);
  });

  it("names a dropped claim without repeating its invented quote", () => {
    expect(report).toContain("Dropped (F2, Access): Someone signed in from a new country.");
    expect(report).not.toContain(INVENTED_QUOTE);
  });

  it("says a sentence once, however many sections hold it", () => {
    const { claim } = aFinding();
    const file = concludedCase({
      facts: [{ text: claim, findingIds: ["F1"] }],
      heldBack: ["A budget ran out."],
      caveats: ["A budget ran out."],
      notSeen: ["CloudTrail ends at 09:20Z."],
    });
    for (const sentence of [claim, "A budget ran out.", "CloudTrail ends at 09:20Z."]) {
      expect(reportMarkdown(file).split(sentence)).toHaveLength(2);
    }
  });

  it("keeps what a finding adds to a fact, without repeating the fact", () => {
    const fact = "A deploy role created a second access key for itself from the build network";
    const file = concludedCase({ facts: [{ text: `${fact}.`, findingIds: ["F1"] }] });
    const findings = [aFinding({ claim: `Origin: ${fact.toLowerCase()}. It used curl/8.5.` })];
    expect(reportMarkdown({ ...file, findings })).toContain(
      "Origin: a deploy role created a second … (as above). It used curl/8.5.",
    );
  });

  it("keeps addresses, paths and names verbatim", () => {
    const values = [
      "203.0.113.9",
      "C:\\Users\\_svc\\a_b.exe",
      "CORP\\j_doe",
      "https://a.example/x?y=1",
      "a@b.example",
    ];
    const markdown = reportMarkdown(concludedCase({ summary: `Saw ${values.join(" and ")}.` }));
    for (const value of values) expect(markdown).toContain(value);
  });

  it("says when no model was used, the alert was cut, or a person set the verdict", () => {
    const file = concludedCase({ mode: "sweep", setBy: MAYA });
    const markdown = reportMarkdown({ ...file, alert: { ...file.alert, cut: 2500 } });
    expect(markdown).toContain("No model was used");
    expect(markdown).toContain("2,500 characters");
    expect(markdown).toContain("set by Maya Okafor");
  });

  it("says so when the version that it gives has been replaced", () => {
    const markdown = reportMarkdown(threeRoundCase({ state: "investigating", version: 2, verdict: null }), 1);
    expect(markdown).toMatch(/Verdict: benign[^]*This is version 1, which no longer stands/);
  });

  it("does not say that a case with no thread was escalated, or can be replied to", () => {
    const nextSteps = ["Check it by hand, or reply with where to look.", "Reply with an address to follow."];
    const inSlack = concludedCase({ escalate: true, nextSteps });
    expect(reportMarkdown(inSlack)).toMatch(/benign \(escalated\).*Reply with an address/s);

    const markdown = reportMarkdown({ ...inSlack, thread: null, replies: [] });
    expect(markdown).toMatch(/benign \(needs attention\).*- Check it by hand\.\n/s);
    expect(markdown).not.toMatch(/escalated|reply/i);
  });

  it("does not call an unknown price zero", () => {
    expect(reportMarkdown(aCase({ modelCalls: [aModelCall({ costUsd: null })] }))).toContain("cost unknown");
  });

  it.each([
    ["queued", "No verdict yet"],
    ["investigating", "No verdict yet"],
    ["stopped", "Stopped, with no verdict"],
    ["failed", "Failed, with no verdict"],
  ] as const)("gives what there is of a case that is %s", (state, words) => {
    const markdown = reportMarkdown(aCase({ state, rounds: [aRound()], findings: [aFinding()] }));
    expect(markdown).toContain(words);
    expect(markdown).toContain(aFinding().claim);
  });

  it("keeps the best of a long case and says what it left out", () => {
    const filler = "Something routine happened on a host that nobody asked about. ".repeat(4);
    const findings = Array.from({ length: 200 }, (_, n) =>
      aFinding({
        id: `F${n}`,
        claim: `${n} ${filler}`,
        score: n === 150 ? 1 : 0.6,
        citations: [aCitation()],
      }),
    );
    const events = findings.map(({ id }, n) => ({
      at: "2026-03-04T09:00:00Z",
      text: `Event ${n}. ${filler}`,
      findingIds: [id],
      isAlert: n === 180,
      inferred: false,
    }));
    const markdown = reportMarkdown({ ...concludedCase({ timeline: aTimeline({ events }) }), findings });

    expect(markdown.length).toBeLessThanOrEqual(12_000);
    expect(markdown.length).toBeGreaterThan(11_000);
    for (const kept of ["F150 (", "**ALERT** Event 180.", "Exempt the key-rotator", "## Usage"]) {
      expect(markdown).toContain(kept);
    }
    expect(markdown).toMatch(/Left out to keep this short: \d+ entries of Timeline; \d+ entries of Findings/);
  });

  it("never lets untrusted text form HTML, a link, a heading or a terminal escape", () => {
    const property = fc.property(hostileCase, ({ file }) => {
      const markdown = reportMarkdown(file);
      const live = outsideCode(markdown);
      expect(markdown.length).toBeLessThanOrEqual(12_000);
      expect(markdown).not.toMatch(/(?!\n)[\p{Cc}\p{Cs}\p{Bidi_Control}]/u);
      expect(live).not.toMatch(/<[a-z/!?]|\]\(|:\/\/|www\.|\w@\w|`/i);
      expect(live).not.toMatch(/^ *(- )?(>|\[[^\]\n]*\]:|[-=]+$)|^ *- #/m);
      expect(live.split("\n").filter((line) => line.startsWith("#") && !OUR_HEADING.test(line))).toEqual([]);
    });
    fc.assert(property, { seed: 41, numRuns: 100, endOnFailure: true });
  });
});
