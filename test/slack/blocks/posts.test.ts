import { describe, expect, it } from "vitest";
import type { CaseFile } from "../../../src/domain/case.js";
import type { Conclusion } from "../../../src/domain/conclusion.js";
import type { Round } from "../../../src/domain/round.js";
import { ACTIONS, renderPost, type MessagePost } from "../../../src/slack/blocks/index.js";
import { detailsModal } from "../../../src/slack/blocks/details.js";
import { aCase, aFinding, aModelCall, aReply, aRound, aTimeline } from "../../support/case-files.js";
import { concludedCase, INVENTED_QUOTE, MAYA, threeRoundCase } from "../../support/case-files.js";
import { NO_UPLOAD } from "../../support/checks.js";
import { ofType, shown } from "./shown.js";

const CONCLUSION = { kind: "conclusion", version: 1 } as const;

function read(post: MessagePost, file: CaseFile): string {
  return shown(renderPost(post, file, { onCall: null }).blocks);
}

describe("the status card", () => {
  const card = (changes: Partial<CaseFile>): string => read({ kind: "status" }, aCase(changes));

  it("gives the phase, round, cost and leaning", () => {
    const text = card({
      state: "investigating",
      phase: "trace",
      rounds: [aRound(), aRound({ number: 2 })],
      modelCalls: [aModelCall(), aModelCall()],
      leaning: "expected activity",
    });
    expect(text).toContain("Case 41 · Trace · round 2 · $0.04\nLeaning: expected activity");
  });

  it.each([
    [[null], "cost unknown"],
    [[0.5, null], "at least $0.50"],
    [[0.001], "under $0.01"],
  ])("shows calls that cost %j as %s", (costs, words) => {
    expect(card({ modelCalls: costs.map((costUsd) => aModelCall({ costUsd })) })).toContain(words);
  });

  it.each<[Partial<CaseFile>, string]>([
    [{ mode: "sweep" }, "No model was used"],
    [{ needsPerson: "Cloud failed twice." }, "Needs a person: Cloud failed twice."],
    [{ state: "stopped", endReason: "Stopped by Maya." }, "Stopped by Maya."],
    [{ alert: { ...aCase().alert, cut: 12 } }, "The alert was cut"],
  ])("reports %j", (changes, words) => {
    expect(card(changes)).toContain(words);
  });

  it("says who decided and when, and when that no longer stands", () => {
    const approval = { version: 1, by: MAYA, emoji: null, at: "2026-03-04T09:30:00Z", withdrawnAt: null };
    expect(card({ approvals: [{ ...approval, decision: "rejected" }] })).toContain(
      "rejected by Maya Okafor, 2026-03-04 09:30 UTC.",
    );
    const withdrawn = { ...approval, decision: "approved", withdrawnAt: "2026-03-04T09:31:00Z" } as const;
    expect(card({ approvals: [withdrawn] })).toContain("no longer stands");
  });
});

describe("a round's message", () => {
  const closed = (round: number): string => read({ kind: "round", round }, threeRoundCase());
  const open = (round: Partial<Round>, changes: Partial<CaseFile> = {}): string => {
    const rounds = [aRound({ review: null, timeline: null, ...round })];
    return read({ kind: "round", round: 1 }, aCase({ state: "investigating", rounds, ...changes }));
  };

  it("asks a shared question once, and shows who is still looking", () => {
    const text = open({ answers: [] });
    expect(text.match(/Who created this key/g)).toHaveLength(1);
    expect(text).toContain("Cloud, Access · Looking…");
  });

  it("shows findings before their Review", () => {
    const text = open({}, { findings: [aFinding({ score: null })] });
    expect(text).toContain("Not reviewed");
    expect(text).toContain("Reviewing…");
  });

  it.each<Partial<CaseFile>>([
    { state: "stopped" },
    { state: "failed" },
    { state: "approved" },
    { version: 2 },
  ])("does not look busy once the case has %j", (changes) => {
    expect(open({ answers: [] }, changes)).not.toContain("…");
    expect(open({}, changes)).not.toContain("…");
  });

  it("shows an Expert's failure and a hand-over to a person", () => {
    const text = open({
      answers: [{ expert: "access", attempt: 1, failure: "The model refused." }],
      packets: [
        { expert: "cloud", attempt: 3, ok: false, issues: ["Wrong day."], assign: "human", evidenceIds: [] },
      ],
    });
    expect(text).toContain("Could not answer: The model refused.");
    expect(text).toContain("Needs a person: Wrong day.");
  });

  it("scores findings, and names what was dropped or missed", () => {
    const text = closed(1);
    expect(text).toMatch(/0\.92 Trustworthy · The key-rotator .* 198\.51\.100\[\.\]24\.\n/);
    expect(text).toMatch(/0\.00 Misguided .* Dropped: .*not in the query result/);
    expect(text).toMatch(/Also found by the Critic.*\s+0\.80 Highly plausible · The old key/);
    expect(text).not.toContain(INVENTED_QUOTE);
  });

  it("gives each Expert's own question, a retry, and the reason for a weak score", () => {
    const text = closed(2);
    expect(text).toContain("Does a scheduled job rotate this key?");
    expect(text).toContain("Sent back by the Critic: Only one day was searched.");
    expect(text).toContain("One address shows no sharing.");
  });

  it("says what came of a reply in the round that took it up", () => {
    expect(closed(3)).toMatch(/Maya Okafor .*Check the staging account too.* Cloud is asked about staging/);
    expect(closed(2)).not.toContain("Maya");
  });

  it("shows an Expert's three best findings, any more that are strong, and one that was dropped", () => {
    const claims = (...scores: number[]) => {
      const findings = scores.map((score, n) =>
        aFinding({ score, verified: score > 0, claim: `Claim ${n}.` }),
      );
      return open({}, { findings })
        .match(/(?<=Claim )\d/g)
        ?.join("");
    };
    expect(claims(0.6, 0.9, 0.5, 0.6)).toBe("103");
    expect(claims(0.9, 0.8, 0.7, 0.7, 0.6)).toBe("0123");
    expect(claims(0.9, 0.6, 0.6, 0.6, 0)).toBe("014");
  });

  it("keeps every Expert's best finding when there are too many", () => {
    const experts = ["access", "cloud", "code", "threat", "endpoint"];
    const findings = experts.flatMap((expert) =>
      Array.from({ length: 12 }, (_, n) =>
        aFinding({ expert, score: 0.5 + n / 25, claim: `${expert} ${n}. ${"More words. ".repeat(30)}` }),
      ),
    );
    const text = open({ review: "All sound." }, { findings });
    for (const expert of experts) expect(text).toContain(`${expert} 11.`);
    expect(text).toContain("All sound.");
    expect(text).toMatch(/and \d+ more[^]*Evidence has the rest/);
  });
});

describe("a conclusion's message", () => {
  it("leads with the verdict, in the notification too", () => {
    const { text, blocks } = renderPost(CONCLUSION, threeRoundCase(), { onCall: null });
    expect(shown(blocks[0]).trim()).toBe("🟢 Benign: expected activity");
    expect(text).toMatch(/^🟢 Benign: expected activity\nCI rotated/);
  });

  it("gives the reasons, steps and concerns in that order, and keeps the analysis for Details", () => {
    const outcome = { text: "Staging is clean.", round: null, version: 1 };
    const file = {
      ...concludedCase({
        heldBack: ["The Timeline is weak."],
        caveats: ["A budget ran out."],
        otherConcerns: [{ text: "A token is exposed.", findingIds: ["F3"] }],
      }),
      replies: [aReply({ outcome })],
    };
    const [text, details] = [read(CONCLUSION, file), shown(detailsModal(file, 1).blocks)];
    expect(text).toMatch(/CI rotated.*is weak.*Exempt the.*token is exposed.*ran out.*is clean.*version 1/s);
    expect(text).not.toContain("has the rest");
    const analysis = [
      "rotate_keys.py",
      "09:11:04Z 🚨 Alert:",
      "Any use of the new key.",
      "Endpoint has no data.",
    ];
    for (const part of [...analysis, "A stolen runner token", "The session began with the job."])
      expect([text.includes(part), details.includes(part)], part).toEqual([false, true]);
  });

  it.each<[Partial<Conclusion>, string | undefined]>([
    [{ revisions: [] }, "A stolen runner token would look the same."],
    [{}, "Not seen: Any use of the new key."],
    [{ heldBack: ["No evidence."] }, undefined],
  ])("says what a verdict with no checks could be wrong about (%j)", (changes, doubt) => {
    expect(/Could be wrong\s+(.*)/.exec(read(CONCLUSION, concludedCase(changes)))?.[1]).toBe(doubt);
  });

  const wrongIf = [{ ...NO_UPLOAD, expect: "none" as const }];
  it.each<[Partial<Conclusion>, string]>([
    [{}, "closes the case. The steps are left to you.\n"],
    [
      { onApproval: { callsWebhook: true, precedentDays: 30 }, nextSteps: [] },
      "closes the case and calls your webhook.\n",
    ],
    [
      { onApproval: { callsWebhook: false, precedentDays: 30 }, wrongIf },
      "on this rule's alerts for 30 days.",
    ],
    [{ onApproval: { callsWebhook: false, precedentDays: 0 }, wrongIf }, "closes the case."],
  ])("says what approving does (%#)", (changes, words) => {
    expect(read(CONCLUSION, concludedCase(changes))).toContain(words);
  });

  it("keeps the alerted event and the steps in Details when the Timeline is too long for it", () => {
    const events = Array.from({ length: 200 }, (_, n) => ({
      at: "2026-03-04T09:00:00Z",
      text: `Event ${n}. ${"More words. ".repeat(30)}`,
      findingIds: [],
      isAlert: n === 170,
      inferred: false,
    }));
    const text = shown(detailsModal(concludedCase({ timeline: aTimeline({ events }) }), 1).blocks);
    expect(text).toMatch(/Alert: Event 170\.[^]*and \d+ more[^]*Exempt the key-rotator[^]*Shortened/);
  });

  const decision = { version: 1, by: MAYA, emoji: null, at: "2026-03-04T09:30:00Z", withdrawnAt: null };
  const approval = { ...decision, decision: "approved" } as const;
  const takenBack = { ...approval, withdrawnAt: "2026-03-04T09:31:00Z" };
  const DECIDE = [ACTIONS.approve, ACTIONS.reject];

  it.each<[string, Partial<CaseFile>, string[], RegExp]>([
    ["awaits approval", {}, DECIDE, /^🟢[^]*Approving/],
    ["is approved", { state: "approved", approvals: [approval] }, [], /^🟢[^]*approved by Maya Okafor/],
    ["awaits approval again", { approvals: [takenBack] }, DECIDE, /^🟢[^]*no longer stands[^]*Approving/],
    [
      "is rejected",
      { state: "rejected", approvals: [{ ...decision, decision: "rejected" }] },
      [],
      /^⚪[^]*rejected by Maya Okafor/,
    ],
    ["is replaced", { version: 2 }, [], /^⚪.*\s+This is version 1, which no longer stands/],
    [
      "was set by a person",
      { ...concludedCase({ setBy: MAYA }), state: "approved" },
      [],
      /set by Maya Okafor/,
    ],
  ])("offers only what can be done with a version that %s", (_, changes, actions, words) => {
    const { blocks } = renderPost(CONCLUSION, threeRoundCase(changes), { onCall: null });
    expect(ofType("button", blocks)).toMatchObject(
      [...actions, ACTIONS.details, ACTIONS.evidence].map((action_id) => ({ action_id })),
    );
    expect(shown(blocks)).toMatch(words);
    expect(shown(blocks).includes("Approving")).toBe(actions.length > 0);
  });

  it.each([
    ["U0MAYA", "<@U0MAYA>"],
    ["S0ONCALL", "<!subteam^S0ONCALL>"],
  ])("mentions %s and is broadcast only when it pings", (onCall, mention) => {
    const escalation = { verdict: "malicious", escalate: true } as const;
    const loud = renderPost(CONCLUSION, concludedCase({ ...escalation, ping: true }), { onCall });
    expect(loud).toMatchObject({ broadcast: true, text: expect.stringContaining(mention) });
    expect(ofType("mrkdwn", loud.blocks)).toMatchObject([
      { text: expect.stringContaining(mention), verbatim: true },
    ]);

    const quiet = renderPost(CONCLUSION, concludedCase(escalation), { onCall });
    expect(quiet.broadcast).toBe(false);
    expect(JSON.stringify(quiet)).not.toContain(onCall);
  });

  it("is not green when another concern escalates it", () => {
    expect(read(CONCLUSION, concludedCase({ escalate: true }))).toMatch(/^🟠 Benign/);
  });
});

describe("a repeat's line", () => {
  const concern = { text: "A token is exposed.", findingIds: [] };
  it.each<[CaseFile, string]>([
    [aCase(), "👀 No verdict yet"],
    [threeRoundCase(), "🟢 Benign: expected activity"],
    [concludedCase({ otherConcerns: [concern] }), "🟠 Benign (1 other concern): expected activity"],
    [threeRoundCase({ state: "rejected" }), "⚪ Rejected"],
  ])("gives the case's signal (%#)", (file, words) => {
    expect(read({ kind: "repeat", ts: "1.1" }, file).trim()).toBe(`Repeat of case 41 · ${words}`);
  });
});

describe("the root message", () => {
  it("quotes the alert and names who started the case", () => {
    expect(read({ kind: "root" }, aCase({ startedBy: MAYA }))).toMatch(
      /started by Maya Okafor\nAccess key created/,
    );
  });
});
