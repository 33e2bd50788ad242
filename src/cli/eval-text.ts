// An evaluation's figures, for a terminal.
import { dollars, unique } from "../domain/text.js";
import type { CriticScore, Tally } from "../eval/critic/score.js";
import { TIERS } from "../eval/outcome.js";
import { BANDS, type CaseScore, type Figures, type SetupScore, type Spread } from "../eval/score.js";
import { table } from "./terminal.js";

const HEADINGS = [
  "RIGHT",
  "FACTS",
  "BANDS",
  "FAILED CITATION",
  "ROUNDS",
  "QUERIES",
  "MODEL CALLS",
  "CHAIN",
  "OPENING",
  "TOKENS",
  "COST",
  "CACHED",
];

export function scoresText(scores: readonly SetupScore[]): string {
  const key = `BANDS: ${BANDS.join("/")}. TOKENS: ${TIERS.join("/")} tier, in and out together.
CHAIN: model calls that ran one after another. OPENING: its characters. CACHED: the cost with prompt caching.`;
  return [...scores.map(setupText), key, totalsText(scores)].join("\n\n");
}

function setupText({ setup, cases }: SetupScore): string {
  const rows = cases.map((score) => [
    score.name,
    score.expected,
    score.error === null ? (score.verdict ?? "-") : "failed",
    String(score.verdictsRight),
    `${score.keyFacts.found}/${score.keyFacts.total}`,
    Object.values(score.findings.byBand).join("/"),
    ...[score.findings.failedCitation, score.rounds, score.toolCalls, score.modelCalls].map(whole),
    ...[score.longestChain, score.openingCharacters].map((spread) => (spread ? whole(spread.most) : "-")),
    Object.values(score.byTier)
      .map(({ inputTokens, outputTokens }) => whole(inputTokens + outputTokens))
      .join("/"),
    cost(score.costUsd),
    cost(score.cachedUsd),
  ]);
  const lines = [table([["CASE", "LABEL", "VERDICT", ...HEADINGS], ...rows]), ...cases.flatMap(remarks)];
  return [`Set-up: ${setup}`, ...lines].join("\n");
}

function remarks({ name, error, heldBack, missedFacts }: CaseScore): string[] {
  if (error !== null) return [`${name} failed: ${error}`];
  return [
    ...(heldBack.length > 0 ? [`${name} was held back by the gate: ${heldBack.join(" ")}`] : []),
    ...(missedFacts.length > 0 ? [`${name} missed: ${missedFacts.join(", ")}`] : []),
  ];
}

function totalsText(scores: readonly SetupScore[]): string {
  const row = (title: string, cell: (total: Figures) => string | number): string[] => [
    title,
    ...scores.map(({ total }) => cell(total).toLocaleString("en-US")),
  ];
  const tokens = (tier: string): string[] =>
    row(`Tokens in / out, ${tier} tier`, ({ byTier }) =>
      [byTier[tier]?.inputTokens ?? 0, byTier[tier]?.outputTokens ?? 0].map(whole).join(" / "),
    );
  const roles = unique(scores.flatMap(({ total }) => Object.keys(total.byRole)));
  const perCase = (usd: number | null, { cases }: Figures): string => cost(usd && usd / cases);
  return table([
    ["TOTAL", ...scores.map(({ setup }) => setup)],
    row("Verdicts right", (total) => share(total.verdictsRight, total.cases)),
    row("Attacks called benign", (total) => total.attacksCalledBenign),
    row("Benign cases held back", (total) => total.benignHeldBack),
    row("Cases that failed", (total) => total.failed),
    row("Key facts", ({ keyFacts }) => share(keyFacts.found, keyFacts.total)),
    row("  not in the alert's text", ({ keyFacts }) =>
      share(keyFacts.foundBeyondAlert, keyFacts.total - keyFacts.inAlert),
    ),
    row("Findings", ({ findings }) => findings.total),
    ...BANDS.map((band) => row(`  ${band}`, ({ findings }) => findings.byBand[band] ?? 0)),
    row("Failed the citation check", ({ findings }) => findings.failedCitation),
    row("Rounds", (total) => total.rounds),
    row("Queries", (total) => total.toolCalls),
    row("Model calls", (total) => total.modelCalls),
    ...roles.map((role) => row(`  ${role}`, ({ byRole }) => byRole[role]?.modelCalls ?? 0)),
    row("Longest chain, mean / most", (total) => spreadText(total.longestChain)),
    row("Opening's characters, mean / most", (total) => spreadText(total.openingCharacters)),
    ...TIERS.map(tokens),
    row("Cost", (total) => cost(total.costUsd)),
    row("Cost per case", (total) => perCase(total.costUsd, total)),
    row("  without caching", (total) => perCase(total.uncachedUsd, total)),
    row("  with caching", (total) => perCase(total.cachedUsd, total)),
  ]);
}

export function criticText(score: CriticScore): string {
  const { byFault, faulty, sound, mistakes, failedRounds } = score;
  const row = ([name, tally]: [string, Tally]): string[] => [
    name,
    ...[tally.findings, tally.stoppedByCitation, tally.stoppedByReview, tally.passed].map(whole),
  ];
  const tallies = Object.entries({ ...byFault, "all faulty": faulty, sound });
  return [
    table([["KIND", "FINDINGS", "STOPPED BY CITATION CHECK", "BY REVIEW", "PASSED"], ...tallies.map(row)]),
    "",
    `Faults stopped: ${share(faulty.findings - faulty.passed, faulty.findings)}.`,
    `Sound findings lost: ${share(sound.findings - sound.passed, sound.findings)}.`,
    `Model calls: ${score.modelCalls}. Cost: ${cost(score.costUsd)}.`,
    ...failedRounds.map(({ round, error }) => `${round} failed: ${error}`),
    ...mistakes.map(
      ({ round, fault, score: given, claim, reason }) =>
        `${round}, ${fault ?? "sound"}, scored ${given.toFixed(2)}: ${claim} (${reason})`,
    ),
  ].join("\n");
}

function share(part: number, all: number): string {
  return `${part} of ${all}${all > 0 ? ` (${Math.round((100 * part) / all)}%)` : ""}`;
}

function spreadText(spread: Spread | null): string {
  return spread ? `${whole(Math.round(spread.mean * 10) / 10)} / ${whole(spread.most)}` : "-";
}

function whole(value: number): string {
  return value.toLocaleString("en-US");
}

function cost(usd: number | null): string {
  return usd === null ? "no price" : dollars(usd, usd === 0 ? 0 : 3);
}
