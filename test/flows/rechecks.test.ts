import { rm } from "node:fs/promises";
import { sql } from "kysely";
import { describe, expect, it } from "vitest";
import { IDS } from "../../src/sandbox/slack/index.js";
import { ACTIONS } from "../../src/slack/blocks/index.js";
import { JOB_RAN, naming, NO_UPLOAD } from "../support/checks.js";
import { useDatabase } from "../support/database.js";
import { addLines, exec } from "../support/incident.js";
import { shownText, startProduct } from "../support/product.js";
import { startReceiver } from "../support/receiver.js";

const database = useDatabase();
const script = naming(JOB_RAN, NO_UPLOAD);
const UPLOAD = exec("02:04:00", "db-1", 4300, 4100, "curl -T /var/backups/nightly.tgz 203.0.113.77");

async function pass(minutes: number) {
  await sql`update rechecks set due_at = due_at - ${minutes} * interval '1 minute'`.execute(database().db);
}

async function approved(setup = {}) {
  const product = await startProduct(database(), "socket", { script, ...setup });
  const { root, conclusion } = await product.concluded();
  await product.slack.react(IDS.maya, conclusion, "white_check_mark");
  await product.until(root, "approved");
  return { product, root, conclusion };
}

describe("a benign verdict's checks", () => {
  it("are shown in plain words, and run again at each delay with no model and no new message", async () => {
    const { product, root, conclusion } = await approved();
    expect(shownText(conclusion)).toMatch(
      /This is wrong if the backup job had not just started on db-1 anything was uploaded from db-1 ✓ Automatic checks ruled this out. They run again 3 times/,
    );
    const { rechecks, conclusions } = (await product.read(root))!;
    const delays = rechecks.map(({ dueAt }) => (Date.parse(dueAt) - Date.parse(conclusions[0]!.at)) / 60_000);
    expect(delays.map(Math.round)).toEqual([15, 60, 360]);

    const [calls, messages] = [product.calls.length, product.slack.thread(root).length];
    await pass(15);
    const file = await product.until(root, (now) => now.rechecks[0]?.state === "done");
    expect(file.checkRuns.filter((run) => run.occasion === "recheck")).toMatchObject([
      { outcome: "held" },
      { outcome: "held" },
    ]);
    expect(file).toMatchObject({
      state: "approved",
      rechecks: [{}, { state: "waiting" }, { state: "waiting" }],
    });
    expect([product.calls.length, product.slack.thread(root).length]).toEqual([calls, messages]);
    expect(shownText(product.posts(root, "status")[0])).toContain("Its checks passed again");
  });

  it.each([false, true])(
    "overturn an approved verdict on a late line (after a restart: %s)",
    async (restart) => {
      const receiver = await startReceiver();
      // Even a case that may not be reopened is.
      const { product, root } = await approved({ env: receiver.env, config: { budgets: { reopens: 0 } } });
      await product.slack.waitFor(() => receiver.received.length === 1);
      await addLines(product.logs.processes, UPLOAD);
      // All three fall due while it is down.
      await (restart ? product.restart(() => pass(400)) : pass(15));
      const file = await product.until(root, (now) => now.conclusions.length === 2);

      const retraction = product
        .posts(root, "notice")
        .filter((post) => shownText(post).includes("Retracted"));
      expect(retraction).toMatchObject([
        { subtype: "thread_broadcast", text: expect.stringContaining(IDS.onCall) },
      ]);
      expect(shownText(retraction[0])).toMatch(
        /approval by maya.* no longer stands.*uploaded from db-1.*curl -T/i,
      );
      expect(file.approvals).toMatchObject([{ version: 1, withdrawnAt: expect.any(String) }]);
      expect(file.checkRuns.filter((run) => run.occasion === "recheck").map((run) => run.outcome)).toEqual([
        "held",
        "failed",
      ]);
      expect(await product.store.cases.precedents()).toEqual([]);

      // The Director is shown the new row, and cannot call it benign again on the same checks.
      expect(product.callsOf("askEach")[0]?.prompt).toMatch(/F\d+ \(checks, round 2.*curl -T/);
      expect(file.conclusions[1]).toMatchObject({ verdict: "inconclusive", escalate: true, wrongIf: [] });
      expect(file.rechecks.map(({ state }) => state)).toEqual(["done", "done", "done"]);

      await product.slack.click(IDS.maya, retraction[0]!, { actionId: ACTIONS.evidence });
      await product.slack.waitFor(() => shownText(product.slack.modal(IDS.maya)).includes("curl -T"));
      await product.slack.waitFor(() => receiver.received.length === 2);
      expect(JSON.parse(receiver.received[1]!.body)).toMatchObject({
        type: "case.retracted",
        caseId: file.id,
        version: 1,
      });
    },
  );

  it("say so when they could not run, and neither confirm nor retract", async () => {
    const { product, root } = await approved();
    await rm(product.logs.processes);
    await pass(15);
    const file = await product.until(root, (now) => now.rechecks[0]?.state === "done");

    expect(file.state).toBe("approved");
    expect(product.notices(root).at(-1)).toMatch(
      /could not run, so the verdict is not confirmed.*2 more tries/,
    );
    expect(shownText(product.posts(root, "status")[0])).toContain("A check could not run");
  });

  it("end with their version", async () => {
    const { product, root } = await approved();
    await product.slack.reply(IDS.maya, root, "verdict suspicious the job was edited yesterday");
    const file = await product.until(root, (now) => now.version === 2);
    expect(file.rechecks.map(({ state }) => state)).toEqual(["done", "done", "done"]);
  });
});
