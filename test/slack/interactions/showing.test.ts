import { describe, expect, it } from "vitest";
import type { Evidence } from "../../../src/domain/evidence.js";
import { IDS, type SlackStandIn } from "../../../src/sandbox/slack/index.js";
import {
  buttonRow,
  decisionButtons,
  detailsButton,
  evidenceButton,
} from "../../../src/slack/blocks/actions.js";
import { ACTIONS } from "../../../src/slack/blocks/index.js";
import { aConclusion } from "../../support/case-files.js";
import { caseIn, databaseDown, MODES, postAsBot, runApp } from "../running-app.js";
import { setSlackDeadlines } from "../../support/time.js";

const QUERY: Evidence = {
  id: "E1",
  role: "cloud",
  round: 1,
  toolset: "logs",
  tool: "search_logs",
  arguments: '{"text":"deploy-key"}',
  status: "empty",
  code: null,
  rowCount: 0,
  truncated: false,
  at: "2026-03-01T09:00:00.000Z",
  rows: [],
  notes: [],
};
const OPTIONS = {
  access: { approvers: [IDS.maya] },
  evidence: [QUERY],
  files: [
    caseIn(IDS.alerts, 1, { state: "approved", evidence: [QUERY], conclusions: [aConclusion()] }),
    caseIn(IDS.alerts, 2, { state: "awaiting_approval" }),
    caseIn(IDS.alerts, 3, { needsPerson: "The same issue came up twice." }),
    caseIn(IDS.alerts, 4),
    caseIn(IDS.private, 5, { evidence: [QUERY], conclusions: [aConclusion()] }),
    caseIn(null, 6),
  ],
};

/** The case titles in a message or view, in order. */
function outline(shown: Record<string, unknown> | undefined): string {
  const found = JSON.stringify(shown?.blocks).match(/(?<=Title )\d/g);
  return found?.join(" ") ?? "";
}

function postButtons(slack: SlackStandIn, caseId: number, thread_ts?: string) {
  const buttons = [
    evidenceButton(caseId, { kind: "round", round: 1 }),
    detailsButton(caseId, 1),
    ...decisionButtons(caseId, 1),
  ];
  return postAsBot(slack, { blocks: [buttonRow(buttons)], thread_ts });
}

describe.each(MODES)("showing cases over %s", (mode) => {
  it("helps anyone", async () => {
    const { slack } = await runApp(mode);
    expect((await slack.command(IDS.guest, "/investigate help")).text).toContain("/investigate list");
  });

  it("lists nothing for somebody who may not investigate", async () => {
    const { slack } = await runApp(mode, OPTIONS);
    const list = (user: string) => slack.command(user, "/investigate list", IDS.general);
    expect((await list(IDS.guest)).text).toContain("guest");
    expect((await list(IDS.lee)).text).toContain("Only members of an alert channel");
  });

  it("gives a case's status to those who may see it, and no hint of it to others", async () => {
    const { slack } = await runApp(mode, OPTIONS);
    const status = (user: string, id = "") => slack.command(user, `/investigate status ${id}`);
    expect(outline(await status(IDS.maya, "5"))).toBe("5");
    expect(outline(await status(IDS.maya))).toBe("4");
    expect((await status(IDS.guest, "4")).text).toContain("guest");
    for (const id of ["5", "6", "7", "99999999999"]) {
      expect((await status(IDS.sam, id)).text).toBe(
        `There is no case ${id} in the channels that you can read.`,
      );
    }
  });

  it("answers even when the cases cannot be read", async () => {
    const { slack, cases } = await runApp(mode, OPTIONS);
    cases.channels = databaseDown;
    expect((await slack.command(IDS.maya, "/investigate list")).text).toContain("try again");
  });

  it("replaces the Home tab with a notice when the database is down", async () => {
    const { slack, homes } = await runApp(mode, OPTIONS);
    homes.opened = databaseDown;
    await slack.openHome(IDS.maya);
    expect(JSON.stringify(await slack.waitFor(() => slack.home(IDS.maya)))).toContain("try again");
  });

  it.each([
    [IDS.sam, 1, "deploy-key"],
    [IDS.maya, 5, "deploy-key"],
    [IDS.guest, 1, "guest"],
    [IDS.sam, 5, "not in a channel that you can read"],
    [IDS.maya, 6, "not in a channel that you can read"],
  ])("answers %s's click on case %i's Evidence and Details as with %j", async (user, caseId, words) => {
    const { slack } = await runApp(mode, OPTIONS);
    const buttons = await postButtons(slack, caseId);
    await slack.click(user, buttons, ACTIONS.evidence);
    const shown = () => JSON.stringify(slack.modal(user) ?? "");
    await slack.waitFor(() => shown().includes(words));
    expect(shown().includes("search_logs")).toBe(words === "deploy-key");

    slack.closeView(user);
    await slack.click(user, buttons, ACTIONS.details);
    await slack.waitFor(() => shown().includes(words === "deploy-key" ? "Timeline" : words));
    expect(shown().includes("key-rotator")).toBe(words === "deploy-key");
  });

  it("stores Approve and Reject as decisions, and says when one was not saved", async () => {
    const { slack, inbox, events } = await runApp(mode, OPTIONS);
    const root = await slack.say(IDS.sam, "odd login");
    const conclusion = await postButtons(slack, 2, root.ts);
    await slack.click(IDS.maya, conclusion, ACTIONS.approve);
    await slack.click(IDS.maya, conclusion, ACTIONS.reject);
    const decision = { kind: "decision", ...conclusion, user: IDS.maya, emoji: null };
    expect(events()).toEqual([
      { ...decision, decision: "approved" },
      { ...decision, decision: "rejected" },
    ]);

    inbox.beforeWrite = databaseDown;
    await slack.click(IDS.maya, conclusion, ACTIONS.approve);
    expect(await slack.waitFor(() => slack.ephemerals(IDS.maya)[0])).toMatchObject({
      thread_ts: root.ts,
      text: expect.stringContaining("could not save"),
    });
  });
});

describe("while Slack's look-ups hang", () => {
  it("acknowledges every interaction, and answers once they end", async () => {
    const { slack, events } = await runApp("socket", OPTIONS);
    const buttons = await postButtons(slack, 1);
    setSlackDeadlines(50);
    const hold = slack.faults.hold("users.info", { times: Infinity });
    const modalOf = (user: string) => JSON.stringify(slack.modal(user) ?? "");

    const [commandAck] = await Promise.all([
      slack.command(IDS.maya, "/investigate by command"),
      slack.shortcut(IDS.maya, buttons),
      slack.click(IDS.sam, buttons, ACTIONS.evidence),
      slack
        .command(IDS.maya, "/investigate")
        .then(() => slack.waitFor(() => slack.modal(IDS.maya)))
        .then(() => slack.submitView(IDS.maya, { alert: "by form" })),
    ]);
    expect(commandAck.text).toBeUndefined();
    await slack.waitFor(() => modalOf(IDS.sam).includes("Loading"));
    expect(events()).toEqual([]);

    hold.release();
    await slack.waitFor(() => slack.ephemerals(IDS.maya).length === 2);
    await slack.waitFor(
      () => modalOf(IDS.sam).includes("deploy-key") && modalOf(IDS.maya).includes("Opening"),
    );
    expect(events()).toHaveLength(3);
  });
});
