export interface Plan {
  latencyMs: number;
  rounds: number;
  /** For each question, an Expert makes `searches` at once, `turns` times, each for up to `rows` records. */
  turns: number;
  searches: number;
  rows: number;
  /** What to search for. Each is in the logs. */
  terms: readonly string[];
  verdict: "benign" | "malicious";
}

/** A case's model calls, which with one Expert are also its critical path. */
export function callsPerCase({ rounds, turns }: Plan): number {
  const [ask, expert, review, timeline, decide, conclude] = [1, turns + 1, 1, 1, 1, 3];
  return rounds * (ask + expert + review + timeline + decide) + conclude;
}

const SENTENCE =
  "The account signed in from its usual address and read the same records as on earlier days, " +
  "and nothing in the session differs from what the scheduled job does every night.";

function all(prompt: string, pattern: RegExp): string[] {
  return [...new Set([...prompt.matchAll(pattern)].flatMap(([, found]) => found ?? []))];
}

/** An array is a list of searches to make. */
export function answerTo(
  { task, prompt, turn }: { task: string; prompt: string; turn: number },
  plan: Plan,
): object {
  const finished = Number(/Rounds finished: (\d+)/.exec(prompt)?.[1] ?? 0);
  const journal = [
    {
      type: "decision",
      priority: "medium",
      text: `Step ${finished + 1}. ${SENTENCE}`,
      followUps: [],
      citations: [],
    },
  ];
  const findingIds = all(prompt, /^(F\d+) \(/gm);
  const question = `Question ${finished + 1}. ${SENTENCE}`;

  switch (task) {
    case "tools":
      if (!prompt.startsWith("You are an Expert"))
        return answerTo({ task: "critic_review", prompt, turn }, plan);
      return turn < plan.turns ? searches(prompt, turn, plan) : { findings: findings(prompt) };
    case "director_ask_all":
      return { journal, question, replyOutcomes: [] };
    case "director_ask_each":
      return {
        journal,
        questions: all(prompt, /^(\w+): .* Data: /gm).map((expert) => ({ expert, question })),
        replyOutcomes: [],
      };
    case "expert_answer":
      return { findings: findings(prompt) };
    case "critic_review": {
      const scores = findingIds.map((findingId) => ({ findingId, score: 0.8, reason: "The row says so." }));
      return { scores, missed: [], packets: [], summary: SENTENCE };
    }
    case "critic_timeline":
      return {
        events: events(prompt),
        gaps: [{ kind: "evidential", text: SENTENCE }],
        summary: SENTENCE,
        score: 0.8,
      };
    case "director_decide":
      return { journal, leaning: "expected activity", phase: finished < plan.rounds ? "trace" : "conclude" };
    case "critic_challenge":
      return { objections: [SENTENCE], directives: [] };
    default:
      return {
        journal: [],
        answers: [],
        anotherRound: false,
        replyOutcomes: [],
        conclusion: conclusion(all(prompt, /^(F\d+) \(.* In E\d+: /gm).slice(0, 3), plan),
      };
  }
}

function searches(prompt: string, turn: number, { terms, searches: width, turns, rows }: Plan): object[] {
  const round = Number(/^Question (\d+)/m.exec(prompt)?.[1]);
  return Array.from({ length: width }, (_, index) => {
    const nth = (round * turns + turn) * width + index;
    return { terms: [terms[nth % terms.length]], limit: rows, collapse: false };
  });
}

/** One for each of the first three results, quoting a field of its first row. */
function findings(prompt: string): object[] {
  const results = [
    ...prompt.matchAll(/^<result-\w+>\n(E\d+) search_logs [^]*?^\d{4}-.*? \{("[^"]+":"[^"]+")/gm),
  ].slice(0, 3);
  return results.map(([, evidenceId, quote]) => ({
    claim: `In ${evidenceId}: ${SENTENCE}`,
    kind: "positive",
    citations: [{ evidenceId, quote }],
  }));
}

/** Every earlier event is kept, so the Timeline grows as fast as it can. */
function events(prompt: string): object[] {
  const earlier = [...prompt.matchAll(/^(?<at>\d{4}-\S+) .*\[(?<id>F\d+)\]$/gm)];
  const fresh = [...prompt.matchAll(/^(?<id>F\d+) \(.*?logged (?<at>[^ ,)]+)/gm)];
  return [...earlier, ...fresh].map(({ groups }) => ({
    at: groups?.["at"],
    text: `As ${groups?.["id"]} shows, the account signed in from its usual address and read a record.`,
    findingIds: [groups?.["id"]],
    isAlert: false,
  }));
}

/** It must cite the Experts' findings, since the opening's do not bear its words out. */
function conclusion(findingIds: string[], { verdict }: Plan): object {
  return {
    verdict,
    headline: "the nightly job",
    summary: SENTENCE,
    facts: findingIds.map((id) => ({ text: SENTENCE, findingIds: [id] })),
    explainedBy: findingIds,
    otherConcerns: [],
    notSeen: [],
    nextSteps: ["Tune the rule."],
  };
}
