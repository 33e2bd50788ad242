// The scripted team, slow and unreliable, with a record of every request.
import { createHash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { ServerAnswer } from "../support/model-server.js";
import { final, raw, startScriptedTeam, usual, type Call } from "../support/scripted-team.js";
import type { Random } from "../../src/company/random.js";
import { deck } from "./deck.js";
import type { Traps } from "./traps.js";

export interface Request {
  /** Given as the answer's output tokens, which is how its row in `model_calls` is found. */
  serial: number;
  /** The process, which goes by the name of its model. */
  name: string;
  task: string;
  prompt: string;
  /** The same for the same request, whoever sends it. */
  digest: string;
  at: number;
}

/** An alert from this network is found malicious. */
export const ATTACKERS = "203.0.113";

const FAULTS = {
  "model 429": { status: 429, headers: { "retry-after": "1" } },
  "model 529": { status: 529 },
  "model hang": { hang: true },
} satisfies Record<string, ServerAnswer>;

const CARDS = [
  ...Array.from({ length: 4 }, () => ["model 429", "model 529"] as const).flat(),
  "model hang" as const,
  ...Array.from({ length: 141 }, () => null),
];

function usualAnswer(call: Call): ServerAnswer {
  const accuses = call.task === "finalise" && call.prompt.includes(`Source IP: ${ATTACKERS}.`);
  const given = accuses ? final(call, {}, { verdict: "malicious" }) : usual(call);
  return "answer" in given ? (given.answer as ServerAnswer) : { text: JSON.stringify(given) };
}

export async function startModel(dice: Random, traps: Traps, count: (fault: string) => void) {
  const requests: Request[] = [];
  const nextFault = deck(dice, CARDS);

  async function answer(call: Call) {
    const { task, prompt, request } = call;
    // A check for recovery belongs to no case, and is not stored.
    if (!request.schema && request.tools.length === 0) return raw({ text: "ok" });
    const digest = createHash("sha256")
      .update(JSON.stringify({ ...request.body, model: null }))
      .digest("hex");
    const serial = requests.length + 1;
    requests.push({ serial, name: request.model, task, prompt, digest, at: Date.now() });

    const [fault, latencyMs] = [nextFault(), 50 + dice.int(0, 200)];
    if (fault) {
      count(fault);
      return raw(FAULTS[fault]);
    }
    await traps.pass("call", request.model, prompt);
    await sleep(latencyMs);
    return raw({ ...usualAnswer(call), usage: { input: 100, output: serial } });
  }

  const { env } = await startScriptedTeam(new Proxy({}, { get: () => answer }));
  return { env, requests };
}
