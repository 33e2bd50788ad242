// Random replies, reactions, commands and crashes, on several cases at once, in one running product.
// CASETHREAD_TEST_RUNS sets the number of runs, and CASETHREAD_TEST_SEED the seed.
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { sql } from "kysely";
import { expect, it } from "vitest";
import { isAtRest } from "../../src/domain/case.js";
import { IDS, type MessageRef } from "../../src/sandbox/slack/index.js";
import { ACTIONS } from "../../src/slack/blocks/index.js";
import { useDatabase } from "../support/database.js";
import { ALERT } from "../support/incident.js";
import { final, usual, type Call, type Script } from "../support/scripted-team.js";
import { clientOf, startWithSlack } from "../web/support.js";
import { caughtUp, listed, threadOf } from "./surfaces.js";

const RUNS = Number(process.env.CASETHREAD_TEST_RUNS ?? 1);
const SEED = Number(process.env.CASETHREAD_TEST_SEED ?? 20261230);
const TURNS = 6;

const EMOJI: Record<string, [character: string, name: string]> = {
  blue: ["👀", "eyes"],
  red: ["🔴", "red_circle"],
  orange: ["🟠", "large_orange_circle"],
  yellow: ["🟡", "large_yellow_circle"],
  green: ["🟢", "large_green_circle"],
  white: ["⚪", "white_circle"],
};
const CONCERNED = { otherConcerns: [{ text: "A credential is exposed.", findingIds: ["F2"] }] };
/** Each run has these cases, and a sequence of actions for each. */
const STARTS = [
  { ending: {}, isHeld: false },
  { ending: CONCERNED, isHeld: false },
  { ending: { verdict: "inconclusive" }, isHeld: false },
  { ending: { verdict: "malicious" }, isHeld: true },
  { ending: {}, isHeld: true },
];
const CASES = STARTS.length;
const RULINGS = ["verdict benign it is ours", "verdict malicious it left the network"];
const REPLIES = ["thanks", "look again", "reopen", "stop", "stop", "status", ...RULINGS];

const exactly = <T>(length: number, each: fc.Arbitrary<T>) =>
  fc.array(each, { minLength: length, maxLength: length });
const action = fc.oneof(
  { weight: 4, arbitrary: fc.record({ say: fc.constantFrom(...REPLIES) }) },
  { weight: 3, arbitrary: fc.record({ react: fc.constantFrom("+1", "x"), on: fc.constantFrom(-1, -1, 0) }) },
  { weight: 3, arbitrary: fc.record({ other: fc.constantFrom("work", "work", "repeat", "click") }) },
);
type Action = typeof action extends fc.Arbitrary<infer Made> ? Made : never;
const turn = fc.record({
  actions: exactly(CASES, action),
  /** How many more statements the process gets through. */
  crashAfter: fc.oneof(
    { weight: 3, arbitrary: fc.constant(null) },
    { weight: 1, arbitrary: fc.integer({ min: 10, max: 70 }) },
  ),
});

interface Subject {
  alert: string;
  ending: object;
  /** Its models do not answer, so it stays in the middle of its work. */
  isHeld: boolean;
  root: MessageRef;
  repeats: MessageRef[];
}

const database = useDatabase();

it(
  "has the reaction, card, repeats' lines, App Home and API agree whenever the outbox is empty",
  async () => {
    const subjects = new Map<string, Subject>();
    const subjectOf = ({ prompt }: Call) => subjects.get(/\(rule ([a-z]+)\)/.exec(prompt)![1]!)!;
    const whenLet = (answer: (call: Call) => object) => async (call: Call) => {
      while (subjectOf(call).isHeld) await sleep(20);
      return answer(call);
    };
    const script: Script = {
      expert: whenLet(usual),
      finalise: whenLet((call) => final(call, {}, subjectOf(call).ending)),
      followUp: ({ prompt }) => {
        const isAsked = / \(new\): .*look again/.test(prompt);
        return { journal: [], action: isAsked ? "reopen" : "ignore", text: "" };
      },
    };

    // A process that has crashed stores nothing more, whatever it has already done in Slack.
    let statementsLeft = Infinity;
    const db = database().db.withPlugin({
      transformQuery({ node }) {
        if (--statementsLeft < 0) throw new Error("The process has crashed.");
        return node;
      },
      transformResult: async ({ result }) => result,
    });
    const setup = { script, config: { concurrency: CASES } };
    const product = await startWithSlack({ ...database(), db }, setup, "http");
    const { slack } = product;
    let { api } = product;
    await slack.openHome(IDS.maya);
    const seen = new Set<string>();

    async function open({ ending, isHeld }: Pick<Subject, "ending" | "isHeld">) {
      const name = subjects.size.toString().replace(/\d/g, (digit) => "ghijklmnop"[Number(digit)]!);
      const alert = ALERT.replace("\n", ` (rule ${name})\n`);
      const subject: Subject = { alert, ending, isHeld, root: { channel: "", ts: "" }, repeats: [] };
      subjects.set(name, subject);
      subject.root = await slack.postAlert(alert);
      subject.repeats.push(await slack.postAlert(alert));
      return subject;
    }

    async function act(subject: Subject, next: Action) {
      const { root } = subject;
      const conclusions = product.posts(root, "conclusion");
      if ("say" in next) {
        subject.isHeld ||= next.say === "reopen";
        await slack.reply(IDS.maya, root, next.say);
      } else if ("react" in next) {
        const message = conclusions.at(next.on);
        const isThere = message?.reactions?.some(({ name }) => name === next.react);
        if (message) await slack[isThere ? "unreact" : "react"](IDS.maya, message, next.react);
      } else if (next.other === "work") subject.isHeld = false;
      else if (next.other === "repeat") {
        const repeat = await slack.postAlert(subject.alert);
        if (repeat.acked) subject.repeats.push(repeat);
      } else if (threadOf(product, root, []).decidable.length > 0) {
        const click = slack.click(IDS.sam, conclusions.at(-1)!, ACTIONS.approve);
        // Slack does not send a click again, so one that meets a crash is lost.
        await click.catch(() => {});
      }
    }

    async function crash(after: number) {
      statementsLeft = after;
      for (let waits = 0; waits < 20 && statementsLeft > 0; waits++) await sleep(10);
      statementsLeft = 0;
      api = clientOf(await product.restart(async () => (statementsLeft = Infinity)));
      seen.add("a crash");
    }

    /** A cheap first look, which leaves the processor to the product. */
    async function isBusy(cases: Subject[]) {
      const free = cases.flatMap(({ isHeld, root }) => (isHeld ? [] : root.ts));
      const { rows } = await sql`
        select from inbox where state = 'pending' union all select from outbox where state = 'pending' union all
        select from cases where state = 'investigating' and ${JSON.stringify(free)}::jsonb ? thread_ts`.execute(
        db,
      );
      return rows.length > 0;
    }

    async function compare(cases: Subject[]) {
      const read = () => Promise.all(cases.map(async ({ root }) => (await product.read(root))!));
      // The surfaces are read at different moments, which counts only if no case changed meanwhile.
      const { reports, threads, home } = await slack.waitFor(async () => {
        await sleep(100);
        if (await isBusy(cases)) return null;
        const files = await read();
        if (!files.every((file, index) => cases[index]!.isHeld || isAtRest(file))) return null;
        await caughtUp(product, database());
        const shown = {
          threads: cases.map(({ root, repeats }) => threadOf(product, root, repeats)),
          home: slack.home(IDS.maya),
          reports: await Promise.all(files.map(async ({ id }) => (await api.send(`/api/cases/${id}`)).body)),
        };
        return (await read()).every(({ revision }, index) => revision === files[index]!.revision) && shown;
      });

      for (const [index, { id, state, version, signal }] of reports.entries()) {
        const [character, name] = EMOJI[signal.colour]!;
        const words = state[0].toUpperCase() + state.slice(1).replace("_", " ");
        const stage = state === "investigating" ? "(Discovery|Trace|Conclude)" : words;
        expect({ ...threads[index], home: listed(home, id) }).toEqual({
          reactions: [name],
          card: expect.stringMatching(`^${character} Case ${id} · ${stage}$`),
          repeats: cases[index]!.repeats.map(() => `${character} ${signal.label}`),
          home: `${character} ${[...new Set([words, signal.label])].join(" · ")}`,
          decidable: state === "awaiting_approval" ? [version] : [],
          looksBusy: signal.colour === "blue" && threads[index]!.looksBusy,
        });
        seen.add(signal.colour).add(state);
      }
    }

    await fc.assert(
      fc.asyncProperty(
        exactly(TURNS, turn),
        exactly(CASES, fc.constantFrom(...RULINGS)),
        async (turns, rulings) => {
          const cases: Subject[] = [];
          for (const each of STARTS) cases.push(await open(each));
          await compare(cases);
          // The last turn closes the cases, so that App Home has room for those of the next run.
          const closing = { actions: rulings.map((say) => ({ say })), crashAfter: null };
          for (const { actions, crashAfter } of [...turns, closing]) {
            const crashed = crashAfter !== null && crash(crashAfter);
            await Promise.all([crashed, ...cases.map((subject, index) => act(subject, actions[index]!))]);
            await compare(cases);
          }
          for (const subject of cases) subject.isHeld = false;
        },
      ),
      { seed: SEED, numRuns: RUNS, endOnFailure: true, unbiased: true },
    );
    // The sequences must reach the states that matter, or the property holds for nothing.
    const states = ["investigating", "awaiting_approval", "approved", "rejected", "stopped"];
    expect([...seen]).toEqual(expect.arrayContaining([...Object.keys(EMOJI), ...states, "a crash"]));
  },
  180_000 * RUNS,
);
