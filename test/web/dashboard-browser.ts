import type { Locator, Page } from "playwright-core";
import type { TestContext } from "vitest";
import type { Database } from "../../src/store/database.js";
import { launchBrowser } from "../support/browser.js";
import { startProduct } from "../support/product.js";
import type { Setup } from "../support/setup.js";

export const TOKEN = "the-dashboard-tests-own-token-0123456789";
export const SLOW = { timeout: 240_000 };

/** The whole product, and a browser that has signed in to it. */
export async function openDashboard(
  context: TestContext,
  database: Database,
  setup: Setup = {},
  { bypassCSP = false } = {},
) {
  const browser = await launchBrowser(context);
  const product = await startProduct(database, "socket", {
    ...setup,
    env: { ...setup.env, CASETHREAD_API_TOKEN: TOKEN },
  });
  const page = await browser.newPage({
    bypassCSP,
    baseURL: product.url,
    viewport: { width: 1280, height: 800 },
  });
  page.setDefaultTimeout(60_000);
  await page.request.post("/sign-in", {
    form: { token: TOKEN },
    headers: { origin: product.url },
    maxRedirects: 0,
  });
  return { product, page };
}

export const section = (page: Page, name: string) => page.getByRole("region", { name, exact: true });
export const isFocused = (locator: Locator) => locator.evaluate((element) => element.matches(":focus"));

/** Nothing covers it, and no scrolled box hides it. */
export const isInSight = (locator: Locator) =>
  locator.evaluate((element) => {
    const { x, y, width, height } = element.getClientRects()[0];
    return element.ownerDocument.elementFromPoint(x + width / 2, y + height / 2) === element;
  });

export async function tabTo(page: Page, target: Locator) {
  await target.waitFor();
  for (let presses = 0; !(await isFocused(target)); presses++) {
    if (presses === 60) throw new Error(`Tab does not reach ${await target.innerText()}.`);
    await page.keyboard.press("Tab");
  }
}
