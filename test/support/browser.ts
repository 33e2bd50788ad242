import { accessSync, constants } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium, type Browser } from "playwright-core";
import type { TestContext } from "vitest";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const MISSING = "No Chromium found. Install it, or set CHROMIUM_PATH.";

/** Without these, Chromium calls its maker's servers at every start. */
const FLAGS = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-gpu",
  "--disable-quic",
  "--disable-sync",
  "--no-first-run",
];

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

function findChromium(): string | undefined {
  if (process.env.CHROMIUM_PATH) return process.env.CHROMIUM_PATH;
  const folders = (process.env.PATH ?? "").split(delimiter);
  return NAMES.flatMap((name) => folders.map((folder) => join(folder, name))).find(isExecutable);
}

/**
 * Starts Chromium for one test and closes it afterwards. Where there is none, the test is skipped with a
 * note, unless CI=true, where it fails.
 */
export async function launchBrowser(context: TestContext): Promise<Browser> {
  const executablePath = findChromium();
  if (!executablePath) {
    if (process.env.CI === "true") throw new Error(MISSING);
    console.warn(`Skipping "${context.task.name}". ${MISSING}`);
    context.skip(MISSING);
  }
  const browser = await chromium.launch({ executablePath, args: FLAGS });
  context.onTestFinished(() => browser.close());
  return browser;
}
