import { once } from "node:events";
import { z } from "zod";
import { report, type Check } from "../report.js";
import { alertOn, withRig, type Stage } from "./rig.js";

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

export async function benchRepeats(stage: Stage): Promise<Check[]> {
  const callsFor = (alerts: number): Promise<number> =>
    withRig(stage, { config: {} }, async (rig) => {
      await rig.casethread("serve");
      const nth = (index: number): string =>
        `${alertOn(index % 3, "198.51.100.7")}\nCount: ${index + 1}\nTime: ${new Date(index * 1000).toISOString()}`;
      await Promise.all(Array.from({ length: alerts }, (_, index) => rig.slack.postAlert(nth(index))));
      await rig.concluded(3);
      await rig.concluded(sum(await rig.numbers("select count(*) from cases")));
      return sum(await rig.numbers("select count(*) from model_calls"));
    });
  const [alone, storm] = [await callsFor(3), await callsFor(203)];
  return [
    report({
      name: "model calls with 200 repeats over without",
      value: storm / alone,
      most: 1.1,
      detail: `${storm} against ${alone}`,
    }),
  ];
}

/** One case of 40 rounds. Its turn through the loop is the first part of each step's name, and is its round. */
export function benchPrompts(stage: Stage): Promise<Check[]> {
  const config = { budgets: { rounds: 50, tokens: 100_000_000 } };
  return withRig(stage, { config }, async (rig) => {
    await rig.casethread("serve");
    await rig.slack.postAlert(alertOn(1, "198.51.100.7"));
    await rig.concluded(1);

    const round = "split_part(step, '/', 1)::integer";
    const [fifth = 0, fortieth = 0] = await rig.numbers(
      `select max(input_tokens) from model_calls where ${round} in (5, 40) group by ${round} order by ${round}`,
    );
    const ours = sum(await rig.numbers(`select input_tokens from model_calls where ${round} <= 20`));
    const turns = await rig.numbers(
      `select input_tokens from model_calls where ${round} <= 20 and task = 'expert.answer' and step like '%/turn-%' order by id`,
    );
    const lone = loneAgentTokens(turns, stage.model.plan.turns + 1);

    return [
      report({
        name: "largest prompt at round 40 over round 5",
        value: fortieth / fifth,
        most: 2,
        detail: `${fortieth} tokens against ${fifth}`,
      }),
      report({
        name: "input tokens in 20 rounds over one agent's",
        value: ours / lone,
        most: 0.25,
        detail: `${ours} against ${lone}`,
      }),
    ];
  });
}

/**
 * What one agent would read if it began with the Expert's first prompt and kept every tool turn as history. Within
 * a round, the growth from one of the Expert's prompts to the next is exactly one such turn.
 */
function loneAgentTokens(prompts: number[], perRound: number): number {
  let history = prompts[0] ?? 0;
  let total = history;
  for (const [index, tokens] of prompts.entries()) {
    if (index % perRound === 0) continue;
    history += tokens - (prompts[index - 1] ?? 0);
    total += history;
  }
  return total;
}

export function benchMemory(stage: Stage, cases: number): Promise<Check[]> {
  const batch = cases / 10;
  return withRig(stage, { config: { concurrency: 8 } }, async (rig) => {
    const { child } = await rig.casethread("serve");
    const readings = [];
    for (let done = 0; done < cases; done += batch) {
      for (let host = done; host < done + batch; host++)
        await rig.slack.postAlert(alertOn(host, "198.51.100.7"));
      await rig.concluded(done + batch);
      child.send("memory");
      readings.push(
        z
          .tuple([z.object({ rss: z.number(), heapUsed: z.number() })], z.unknown())
          .parse(await once(child, "message"))[0],
      );
    }

    const [first, last] = [readings[0], readings.at(-1)];
    const megabytes = (bytes = 0): string => `${Math.round(bytes / 1e6)} MB`;
    const detail = `${megabytes(last?.rss)} against ${megabytes(first?.rss)}; heap ${megabytes(last?.heapUsed)} against ${megabytes(first?.heapUsed)}`;
    return [
      report({
        name: `memory after ${cases} cases over after ${batch}`,
        value: (last?.rss ?? 0) / (first?.rss ?? 0),
        most: 1.2,
        detail,
      }),
    ];
  });
}
