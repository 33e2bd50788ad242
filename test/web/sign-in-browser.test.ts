import { expect, it } from "vitest";
import { IDS } from "../../src/sandbox/slack/index.js";
import { launchBrowser } from "../support/browser.js";
import { useDatabase } from "../support/database.js";
import { ALERT } from "../support/incident.js";
import { section } from "./dashboard-browser.js";
import { linkFor, startAlone, startWithSlack, TOKEN } from "./support.js";

const database = useDatabase();

it("a browser signs in with the form, and arrives where it was going, also after a second sign-out", async (context) => {
  const tabs = await (await launchBrowser(context)).newContext();
  const page = await tabs.newPage();
  const { url } = await startAlone(database(), { script: null });
  const complaints: string[] = [];
  page.on("console", (message) => complaints.push(message.text()));
  async function enter(token: string) {
    await page.getByLabel("Token").fill(token);
    await page.getByRole("button", { name: "Sign in" }).click();
  }

  await page.goto(`${url}/api/cases?q=a&limit=5`);
  await enter("wrong");
  expect(await page.getByRole("alert").textContent()).toBe("That is not the token.");
  expect(complaints.filter((line) => line.includes("Content Security Policy"))).toEqual([]);
  await enter(TOKEN);
  await page.waitForURL(`${url}/api/cases?q=a&limit=5`);
  const cookies = await page.context().cookies();
  expect(cookies).toMatchObject([{ httpOnly: true, sameSite: "Lax", secure: false }]);
  expect(JSON.stringify(cookies)).not.toContain(TOKEN);

  await page.goto(`${url}/dashboard/overview`);
  await page.getByText("No case was opened").waitFor();
  const signOut = page.getByRole("button", { name: "Sign out" });
  await signOut.waitFor();
  await tabs.request.post(`${url}/sign-out`, { headers: { origin: url } });
  await signOut.click();
  await enter(TOKEN);
  await page.getByText("No cases yet").waitFor();
  await page.goto(`${url}/sign-out`);
  await page.getByText("No cases yet").waitFor();
});

it("a person follows their link on a phone, starts a case with no thread, works it and closes it", async (context) => {
  const browser = await launchBrowser(context);
  const env = { CASETHREAD_APPROVERS: IDS.maya };
  const { url, slack, store } = await startWithSlack(database(), { script: null, env });
  const page = await browser.newPage({ viewport: { width: 375, height: 800 } });
  const sent: string[] = [];
  page.on("request", (request) => sent.push(request.headers()["referer"] ?? ""));
  const press = (name: string) => page.getByRole("button", { name, exact: true }).last().click();
  async function follow(link: URL) {
    await page.goto(link.href);
    await press("Sign in");
  }
  const fits = () => page.locator("html").evaluate((root) => root.scrollWidth <= root.clientWidth);

  const link = await linkFor(slack, IDS.sam);
  await follow(link);
  await page.getByRole("banner").getByText("sam").waitFor();
  await press("Start a case");
  await page.getByRole("textbox", { name: "Alert" }).fill(ALERT);
  await press("Investigate");
  await press("Approve version 1");
  await page.getByRole("alert").getByText("Only an approver can do that").waitFor();
  // An act that was refused is judged again, and does not pass for one that was sent twice.
  await page.getByLabel("Your words").fill("release");
  for (let nth = 0; nth < 2; nth++) {
    const [answer] = await Promise.all([page.waitForResponse(/\/acts$/), press("Steer")]);
    expect(await answer.json()).toEqual({ error: "Nobody has taken case 1." });
  }
  await page.getByLabel("Your words").fill("what ran on db-1?");
  await press("Ask");
  await section(page, "Questions").getByRole("table").waitFor();
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("link", { name: /as CSV/ }).click(),
  ]);
  expect([download.suggestedFilename(), await fits()]).toEqual(["case-1-question-1.csv", true]);

  await press("Sign out");
  await page.getByLabel("Token").fill(TOKEN);
  await press("Sign in");
  await page.getByRole("link", { name: /Archive tool/ }).click();
  await section(page, "Verdict").getByText("/investigate dashboard").waitFor();
  expect(await page.getByRole("button", { name: /Approve|Steer/ }).count()).toBe(0);
  await follow(link);
  await page.getByRole("alert").getByText("That link has been used").waitFor();

  await follow(await linkFor(slack, IDS.maya));
  await page.getByRole("link", { name: /Archive tool/ }).click();
  await press("Reject");
  await page.getByLabel("What is wrong or missing?").fill("Look at the cron job too.");
  await press("Reject");
  await press("Approve version 2");
  await section(page, "Verdict").getByRole("status").getByText("maya approved version 2").waitFor();
  expect(await store.cases.read(1)).toMatchObject({
    state: "approved",
    thread: null,
    startedBy: { name: "sam" },
  });
  expect(sent.join()).toContain(url);
  expect(sent.join()).not.toContain(link.hash.slice(1));
});

it("the sandbox gives a link that works with no settings", async (context) => {
  const tabs = await (await launchBrowser(context)).newContext();
  const chat = await tabs.newPage();
  await chat.goto(
    (await startAlone(database(), { script: null, env: { CASETHREAD_API_TOKEN: "" } }, true)).url,
  );
  await chat.getByRole("textbox", { name: "Message #alerts" }).fill("/investigate dashboard");
  await chat.keyboard.press("Enter");
  const opening = tabs.waitForEvent("page");
  await chat.getByRole("link", { name: "Sign in to the dashboard" }).click();
  const page = await opening;
  await page.getByRole("button", { name: "Sign in" }).click();
  await page.getByRole("banner").getByText("maya").waitFor();
  expect(new URL(page.url()).pathname).toBe("/dashboard");
});
