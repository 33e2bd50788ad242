// One server and one browser serve all of these steps, since starting them takes longer than the steps do.
import type { Page } from "playwright-core";
import { expect, it } from "vitest";
import { toAlert } from "../../src/alerts/alert.js";
import type { CaseFile } from "../../src/domain/case.js";
import { aCase, aConclusion, aModelCall, threeRoundCase, threeRoundEvidence } from "../support/case-files.js";
import { useDatabase } from "../support/database.js";
import { isInSight, openDashboard, section, SLOW } from "./dashboard-browser.js";
import { storeCase } from "./dashboard-cases.js";

const database = useDatabase();
const ODD_TITLE = "ΟΔΥΣΣΕΥΣ in İstanbul opened a%41\u202Egpj.exe";

const daysAgo = (days: number) => new Date(Date.now() - days * 86_400_000).toISOString();
const ids = (page: Page) => page.locator("tbody .case-number").allInnerTexts();
const scrolled = (page: Page) => page.evaluate<number>("Math.round(scrollY)");

/** Case 1 has two versions, 2 has no price, 3 met an outage, and 4 to 31 are of one rule under many titles. */
async function storeMonth() {
  const conclusions = [aConclusion(), aConclusion({ version: 2, verdict: "malicious", escalate: true })];
  const reopened = threeRoundCase({ version: 2, verdict: "malicious", conclusions, createdAt: daysAgo(1) });
  await storeCase(database(), reopened, { evidence: threeRoundEvidence() });
  const add = (title: string, changes: Partial<CaseFile>) =>
    storeCase(
      database(),
      aCase({ alert: toAlert(title), state: "stopped", createdAt: daysAgo(2), ...changes }),
    );
  await add(ODD_TITLE, { modelCalls: [aModelCall({ costUsd: null })] });
  await add("Root shell", { modelCalls: [aModelCall({ costUsd: 0, inputTokens: 0, outputTokens: 0 })] });
  for (let n = 4; n <= 31; n++) {
    await add(`${n} failed logins`, {
      state: n % 4 === 0 ? "rejected" : "approved",
      verdict: n % 3 === 0 ? "suspicious" : "benign",
      repeats: n % 2,
      createdAt: daysAgo(n === 4 ? 40 : n % 10),
    });
  }
}

async function figuresAreTheTotalsOfTheirLists(page: Page) {
  await page.goto("/dashboard/overview?period=7d");
  const rule = section(page, "Noisiest rules").getByRole("row").filter({ hasText: "failed logins" });
  await rule.waitFor();
  const [, alerts, cases, benign] = await rule.getByRole("cell").allInnerTexts();
  async function follow(link: ReturnType<Page["locator"]>) {
    await link.click();
    await page.locator("[aria-busy=false] :is(.cases, .empty)").waitFor();
    const total = await page.getByRole("status").innerText();
    await page.goBack();
    return total || "0 cases";
  }

  const figures = await page.locator(":is(.headlines, .legend) a").all();
  expect(figures).toHaveLength(6);
  for (const link of figures) {
    const [figure] = /\d+/.exec(await link.innerText())!;
    expect(await follow(link)).toMatch(new RegExp(`^${figure} case`));
  }
  expect([cases, alerts]).toEqual(["18", "26"]);
  expect(await follow(rule.getByRole("link").first())).toContain(`${cases} cases from ${alerts} alerts`);
  const share = parseInt(await follow(rule.getByRole("link").last())) / Number(cases);
  expect(benign).toBe(`${Math.round(100 * share)}%`);
  expect(await page.getByRole("row").filter({ hasText: "İstanbul" }).innerText()).toMatch(/unknown$/);
}

async function searchFindsWhatWasCopied(page: Page) {
  await page.getByRole("link", { name: "Cases", exact: true }).click();
  await page.getByRole("link", { name: "Older" }).click();
  const row = (words: string) => page.getByRole("row").filter({ hasText: words });
  expect(await row("Root shell").innerText()).toContain("No model");
  expect(await row("Access key").innerText()).toContain("Needs attention");
  await page.getByRole("searchbox").fill(await row("İstanbul").locator("a span").last().innerText());
  await expect.poll(() => ids(page)).toEqual(["2"]);
  expect(await row("İstanbul").innerText()).toContain("unknown");
}

async function backKeepsThePlaceAndFilters(page: Page) {
  await page.goto("/dashboard");
  await page.getByLabel("State").selectOption("Approved");
  await page.getByRole("searchbox").fill("logins");
  await page.waitForURL(/q=logins/);
  const last = page.getByRole("link", { name: /^5 / });
  await page.getByText("21 cases from").waitFor();
  await last.scrollIntoViewIfNeeded();
  await expect.poll(() => page.evaluate("history.state?.scrollY > 0")).toBe(true);
  const place = await scrolled(page);

  for (const isReloaded of [false, true]) {
    await last.click();
    await page.getByRole("heading", { name: /^Case 5 / }).waitFor();
    expect(await scrolled(page)).toBe(0);
    if (isReloaded) await page.reload();
    await page.goBack();
    await expect.poll(() => scrolled(page)).toBe(place);
    expect(await page.getByRole("searchbox").inputValue()).toBe("logins");
  }
  await page.goBack();
  await expect.poll(() => page.getByRole("searchbox").inputValue()).toBe("");
  expect(await page.getByLabel("State").inputValue()).toBe("approved");
}

async function drawersKeepTheVersionAndLeaveNoStep(page: Page) {
  await page.goto("/dashboard/cases/1");
  const verdict = section(page, "Verdict");
  const drawer = page.getByRole("dialog");
  await verdict.getByRole("link", { name: "Version 1" }).dblclick();
  await verdict.getByRole("link", { name: "Evidence E1" }).first().click();
  await drawer.getByRole("link", { name: /^E1/ }).click();
  expect(await verdict.locator("footer").innerText()).toMatch(/^Version 1/);
  await page.keyboard.press("Escape");
  await page.waitForURL("**/cases/1?version=1");

  await page.getByRole("link", { name: "Director: decide" }).click();
  const place = await scrolled(page);
  await drawer.getByRole("link", { name: "Next call" }).click();
  await drawer.getByRole("heading", { name: /^Call 2/ }).waitFor();
  await drawer.getByRole("button", { name: "Close dialog" }).click();
  await page.waitForURL("**/cases/1?version=1");
  expect(await scrolled(page)).toBe(place);
  await page.goBack();
  await verdict.getByText(/^Version 2, written/).waitFor();
}

async function nothingIsCutOffOnAPhone(page: Page) {
  await page.setViewportSize({ width: 375, height: 667 });
  await page.evaluate("scrollTo(0, 0)");
  const cutOff = `[...document.querySelectorAll("nav a")].filter((a) => a.getBoundingClientRect().right > 375)`;
  expect(await page.evaluate(`${cutOff}.map((a) => a.innerText)`)).toEqual([]);
  await section(page, "Verdict").getByRole("link", { name: "Evidence E5" }).first().click();
  const drawer = page.getByRole("dialog");
  await expect.poll(() => isInSight(drawer.locator("mark").first())).toBe(true);
  const [claim, box] = await Promise.all(
    [".finding", ".context"].map((part) => drawer.locator(part).boundingBox()),
  );
  expect(claim!.y + claim!.height).toBeLessThanOrEqual(box!.y + box!.height);
}

async function aPastedAlertOpensOneCase(page: Page) {
  await page.goto("/dashboard");
  const press = (name: string) => page.getByRole("button", { name }).click();
  const alert = page.getByRole("textbox", { name: "Alert" });
  await press("Start a case");
  await alert.fill("Odd sign-in by dana");
  await page.keyboard.press("Escape");
  await press("Start a case");
  expect(await alert.inputValue()).toBe("Odd sign-in by dana");

  // The case is opened, and the answer is lost on its way back.
  await page.route(
    "**/api/cases",
    async (route) => {
      const headers = { ...(await route.request().allHeaders()), origin: new URL(page.url()).origin };
      expect((await route.fetch({ headers })).status()).toBe(201);
      await route.abort();
    },
    { times: 1 },
  );
  await press("Investigate");
  await page.getByRole("alert").getByText("not answering").waitFor();
  await page.keyboard.press("Escape");
  await press("Start a case");
  await press("Investigate");
  await page.getByRole("heading", { name: "Case 32 Odd sign-in by dana" }).waitFor();
  await page.goBack();
  await page.getByText("32 cases from").waitFor();
  await press("Start a case");
  expect(await alert.inputValue()).toBe("");
}

it("takes a person from the overview to lists, cases and drawers, and back", SLOW, async (context) => {
  const { page } = await openDashboard(context, database(), { script: null });
  const errors: Error[] = [];
  page.on("pageerror", (error) => errors.push(error));
  await storeMonth();

  await figuresAreTheTotalsOfTheirLists(page);
  await searchFindsWhatWasCopied(page);
  await backKeepsThePlaceAndFilters(page);
  await drawersKeepTheVersionAndLeaveNoStep(page);
  await nothingIsCutOffOnAPhone(page);
  await aPastedAlertOpensOneCase(page);
  expect(errors).toEqual([]);
});
