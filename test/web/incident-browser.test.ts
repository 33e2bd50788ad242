import { sql } from "kysely";
import { expect, it } from "vitest";
import { NO_LINKS } from "../../src/domain/links.js";
import { IDS } from "../../src/sandbox/slack/index.js";
import { launchBrowser } from "../support/browser.js";
import { useDatabase } from "../support/database.js";
import { addCases } from "../support/queue.js";
import { section, SLOW } from "./dashboard-browser.js";
import { linkFor, startWithSlack } from "./support.js";

const database = useDatabase();
const ADDRESS = { kind: "address", name: "203.0.113.77" };

/** Cases 4 to 303 share an address, and every two of them a host. */
async function addStorm() {
  await addCases(database(), 299, { title: "Remote shell opened", verdict: "inconclusive" });
  await addCases(database(), 1, { title: "Payroll <b>copied</b>", verdict: "malicious" });
  await sql`
    update cases set incident_id = 4, links = ${JSON.stringify(NO_LINKS)}::jsonb || jsonb_build_object(
      'at', 1772600000000 + id * 7000, 'rare', jsonb_build_array('address 203.0.113.77', 'host app-' || id / 2),
      'values', jsonb_build_array(${JSON.stringify(ADDRESS)}::jsonb, jsonb_build_object('kind', 'host', 'name', 'app-' || id / 2)))
    where id > 3`.execute(database().db);
}

it(
  "an approver reads, corrects and approves an incident, and reads one of 300 on a phone",
  SLOW,
  async (context) => {
    const browser = await launchBrowser(context);
    const product = await startWithSlack(database(), { script: null, config: { incidentMinutes: 120 } });
    const { slack, store, url } = product;
    for (const alert of [
      "[High] Odd sign-in\nUser: maya.lin@acme.example\nIP: 203.0.113.9\nTime: 2026-03-04T01:00:00Z",
      "[High] Remote shell opened\nUser: ACME\\Maya.Lin\nIP: 203.0.113[.]9\nTime: 2026-03-04T01:20:00Z",
      "[Low] New mail rule\nUser: ann\nTime: 2026-03-04T01:25:00Z",
    ])
      await product.until(await slack.postAlert(alert), "awaiting_approval");

    const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
    const errors: Error[] = [];
    page.on("pageerror", (error) => errors.push(error));
    const press = (name: string | RegExp) => page.getByRole("button", { name, exact: true }).last().click();
    const heading = (name: RegExp) => page.getByRole("heading", { name }).waitFor();
    const ties = section(page, "What ties the alerts");
    async function fitsEveryScreen() {
      for (const width of [1280, 375]) {
        await page.setViewportSize({ width, height: 800 });
        await expect.poll(() => page.locator("html").evaluate((root) => root.scrollWidth)).toBe(width);
        expect((await ties.getByRole("img").first().boundingBox())?.height).toBeLessThan(600);
      }
    }
    await page.goto((await linkFor(slack, IDS.maya)).href);
    await press("Sign in");
    await page.getByRole("link", { name: /Remote shell/ }).click();
    await slack.command(IDS.sam, "/investigate take 2");
    await page.getByText("Taken by sam").waitFor();
    await page.getByRole("link", { name: "Incident 1" }).click();
    await heading(/^Incident 1: inconclusive, 2 alerts/);
    await ties.getByText("In words").click();
    expect(await ties.getByRole("listitem").allInnerTexts()).toEqual([
      "Account maya.lin: cases 1, 2",
      "Address 203.0.113.9: cases 1, 2",
    ]);
    expect(await section(page, "Timeline").locator("ol").innerText()).toMatch(
      /Odd sign-in.*Remote shell.*curl.*cases 1, 2/s,
    );
    await fitsEveryScreen();

    await page.getByLabel("Case to merge").fill("3");
    await press("Merge");
    await ties.getByRole("listitem").getByText("Merged by maya: cases 1, 3").waitFor();
    await press("Split case 1");
    await press("Split");
    await heading(/^Incident 2: .* 2 alerts/);

    // Case 3 gets a new version, which the page shows, while the dialog is open.
    await press("Approve 2 cases…");
    await slack.command(IDS.sam, "/investigate verdict 3 malicious: it forwards all mail");
    await heading(/^Incident 2: malicious/);
    await slack.command(IDS.sam, "/investigate reopen 3");
    await section(page, "Cases").getByText("v3").waitFor();
    await press("Approve");
    await page.getByText(/approved incident 2: version 1 of case 2\.\s+Not approved: case 3/).waitFor();
    expect((await store.cases.list({ states: ["approved"], limit: 9 })).map(({ id }) => id)).toEqual([2]);

    await addStorm();
    await page.goto(`${url}/dashboard`);
    await page.getByRole("link", { name: "Incident 4" }).first().click();
    await heading(/^Incident 4: malicious, 300 alerts/);
    expect(await section(page, "Cases").getByRole("link").first().innerText()).toMatch(/303\s+Payroll <b>/);
    await fitsEveryScreen();
    expect(errors).toEqual([]);
  },
);
