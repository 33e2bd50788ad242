import { expect, it } from "vitest";
import { launchBrowser } from "../support/browser.js";
import { runJson, serve } from "../support/command.js";
import { scratchFolder, TAR, writeIncident } from "../support/incident.js";

it(
  "lets one person type /investigate and steer, and another approve, in the sandbox",
  { timeout: 240_000 },
  async (context) => {
    const browser = await launchBrowser(context);
    const cwd = await scratchFolder();
    const { processes } = await writeIncident(cwd);
    const { url } = await serve({ cwd, env: { CASETHREAD_LOGS: processes } });
    const page = await browser.newPage({ viewport: { width: 1360, height: 900 } });
    page.setDefaultTimeout(60_000);
    await page.goto(url);

    const thread = page.getByRole("region", { name: "Thread", exact: true });
    async function type(name: string, text: string) {
      await page.getByRole("textbox", { name, exact: true }).fill(text);
      await page.keyboard.press("Enter");
    }
    const conclusion = (version: number) =>
      thread
        .getByRole("article")
        .filter({ hasText: `version ${version}` })
        .filter({ has: page.getByRole("button", { name: "Approve" }) });

    await type("Message #alerts", `/investigate Odd archive. Host: db-1 Command: ${TAR}`);
    const root = page.getByRole("main").getByRole("article").filter({ hasText: "Odd archive" });
    await root.getByRole("button", { name: /\d+ repl/ }).click();
    await conclusion(1).filter({ hasText: "nightly" }).waitFor();

    await type("Reply", "also look at 203.0.113.9");
    await thread.getByText(/^Heard maya/).waitFor();
    await conclusion(2).waitFor();

    await page.getByRole("button", { name: "Sam", exact: true }).click();
    await conclusion(2).hover();
    await conclusion(2).getByRole("button", { name: "React with check mark" }).click();
    await thread.getByText(/^sam.* approved version 2/).waitFor();

    const report = await runJson(["show", "2"], { cwd });
    expect(report.state).toBe("approved");
    expect(report.journal.map(({ text }: { text: string }) => text)).toContain("also look at 203.0.113.9");
  },
);
