import { expect, it } from "vitest";
import { toAlert } from "../../src/alerts/alert.js";
import { NO_LINKS } from "../../src/domain/links.js";
import { aCase, aConclusion } from "../support/case-files.js";
import { useDatabase } from "../support/database.js";
import { openDashboard, section, SLOW } from "./dashboard-browser.js";
import { storeCase } from "./dashboard-cases.js";

const database = useDatabase();

it("shows an approved case's steps and their owner, in the list and on its page", SLOW, async (context) => {
  const { page } = await openDashboard(context, database(), { script: null });
  const at = "2026-03-04T09:30:00Z";
  const mark = { as: "skipped", by: { id: "U2", name: "Sam" }, at, note: "it is gone" } as const;
  const steps = [
    { text: "Isolate <b>web-1</b>.", mark },
    { text: "Rotate the key.", mark: null },
  ];
  const links = { ...NO_LINKS, checklist: { version: 1, approvedBy: { id: "U1", name: "Maya" }, at, steps } };
  const conclusions = [aConclusion({ verdict: "malicious", nextSteps: steps.map(({ text }) => text) })];
  const alert = toAlert("Web shell");
  await storeCase(database(), aCase({ alert, state: "approved", verdict: "malicious", conclusions, links }));

  await page.goto("/dashboard");
  await page.getByRole("row").getByText("0 of 2 steps done, 1 skipped, owned by Maya").waitFor();
  await page.getByRole("link", { name: "Web shell" }).click();
  const shown = await section(page, "Verdict").innerText();
  expect(shown).toMatch(/Isolate <b>web-1<\/b>\. · Skipped by Sam.*it is gone\s+Rotate the key\. · To do/);
  expect(shown).toMatch(/Still open: .* owned by Maya/);
});
