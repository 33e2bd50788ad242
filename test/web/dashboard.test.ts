import { expect, it } from "vitest";
import { IDS } from "../../src/sandbox/slack/index.js";
import {
  aCase,
  aCitation,
  aConclusion,
  aFinding,
  anEvidence,
  aRound,
  aRow,
  aTimeline,
  threeRoundCase,
  threeRoundEvidence,
} from "../support/case-files.js";
import { useDatabase } from "../support/database.js";
import { ALERT, TAR } from "../support/incident.js";
import { pause } from "../support/scripted-team.js";
import { isFocused, isInSight, openDashboard, section, SLOW, tabTo, TOKEN } from "./dashboard-browser.js";
import { storeCase } from "./dashboard-cases.js";

const database = useDatabase();

it("shows a case as it runs, is approved and is reopened, with no reload", SLOW, async (context) => {
  const [expert, critic, draft] = [pause(), pause(), pause()];
  const config = { models: { prices: { "local/scripted": { input: 1000, output: 1000 } } } };
  const { product, page } = await openDashboard(context, database(), {
    config,
    script: { expert: expert.step, review: critic.step, draft: draft.step },
  });
  const root = await product.slack.postAlert(ALERT);
  await expert.reached;
  await page.goto("/dashboard/cases/1");
  let loads = 0;
  page.on("load", () => loads++);
  const verdict = section(page, "Verdict");
  const archived = page.getByRole("article").filter({ hasText: "tar archived the database" }).first();

  await verdict.getByText("Round 1: waiting for Endpoint").waitFor();
  await section(page, "Rounds").getByText("What started tar?").waitFor();
  await section(page, "Journal").getByText("Start from the process.").waitFor();
  expert.release();
  await archived.getByText("Not reviewed").waitFor();
  critic.release();
  await archived.getByText("0.90 Trustworthy").waitFor();
  await archived.getByText("The rows say so.").waitFor();
  await section(page, "Timeline")
    .getByRole("listitem")
    .filter({ hasText: /02:00:05 Alert.*tar archived/ })
    .waitFor();
  await verdict.getByText("Leaning: expected activity").waitFor();
  draft.release();
  await verdict.getByRole("heading", { name: "Benign: the nightly backup" }).waitFor();

  await product.until(root, "awaiting_approval");
  await product.slack.react(IDS.maya, product.posts(root, "conclusion")[0]!, "white_check_mark");
  await verdict.getByText(/Version 1 approved by maya/i).waitFor();
  await product.slack.reply(IDS.maya, root, "reopen look at web-1");
  await verdict.getByText(/^Version 2, written/).waitFor();
  await verdict.getByRole("link", { name: "Version 1" }).click();
  await verdict.getByText(/Version 1 approved by maya.*no longer stands/i).waitFor();

  await section(page, "Model calls").getByRole("link", { name: "Director: draft" }).first().click();
  const call = (await product.read(root))!.modelCalls.find(({ task }) => task === "director.draft")!;
  await page.getByRole("dialog").getByText('"headline": "the nightly backup"').waitFor();
  const shown = await page.getByRole("dialog").innerText();
  for (const words of [
    TAR,
    "local/scripted",
    `Tokens in\n${call.inputTokens}`,
    `Cost\n$${call.costUsd!.toFixed(4)}`,
  ])
    expect(shown).toContain(words);
  expect(loads).toBe(0);
});

it(
  "goes from a claim to its row in one click, and from a link to the same after signing in",
  SLOW,
  async (context) => {
    const { page } = await openDashboard(context, database());
    const filler = Object.fromEntries(Array.from({ length: 80 }, (_, n) => [`field${n}`, "filler"]));
    const rows = Array.from({ length: 300 }, (_, n) => aRow({ ...filler, path: `C:\\jobs\\run-${n}.ps1` }));
    const citations = [7, 250].map((n) =>
      aCitation({
        quote: `"path": "C:\\\\jobs\\\\run-${n}.ps1"`,
        rows: [n],
        times: [`2026-03-04T09:0${n % 10}:00.000Z`],
      }),
    );
    const event = {
      at: citations[1]!.times[0]!,
      text: "The later job ran.",
      findingIds: ["F1"],
      isAlert: true,
      inferred: false,
    };
    const file = aCase({
      state: "stopped",
      rounds: [aRound({ timeline: aTimeline({ events: [event] }) })],
      findings: [aFinding({ citations })],
    });
    await storeCase(database(), file, { evidence: [anEvidence({ rows })] });
    await page.goto("/dashboard/cases/1");
    const drawer = page.getByRole("dialog", { name: "Evidence E1: search_logs" });
    const mark = (n: number) => drawer.locator("mark").filter({ hasText: `C:\\jobs\\run-${n}.ps1` });

    await section(page, "Timeline").getByRole("link", { name: "Evidence E1" }).click();
    await expect.poll(() => isInSight(mark(250))).toBe(true);
    expect(await drawer.locator("[aria-current=true] mark").allInnerTexts()).toEqual([
      "path",
      "C:\\jobs\\run-250.ps1",
    ]);
    expect(await drawer.getByRole("group", { name: "Query" }).innerText()).toBe(
      'terms: ["CreateAccessKey","198.51.100.24"]',
    );
    await drawer.getByRole("link", { name: /run-7\.ps1/ }).click();
    await expect.poll(() => isInSight(mark(7))).toBe(true);

    const link = page.url();
    await page.getByRole("button", { name: "Close dialog" }).click();
    await page.getByRole("button", { name: "Sign out" }).click();
    await page.getByLabel("Token").waitFor();
    await page.setViewportSize({ width: 390, height: 700 });
    await page.goto(link);
    await page.getByLabel("Token").fill(TOKEN);
    await page.keyboard.press("Enter");
    await expect.poll(() => isInSight(mark(7))).toBe(true);
  },
);

it("can be used by keyboard alone, within the content security policy", SLOW, async (context) => {
  const { page } = await openDashboard(context, database());
  const errors: string[] = [];
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  await page.goto("/dashboard");
  await page.getByText("No cases yet").waitFor();

  await tabTo(page, page.getByRole("button", { name: "Start a case" }));
  await page.keyboard.press("Enter");
  await expect.poll(() => isFocused(page.getByRole("textbox", { name: "Alert" }))).toBe(true);
  await page.keyboard.press("Control+Enter");
  await page.getByRole("alert").getByText("Paste an alert").waitFor();
  await page.keyboard.insertText(ALERT);
  await tabTo(page, page.getByRole("button", { name: "Investigate" }));
  await page.keyboard.press("Enter");
  await expect.poll(() => isFocused(page.getByRole("heading", { name: /^Case 1 / }))).toBe(true);

  const chip = section(page, "Verdict")
    .getByRole("link", { name: /^Evidence/ })
    .first();
  await tabTo(page, chip);
  await page.keyboard.press("Enter");
  await page.getByRole("dialog").locator("summary:focus").filter({ hasText: "Quoted" }).waitFor();
  await page.keyboard.press("Escape");
  await expect.poll(() => isFocused(chip)).toBe(true);
  expect(new URL(page.url()).search).toBe("");

  await page.goto("/dashboard");
  await tabTo(page, page.getByRole("link", { name: "Overview" }));
  await page.keyboard.press("Enter");
  await tabTo(page, page.getByText("Show as a table"));
  await page.keyboard.press("Enter");
  expect(await section(page, "Verdicts").getByRole("cell").allInnerTexts()).toEqual([
    "0",
    "0",
    "1",
    "0",
    "0",
  ]);
  expect(errors).toEqual([]);
});

it("searches, filters and pages the list, and keeps that in the address", SLOW, async (context) => {
  const { page } = await openDashboard(context, database());
  for (let n = 1; n <= 27; n++) {
    const alert = {
      ...aCase().alert,
      title: n % 9 === 0 ? "Root shell" : "Key made",
      severity: n === 18 ? "high" : "low",
    } as const;
    await storeCase(database(), aCase({ alert, state: "stopped" }));
  }
  const ids = () => page.locator("tbody .case-number").allInnerTexts();
  await page.goto("/dashboard");

  await page.getByRole("link", { name: "Older" }).click();
  await expect.poll(ids).toEqual(["2", "1"]);
  await page.getByRole("searchbox").pressSequentially("root sh");
  await expect.poll(ids).toEqual(["27", "18", "9"]);
  await page.getByLabel("Severity").selectOption("High");
  await page.reload();
  await expect.poll(ids).toEqual(["18"]);
  await page.getByLabel("Needs a person").click();
  await page.getByRole("link", { name: "Clear the search and filters" }).click();
  await expect.poll(ids).toHaveLength(25);
  expect(await page.getByRole("searchbox").inputValue()).toBe("");
});

it("says what is held back, removed, missing or out of reach, and fits a phone", SLOW, async (context) => {
  const { product, page } = await openDashboard(context, database());
  const long = "x".repeat(150);
  const conclusion = aConclusion({
    verdict: "inconclusive",
    headline: long,
    heldBack: ["The alerted record was not found."],
  });
  const file = threeRoundCase({
    alert: { ...aCase().alert, title: long },
    conclusions: [conclusion],
    createdAt: new Date().toISOString(),
  });
  await storeCase(database(), file, { evidence: threeRoundEvidence() });
  await product.store.removeOlderThan(new Date(Date.now() + 60_000));
  await page.setViewportSize({ width: 390, height: 800 });

  const places = {
    "/dashboard": long,
    "/dashboard/overview": "Only one day was searched.",
    "/dashboard/cases/2": "There is no such case.",
    "/dashboard/cases/1?evidence=E99": "This case has no such evidence.",
    "/dashboard/cases/1?evidence=E1": "This result was removed after the retention period.",
    "/dashboard/cases/1?evidence=E2": "retention period. The query and its quotes are kept.",
    "/dashboard/cases/1?call=1": "This prompt was removed after the retention period.",
    "/dashboard/cases/1": "The alerted record was not found.",
  };
  for (const [path, words] of Object.entries(places)) {
    await page.goto(path);
    await page.getByText(words).waitFor();
    expect({ path, width: await page.evaluate("document.documentElement.scrollWidth") }).toEqual({
      path,
      width: 390,
    });
  }
  await section(page, "Verdict").getByText("Endpoint has no data.").waitFor();
  await section(page, "Timeline").getByText("CloudTrail ends at 09:20Z.").waitFor();

  const change = (needsPerson: string) => product.store.writer.change(1, (to) => to.update({ needsPerson }));
  await page.route("**/api/dashboard/cases/1", (route) => route.abort());
  await change("During the outage.");
  await page.getByRole("alert").getByText("may be out of date").waitFor();
  await page.unrouteAll();
  await page.getByText("During the outage.").waitFor();

  await page.context().clearCookies();
  await change("After the sign-in ran out.");
  await page.getByLabel("Token").waitFor();
});
