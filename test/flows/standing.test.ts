import { sql } from "kysely";
import { expect, it } from "vitest";
import { reportJson } from "../../src/report/json.js";
import { IDS } from "../../src/sandbox/slack/index.js";
import { auditOf } from "../../src/store/audit.js";
import { useDatabase } from "../support/database.js";
import { addLines } from "../support/incident.js";
import { shownText, startProduct } from "../support/product.js";
import { startReceiver } from "../support/receiver.js";
import { alertOn, backups, drawing, script, upload } from "../support/standing.js";

const database = useDatabase();
const CHECK = "white_check_mark";

async function started(config = {}) {
  const receiver = await startReceiver();
  const env = { ...receiver.env, CASETHREAD_APPROVERS: IDS.maya };
  const product = await startProduct(database(), "socket", { script, env, config });
  const { slack } = product;
  await addLines(product.logs.processes, ...backups());
  const settled = async (host: number, severity?: string) => {
    const root = await slack.postAlert(alertOn(host, severity));
    const file = await product.until(root, ({ verdict }) => verdict);
    return { root, file, conclusion: product.posts(root, "conclusion")[0]! };
  };
  return {
    ...product,
    settled,
    draw: drawing(),
    async approved(host: number) {
      const opened = await settled(host);
      await slack.react(IDS.maya, opened.conclusion, CHECK);
      await product.until(opened.root, "approved");
      return opened;
    },
    say: async (user: string, line: string) => {
      await slack.command(user, `/investigate ${line}`);
      await product.quiet();
      return shownText(slack.ephemerals(user).at(-1));
    },
    async hooks(caseId: number) {
      await product.quiet(["webhook"]);
      const all = receiver.received.map(({ body, headers }) => ({ ...JSON.parse(body), headers }));
      return all.filter((hook) => hook.caseId === caseId && /approved|retracted/.test(hook.type));
    },
    announced: () =>
      slack
        .messages(IDS.alerts)
        .filter(({ ts, thread_ts: root = ts, text }) => root === ts && /standing|advance/.test(text))
        .map(({ text }) => text),
  };
}

async function given(config = {}) {
  const product = await started(config);
  for (const host of [1, 2, 3]) await product.approved(host);
  await product.say(IDS.maya, "preapprove 3");
  return product;
}

it("is offered after three approvals, covers a case in one line under its giver's name, and is ended", async () => {
  const product = await started();
  const { slack, say, settled, notices, store } = product;
  await product.approved(1);
  const second = await product.approved(2);
  await slack.reply(IDS.maya, second.root, "preapprove");
  await product.quiet();
  expect(product.whispers(IDS.maya).at(-1)).toMatch(/No standing approval was given.*It has 2/);
  expect(notices(second.root).join()).not.toContain("preapprove");

  const third = await product.approved(3);
  expect(notices(third.root).at(-1)).toContain('3 benign verdicts of this rule. "/investigate preapprove 3"');
  expect(await say(IDS.sam, "preapprove 3")).toContain("Only an approver");
  await slack.reply(IDS.maya, third.root, "preapprove for 14 days");
  await product.quiet();
  expect(product.announced()).toEqual([expect.stringMatching(/maya.* gave a standing approval, until/i)]);

  const { root, file, conclusion } = await settled(4);
  const inAdvance = { caseId: 3, expiresAt: expect.any(String) };
  const approvals = [{ decision: "approved", by: { id: IDS.maya }, inAdvance }];
  expect(file).toMatchObject({ state: "approved", folded: "standing approval", approvals });
  expect(Math.round((Date.parse(file.approvals[0]!.inAdvance!.expiresAt) - Date.now()) / 864e5)).toBe(14);
  expect(file.modelCalls.map(({ task }) => task)).toContain("critic.challenge");
  expect(file.journal.at(-1)).toMatchObject({ author: { id: IDS.maya }, text: /in advance/ });
  expect(slack.thread(root).filter(({ ts }) => ts !== root.ts)).toHaveLength(1);
  expect(shownText(conclusion)).toMatch(/Case 4 .*Benign.*Approved in advance by maya.*Details Rounds/i);
  expect(reportJson(file, [])).toMatchObject({
    approvals,
    markdown: expect.stringContaining("in advance by"),
  });
  expect(await auditOf(database().db, 4)).toMatchObject({ approvals });
  expect(await product.hooks(4)).toMatchObject([{ approvedBy: { id: IDS.maya }, inAdvance }]);
  expect(await store.cases.precedents()).toMatchObject([{ caseId: 3 }]);
  expect(await say(IDS.sam, "standing")).toMatch(
    /Case 3 .*archive tool.*by maya.* · 1 case approved · until/i,
  );
  expect(await say(IDS.guest, "standing")).not.toContain("Case 3");
  expect(await say(IDS.sam, "handover")).toMatch(/Approved in advance \(1\).*1 case .*Archive tool/);

  product.draw.mockReturnValueOnce(0);
  const sampled = await settled(5);
  expect(sampled.file).toMatchObject({ state: "awaiting_approval", folded: null });
  expect(notices(sampled.root)).toEqual([expect.stringContaining("one in 10 goes to a person")]);
  expect([product.posts(sampled.root, "status").length, product.posts(sampled.root, "round").length]).toEqual(
    [1, 1],
  );
  expect(notices((await settled(6, "High")).root).join()).toContain("severity is high or critical");

  await sql`update precedents set expires_at = now()`.execute(database().db);
  expect(await say(IDS.sam, "standing")).toContain("idle until a person approves new checks");
  expect(notices((await product.approved(7)).root)[0]).toContain("no precedent with checks stands");
  expect((await settled(8)).file.state).toBe("approved");

  await say(IDS.maya, "preapprove 8 off");
  expect(product.announced().at(-1)).toMatch(/has ended, after 2 cases: maya.* ended it/i);
  expect(await say(IDS.sam, "standing")).toMatch(/ended: maya/i);
  expect((await settled(9)).file).toMatchObject({ state: "awaiting_approval", folded: null });
});

it("ends, loudly, when a covered case is retracted", async () => {
  const product = await given();
  const { root } = await product.settled(4);
  await product.hooks(4);
  await addLines(product.logs.processes, upload(4));
  await sql`update rechecks set due_at = due_at - interval '15 minutes' where case_id = 4`.execute(
    database().db,
  );
  const file = await product.until(root, ({ version, verdict }) => version === 2 && verdict);

  expect(file).toMatchObject({ state: "awaiting_approval", folded: null, escalate: true });
  const retraction = product.slack
    .thread(root)
    .map(shownText)
    .find((text) => text.includes("Retracted"));
  expect(retraction).toMatch(new RegExp(`${IDS.onCall}.*The advance approval by maya`, "i"));
  expect(product.announced().at(-1)).toContain(
    "has ended, after 1 case: a verdict of its rule was retracted",
  );
  expect(await product.hooks(4)).toMatchObject([{}, { type: "case.retracted", inAdvance: { caseId: 3 } }]);
  expect((await product.settled(5)).file.state).toBe("awaiting_approval");
  await product.say(IDS.maya, "preapprove 3");
  // A command's outcome is whispered after its event is settled.
  await expect.poll(() => product.whispers(IDS.maya).join(), { timeout: 30_000 }).toContain("It has 0");
});

it("is withdrawn from a case whose incident turns bad, and ends when a covered case is rejected", async () => {
  const product = await given({ incidentMinutes: 120 });
  const { slack, say } = product;
  const [covered, other] = [await product.settled(4), await product.settled(5)];
  await product.hooks(4);
  const attack = await slack.postAlert("[High] Credentials dumped\nTime: 2026-03-04T08:10:00Z\nHost: db-4");
  await product.until(attack, ({ verdict }) => verdict);
  const file = await product.until(covered.root, "awaiting_approval");

  expect(file).toMatchObject({ folded: null, version: 1, needsPerson: expect.stringContaining("withdrawn") });
  expect(product.notices(covered.root).at(-1)).toMatch(/Incident 4 is inconclusive.*in advance is withdrawn/);
  expect(product.announced().at(-1)).toMatch(/Incident 4 .*case 4/);
  await slack.react(IDS.maya, covered.conclusion, CHECK);
  await product.until(covered.root, "approved");
  const hooks = await product.hooks(4);
  expect(hooks.map(({ type }) => type)).toEqual(["case.approved", "case.retracted", "case.approved"]);
  expect(new Set(hooks.map(({ headers }) => headers["idempotency-key"])).size).toBe(3);

  await slack.react(IDS.maya, other.conclusion, "x");
  expect(await product.until(other.root, "rejected")).toMatchObject({
    folded: null,
    approvals: [{ withdrawnAt: expect.any(String) }, { decision: "rejected" }],
  });
  expect(await say(IDS.sam, "standing")).toContain("ended: a verdict of its rule was rejected");
});
