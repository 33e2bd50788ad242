import fc from "fast-check";
import type { CaseFile } from "../../src/domain/case.js";
import type { Evidence } from "../../src/domain/evidence.js";
import { aCitation, aConclusion, aFinding, anEvidence, aReply, aRound, aRow } from "../support/case-files.js";
import { aCase, threeRoundCase } from "../support/case-files.js";
import { NO_UPLOAD } from "../support/checks.js";

const FRAGMENTS = [
  ["<!channel>", "<!here|here>", "<@U0MAYA>", "<!subteam^S0ONCALL>", "<#C0ALERTS>", "@everyone", "@here"],
  ["https://evil.com/a?b=c", "<https://evil.com|bank>", "www.evil.com", "evil.com", "eve@evil.com"],
  ["<mailto:eve@evil.com|mail>", "slack://open", "203.0.113.9", "ht\u200btp://evil\u200d.com"],
  ["*bold*", "_it_", "```", "`", "&", "&lt;", "<", ">", '"', "\\", "\n", "\r\n", "\t", " "],
  ["![x](//evil.com/p.png)", "[a](b)", "[a]: b", "<img src=x>", "<!-- ", "\n# Title", "# ", "---", "1. "],
  ["\u001b[2J", "\u009b", "\u0000", "\u202e", "\u2066", "\ud83d", "警告です", "تحذير", "😀", "word"],
].flat();

const piece = fc.array(fc.constantFrom(...FRAGMENTS), { maxLength: 5 });

/** Long, empty, non-Latin and markup-laden text. */
export const hostileText = fc.oneof(
  piece.map((parts) => parts.join(" ")),
  piece.map((parts) => parts.join("")),
  fc.tuple(piece, fc.integer({ min: 50, max: 400 })).map(([parts, n]) => `${parts.join(" ")} `.repeat(n)),
  fc.constantFrom("", '"'.repeat(5000), "&".repeat(5000), "界".repeat(5000), "a.io ".repeat(1000)),
);

export interface HostileCase {
  file: CaseFile;
  evidence: Evidence[];
  text: string;
}

/** A case with hostile text in every field that people, logs or models fill, and lists of any length. */
export const hostileCase: fc.Arbitrary<HostileCase> = fc
  .record({
    texts: fc.array(hostileText, { minLength: 1, maxLength: 7 }),
    size: fc.constantFrom(0, 1, 3, 15),
    state: fc.constantFrom("investigating", "awaiting_approval", "stopped" as const),
    byPerson: fc.boolean(),
  })
  .map(({ texts, size, state, byPerson }) => {
    let next = 0;
    const text = (): string => texts[next++ % texts.length] ?? "";
    const many = <T>(make: (n: number) => T): T[] => Array.from({ length: size }, (_, i) => make(i + 1));
    const person = () => ({ id: "U0MAYA", name: text() });
    const statement = (n: number) => ({ text: text(), findingIds: [`F${n}`] });
    const when = "2026-03-04T09:00:00.000Z";
    const experts = many(text);

    const timeline = {
      summary: text(),
      score: 0.5,
      events: many((n) => ({
        ...statement(n),
        at: n === 3 ? text() : when,
        isAlert: n === 2,
        inferred: false,
      })),
      gaps: many(() => ({ kind: "logical" as const, text: text() })),
    };
    const evidence = many((n) =>
      anEvidence({
        id: `E${n}`,
        role: text(),
        tool: text(),
        arguments: text(),
        notes: [text()],
        truncated: true,
        rows: [aRow({ [text()]: text() }), { record: null, computed: { value: text() } }],
      }),
    );
    const findings = many((n) =>
      aFinding({
        id: `F${n}`,
        expert: n === 5 ? "checks" : (experts[n % 2] ?? "critic"),
        claim: text(),
        reason: text(),
        problems: [text()],
        control: n % 4 ? { proven: n % 2 === 1, text: text(), evidenceIds: [] } : null,
        verified: n % 3 !== 0,
        score: n % 2 ? 0.9 : 0.3,
        citations: [
          aCitation({
            evidenceId: `E${n}`,
            quote: text(),
            rows: [0, 1],
            basis: n % 2 ? "derived" : "primary",
          }),
          aCitation({ evidenceId: text(), quote: text(), basis: n % 3 ? "primary" : "failed" }),
        ],
      }),
    );
    const round = aRound({
      questions: experts.map((expert) => ({ expert, text: text() })),
      answers: experts.map((expert) => ({ expert, attempt: 1, failure: text() })),
      packets: experts.map((expert, i) => ({
        expert,
        attempt: 1,
        ok: false,
        issues: [text(), text()],
        assign: i % 2 ? "worker" : "human",
        evidenceIds: [],
      })),
      review: text(),
      timeline,
    });
    const check = { ...NO_UPLOAD, expect: "none" as const, text: text() };
    const checkRuns = (["precedent", "conclusion", "recheck"] as const).flatMap((occasion) =>
      (["held", "failed", "not_run"] as const).slice(0, size).map((outcome) => {
        return {
          check,
          occasion,
          outcome,
          text: text(),
          detail: text(),
          version: 1,
          turn: 1,
          evidenceIds: ["E1"],
          at: when,
        };
      }),
    );
    const precedent = {
      id: 1,
      caseId: 7,
      channel: null,
      verdict: "benign" as const,
      corrections: [],
      checks: [check],
      parameters: {},
      rule: text(),
      headline: text(),
      approvedBy: person(),
      approvedAt: when,
      expiresAt: when,
      revokedAt: null,
    };
    const conclusion = aConclusion({
      wrongIf: [check, check, check].slice(0, size),
      headline: text(),
      summary: text(),
      facts: many(statement),
      otherConcerns: many(statement),
      notSeen: many(text),
      nextSteps: many(text),
      heldBack: many(text),
      caveats: many(text),
      blindSpots: many(text),
      objections: many(text),
      revisions: many(() => ({ directive: text(), answer: text() })),
      setBy: byPerson ? person() : null,
      timeline,
    });
    const file = threeRoundCase({
      state,
      version: state === "awaiting_approval" ? 1 : 2,
      alert: { ...aCase().alert, title: text(), rule: text(), text: text(), severity: "high", cut: size },
      startedBy: person(),
      leaning: text(),
      needsPerson: text(),
      endReason: text(),
      checkRuns,
      precedent,
      rounds: [round],
      findings,
      conclusions: [conclusion],
      evidence,
      replies: many((n) =>
        aReply({
          author: person(),
          text: text(),
          outcome: { text: text(), round: n % 2 || null, version: 1 },
        }),
      ),
      approvals: [
        { version: 1, decision: "approved", by: person(), emoji: null, at: when, withdrawnAt: null },
      ],
    });
    return { file, evidence, text: text() };
  });
