import { sql } from "kysely";
import { describe, expect, it } from "vitest";
import { precedentTable, revokeIn } from "../../src/cli/commands/precedents.js";
import { createStore } from "../../src/store/index.js";
import { IDS } from "../../src/sandbox/slack/index.js";
import { JOB_RAN, naming, NO_UPLOAD } from "../support/checks.js";
import { useDatabase } from "../support/database.js";
import { addLines, ALERT, CRON_JOB, exec, TAR } from "../support/incident.js";
import { shownText, startProduct } from "../support/product.js";
import {
  callsTools,
  conclusion as drafted,
  final,
  pause,
  usual,
  type Call,
  type Script,
} from "../support/scripted-team.js";

const database = useDatabase();
const CHECK = "white_check_mark";

/** The same rule, on another host and at another hour. */
const NEXT = ALERT.replace("02:00:05", "05:00:05").replace("db-1", "db-2");
const nextRun = (parent = CRON_JOB) => [
  exec("05:00:01", "db-2", 4100, 400, parent),
  exec("05:00:05", "db-2", 4102, 4100, TAR),
];
const isNext = ({ prompt }: Call) => prompt.includes("Host: db-2");

/** For the next alert the Director names no checks, and the Expert looks at db-2. */
const script: Script = {
  draft: (call) => (isNext(call) ? usual(call) : naming(JOB_RAN, NO_UPLOAD).draft!(call)),
  finalise: (call) => (isNext(call) ? usual(call) : naming(JOB_RAN, NO_UPLOAD).finalise!(call)),
  expertTools: (call) =>
    isNext(call) ? callsTools(["process_tree", { process: "4102", host: "db-2" }])(call) : usual(call),
};

async function learned(setup = {}, lines = nextRun()) {
  const product = await startProduct(database(), "socket", { script, ...setup });
  await addLines(product.logs.processes, ...lines);
  const first = await product.concluded();
  await product.slack.react(IDS.maya, first.conclusion, CHECK);
  await product.until(first.root, "approved");
  const standing = async () => (await product.store.cases.precedents()).map(({ caseId }) => caseId);
  return { product, first, standing };
}

describe("a precedent", () => {
  it("concludes a repeat in at most five model calls, on its own host and time, and still needs approval", async () => {
    const { product, first } = await learned();
    expect(product.notices(first.root).at(-1)).toContain(
      "For 30 days, alerts of this rule start from its checks.",
    );
    const { root, file, conclusion } = await product.concluded(NEXT);

    expect(file.modelCalls.map(({ task }) => task)).toEqual([
      "director.decide",
      "director.draft",
      "critic.challenge",
      "director.finalise",
    ]);
    expect(file).toMatchObject({
      state: "awaiting_approval",
      verdict: "benign",
      precedent: { caseId: first.file.id },
    });
    expect(file.conclusions[0]?.wrongIf).toMatchObject([JOB_RAN, NO_UPLOAD]);
    const [run] = file.checkRuns;
    expect(JSON.parse(file.evidence.find(({ id }) => id === run?.evidenceIds[0])!.arguments)).toMatchObject({
      where: [{ field: "host", equals: "db-2" }],
      from: "2026-03-04T04:55:05.000Z",
    });
    expect(shownText(product.posts(root, "round")[0])).toMatch(
      /Precedent · case 1, approved by maya.*✓ Ruled out:.*on db-2.*All passed/i,
    );
    expect(shownText(conclusion)).toContain("precedent: case 1");
    expect(product.callsOf("decide").at(-1)?.prompt).toMatch(
      /Case 1: benign, the nightly backup; approved by.*Differs: host was db-1, and is db-2/s,
    );
  });

  it.each([
    ["another parent", nextRun("/bin/sh -i"), ["failed", "held"]],
    [
      "an upload",
      [...nextRun(), exec("05:02:00", "db-2", 4300, 1, "curl -T x 203.0.113.77")],
      ["held", "failed"],
    ],
  ])(
    "gives full rounds to the same alert with %s, though the Director would conclude",
    async (_name, lines, outcomes) => {
      const { product, standing } = await learned({}, lines);
      const { root, file } = await product.concluded(NEXT);

      expect(file.checkRuns.filter((run) => run.occasion === "precedent").map((run) => run.outcome)).toEqual(
        outcomes,
      );
      expect(file.rounds).toMatchObject([{ mode: "sweep" }, { mode: "team", phase: "discovery" }]);
      expect(file.modelCalls[0]?.task).toBe("director.ask_all");
      expect(shownText(product.posts(root, "round")[0])).toContain(
        "1 of 2 did not pass, so this alert gets a full investigation",
      );
      expect(await standing()).toEqual([1]);
    },
  );

  it("does not open the gate by itself: where it falls short, the team has its rounds", async () => {
    const unexplained = { explainedBy: [] };
    const { product } = await learned({
      script: {
        ...script,
        draft: (call: Call) =>
          isNext(call) ? { journal: [], conclusion: drafted(call, unexplained) } : script.draft!(call),
        finalise: (call: Call) => (isNext(call) ? final(call, {}, unexplained) : script.finalise!(call)),
      },
    });
    const { file } = await product.concluded(NEXT);
    expect(file).toMatchObject({ verdict: "inconclusive", rounds: [{ mode: "sweep" }, { mode: "team" }] });
  });

  it("is not leaned on if it is revoked while the conclusion is being written", async () => {
    const held = pause();
    const challenge = (call: Call) =>
      isNext(call) && call.nth === 2 ? held.step({ ...call, nth: 1 }) : usual(call);
    const { product, first } = await learned({ script: { ...script, challenge } });
    const root = await product.slack.postAlert(NEXT);
    await held.reached;
    await product.slack.reply(IDS.maya, first.root, "revoke");
    await product.quiet();
    held.release();
    expect((await product.until(root, "awaiting_approval")).rounds).toHaveLength(2);
  });

  it("is not learned from a verdict that nobody approved, nor used for another rule or past its expiry", async () => {
    const product = await startProduct(database(), "socket", { script, config: { groupMinutes: 0 } });
    await addLines(product.logs.processes, ...nextRun());
    const first = await product.concluded();
    const isFresh = async (alert: string) => {
      const { file } = await product.concluded(alert);
      return file.precedent === null && !product.callsOf("draft").at(-1)?.prompt.includes("Case 1:");
    };
    expect(await isFresh(NEXT)).toBe(true);

    await product.slack.react(IDS.maya, first.conclusion, CHECK);
    await product.until(first.root, "approved");
    expect(await isFresh(NEXT.replace("Archive tool", "Scanner"))).toBe(true);
    expect(await isFresh(NEXT)).toBe(false);
    await sql`update precedents set expires_at = now()`.execute(database().db);
    expect(await isFresh(NEXT)).toBe(true);
  });

  it("is revoked when its approval is taken back, or a conclusion that leaned on it is rejected", async () => {
    const { product, first, standing } = await learned();
    await product.slack.unreact(IDS.maya, first.conclusion, CHECK);
    await product.until(first.root, "awaiting_approval");
    expect(await standing()).toEqual([]);

    await product.slack.react(IDS.maya, first.conclusion, CHECK);
    await product.until(first.root, "approved");
    expect(await standing()).toEqual([1]);
    const next = await product.concluded(NEXT);
    await product.slack.react(IDS.maya, next.conclusion, "x");
    await product.until(next.root, "rejected");
    expect(await standing()).toEqual([]);
    expect(product.notices(next.root).at(-1)).toContain("precedent is revoked");
  });

  it("can be listed, and revoked by an approver only", async () => {
    const { product, first, standing } = await learned({ env: { CASETHREAD_APPROVERS: IDS.maya } });
    const say = async (user: string, line: string) => {
      await product.slack.command(user, `/investigate ${line}`);
      await product.quiet();
      return shownText(product.slack.ephemerals(user).at(-1));
    };
    expect(await say(IDS.sam, "precedents")).toMatch(
      /Case 1 .*archive tool run on a database host.*2 checks · approved by maya/i,
    );
    expect(await say(IDS.guest, "precedents")).not.toContain("Case 1");
    expect(await say(IDS.sam, "revoke 1")).toContain("Only an approver");
    await product.slack.reply(IDS.sam, first.root, "revoke");
    expect(await say(IDS.maya, "revoke 7")).toContain("No precedent of case 7");
    expect(await standing()).toEqual([1]);

    await say(IDS.maya, "revoke 1");
    expect(await standing()).toEqual([]);
    expect(product.notices(first.root).at(-1)).toMatch(/maya.* revoked this rule's precedent/i);
    expect(await product.read(first.root)).toMatchObject({ state: "approved" });
  });

  it("can be listed and revoked in the terminal", async () => {
    const { first, standing, product } = await learned();
    const store = createStore(database().db);
    expect(precedentTable(await store.cases.precedents())).toMatch(
      /^CASE .*\n1 +maya.* 2 +\[medium\] archive tool/i,
    );
    await expect(revokeIn(store, 7)).rejects.toThrow("There is no case 7");
    await revokeIn(store, 1);
    await expect(revokeIn(store, 1)).rejects.toThrow("No precedent stands");
    expect(await standing()).toEqual([]);
    await product.quiet();
    expect(product.notices(first.root).at(-1)).toContain("revoked in the terminal");
  });

  it("gives the Director a person's earlier correction", async () => {
    const { product, first, standing } = await learned();
    await product.slack.reply(IDS.maya, first.root, "verdict malicious we have no such backup job");
    await product.until(first.root, (file) => file.verdict === "malicious");
    expect(await standing()).toEqual([]);

    const { file } = await product.concluded(NEXT);
    expect(file.precedent).toBeNull();
    expect(product.callsOf("askAll").at(-1)?.prompt).toMatch(
      /Case 1: malicious.*\n.*set the verdict: we have no such backup job/,
    );
  });
});
