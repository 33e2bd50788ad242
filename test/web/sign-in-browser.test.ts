import { expect, it } from "vitest";
import { launchBrowser } from "../support/browser.js";
import { useDatabase } from "../support/database.js";
import { startAlone, TOKEN } from "./support.js";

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
