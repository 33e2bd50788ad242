import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Locator } from "playwright-core";
import { expect, it } from "vitest";
import { threeRoundCase, threeRoundEvidence } from "../support/case-files.js";
import { useDatabase } from "../support/database.js";
import { ALERT, scratchFolder, TAR } from "../support/incident.js";
import { startProduct } from "../support/product.js";
import { callsTools, evidenceId, final, finding, review, type Script } from "../support/scripted-team.js";
import { openDashboard, SLOW, TOKEN } from "./dashboard-browser.js";
import { storeCase } from "./dashboard-cases.js";

const database = useDatabase();

it(
  "keeps markup from alerts, logs and models as text, and asks no other origin for anything",
  SLOW,
  async (context) => {
    // The addresses are the product's own, under a path that the page has no reason to ask for.
    const markup = (name: string) =>
      `<img src=/planted onerror=alert(1)><script>alert(2)</script><a href=/planted>${name}</a> ![x](/planted)`;
    const logs = join(await scratchFolder(), "marked-up.jsonl");
    const process = {
      pid: 4102,
      executable: "tar",
      parent: { pid: 1 },
      command_line: `${TAR} ${markup("log")} photo\u202Egpj.exe`,
    };
    const record = {
      "@timestamp": "2026-03-04T02:00:05Z",
      event: { category: "process", type: "start", action: "exec" },
      host: { name: "db-1" },
      process,
      [markup("name")]: "x",
    };
    await writeFile(logs, `${JSON.stringify(record)}\n`);
    const script: Script = {
      expertTools: callsTools(["search_logs", { terms: [markup("log")] }]),
      expert: (call) => ({
        findings: [finding(markup("claim"), evidenceId(call, "search_logs"), markup("log"))],
      }),
      review: (call) =>
        review(call, {
          summary: markup("review"),
          packets: [{ expert: "endpoint", issues: [markup("issue")], assign: "stop", evidenceIds: [] }],
        }),
      finalise: (call) =>
        final(
          call,
          {},
          {
            verdict: "suspicious",
            summary: markup("summary"),
            facts: [{ text: markup("claim"), findingIds: ["F1"] }],
          },
        ),
    };
    // With the policy off, this shows that the page itself is safe.
    const { product, page } = await openDashboard(
      context,
      database(),
      { script, env: { CASETHREAD_LOGS: logs } },
      { bypassCSP: true },
    );
    const happened: string[] = [];
    page.on("dialog", (dialog) => (happened.push(dialog.message()), void dialog.dismiss()));
    page.on("pageerror", ({ message }) => happened.push(message));
    page.on("request", (request) => {
      if (!/^\/(api|dashboard)/.test(request.url().replace(product.url, ""))) happened.push(request.url());
    });
    await page.request.post("/api/cases", {
      data: { alert: `${markup("title")}\n${ALERT}` },
      headers: { origin: product.url },
    });

    async function showsAsText(within: Locator, ...names: string[]) {
      for (const name of names)
        await within.getByText(markup(name)).filter({ visible: true }).first().waitFor();
      expect(
        await page.locator("main :is(img, script, [href*=planted]:not([href^='/dashboard']))").count(),
      ).toBe(0);
    }
    await page.goto("/dashboard/cases/1");
    await showsAsText(page.getByRole("main"), "summary", "title", "claim", "review", "issue");
    await page.getByRole("article").getByRole("link").first().click();
    await showsAsText(page.getByRole("dialog").locator("mark"), "log");
    await showsAsText(page.getByRole("dialog"), "name");
    await page.getByRole("dialog").getByRole("definition").getByText("photo‹U+202E›gpj.exe").waitFor();
    await page.goBack();
    await page.getByRole("link", { name: "Critic: review" }).last().click();
    await showsAsText(page.getByRole("dialog"), "review", "claim");
    await page.goto("/dashboard");
    await showsAsText(page.getByRole("table"), "title");
    await page.goto("/dashboard/overview");
    await showsAsText(page.getByRole("main"), "title", "issue");
    expect(happened).toEqual([]);
  },
);

it("answers a bad address with its cause", async () => {
  const { url } = await startProduct(database(), "socket", { env: { CASETHREAD_API_TOKEN: TOKEN } });
  await storeCase(database(), threeRoundCase(), { evidence: threeRoundEvidence() });
  const answers = {
    "cases/0": [404, "no such case"],
    "cases/1e0": [404, "no such case"],
    "cases/99999999999/evidence/E1": [404, "no such case"],
    "cases/2/evidence/E1": [404, "no such evidence"],
    "cases/1/evidence/E1%00": [404, "no such evidence"],
    "cases/1/calls/0": [404, "no such model call"],
    "cases/1/calls/3": [404, "no such model call"],
    "cases?verdict=fine": [400, "verdict must be one of malicious"],
    "cases?sameRuleAs=0": [400, "sameRuleAs must be a case"],
    "overview?period=ever": [400, "period must be one of 24h"],
  } as const;
  for (const [path, [status, cause]] of Object.entries(answers)) {
    const response = await fetch(`${url}/api/dashboard/${path}`, {
      headers: { authorization: `Bearer ${TOKEN}` },
    });
    expect([path, response.status, await response.text()]).toEqual([
      path,
      status,
      expect.stringContaining(cause),
    ]);
  }
});
