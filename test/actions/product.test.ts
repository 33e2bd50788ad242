import { expect, it } from "vitest";
import { escalateEarly } from "../../src/cases/escalation.js";
import { outsideServices } from "../../src/cli/wiring/outbound.js";
import { sandboxSettings } from "../../src/cli/wiring/sandbox.js";
import { IDS } from "../../src/sandbox/slack/index.js";
import { ACTIONS } from "../../src/slack/blocks/index.js";
import { aFinding } from "../support/case-files.js";
import { useDatabase } from "../support/database.js";
import { ALERT } from "../support/incident.js";
import { MODE, startProduct } from "../support/product.js";
import { startReceiver } from "../support/receiver.js";
import { decision, final, pause } from "../support/scripted-team.js";
import { redactor, settingsFor, startRig } from "./rig.js";
import { startJira, startPagerDuty } from "./services.js";

const database = useDatabase();

it("pings and pages once before the conclusion, files by the button, and resolves after a restart", async () => {
  const [pd, jira, drafting] = [await startPagerDuty(), await startJira(), pause()];
  const product = await startProduct(database(), MODE, {
    config: { pagerduty: pd.config, jira: jira.config },
    env: { CASETHREAD_APPROVERS: IDS.maya },
    script: {
      decide: ({ nth }) => ({ ...decision(nth === 1 ? "trace" : "conclude"), escalateNow: "F1" }),
      draft: drafting.step,
      finalise: (call) => final(call, {}, { verdict: "malicious" }),
    },
  });
  const { slack } = product;
  const root = await slack.postAlert(ALERT);
  await slack.waitFor(() => pd.alerts.length);
  expect(pd.alerts[0]!.payload.summary).toMatch(/^Harm may be under way: tar archived the database/);
  drafting.release();
  expect(await product.until(root, "awaiting_approval")).toMatchObject({
    verdict: "malicious",
    escalate: true,
  });
  const saying = (words: string) =>
    slack.thread(root).filter((message) => JSON.stringify(message).includes(words));
  expect(saying("please look at this")).toEqual(saying("Harm may be under way"));
  expect(saying("please look at this")).toHaveLength(1);

  const [conclusion] = product.posts(root, "conclusion");
  for (const user of [IDS.sam, IDS.maya]) await slack.click(user, conclusion!, ACTIONS.ticket);
  await product.until(root, ({ links }) => links.ticket);
  expect(product.whispers(IDS.sam)).toEqual([expect.stringContaining("Only an approver")]);
  // The status card, and a message of its own.
  expect(saying(`${jira.url}/browse/SEC-1`)).toHaveLength(2);
  expect(saying(ACTIONS.ticket)).toEqual([]);

  pd.faults.push({ status: 500 });
  await slack.react(IDS.maya, conclusion!, "white_check_mark");
  await slack.waitFor(() => JSON.stringify(jira.issues).includes("Still open: 0 of 1 step done"));
  expect(pd.requests).toHaveLength(1);
  await slack.reply(IDS.maya, root, "close");
  await slack.waitFor(() => pd.requests.length >= 2);
  await product.restart();
  await slack.waitFor(() => !pd.alerts[0]!.isOpen && JSON.stringify(jira.issues).includes("approved by"));
  expect([pd.alerts.length, jira.issues.length]).toEqual([1, 1]);
});

it("escalates early only for a verified, credible finding of something that happened", async () => {
  const { store, open } = await startRig(database(), {});
  const unfit = [
    { verified: false, score: 0 },
    { score: 0.4 },
    { score: null },
    { kind: "absence" },
  ] as const;
  await store.writer.change(await open(), async (change) => {
    change.addFindings([...unfit, {}].map((changes) => aFinding({ score: 0.9, ...changes })));
    for (const id of ["F1", "F2", "F3", "F4", "F9", "null", "E1"]) await escalateEarly(change, id);
    expect(change.posts).toEqual([]);
    for (const id of ["[f5]", "F5"]) await escalateEarly(change, id);
    expect(change.posts).toEqual([{ kind: "escalation", ping: true }]);
  });
});

it("calls nothing from the sandbox", async () => {
  const [pd, jira, { env }] = [await startPagerDuty(), await startJira(), await startReceiver()];
  const settings = await settingsFor({ pagerduty: pd.config, jira: jira.config }, env);
  const { store } = await startRig(database(), {});
  expect(outsideServices(settings, database().db, store, redactor)).toHaveLength(3);
  const inSandbox = outsideServices(await sandboxSettings(settings), database().db, store, redactor);
  // The pretend action's.
  expect(inSandbox.map(({ kind }) => kind)).toEqual(["action"]);
});
