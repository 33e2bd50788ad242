import { sql } from "kysely";
import { expect, it } from "vitest";
import { checkFindings } from "../../src/evidence/citations.js";
import { reportMarkdown } from "../../src/report/index.js";
import { useDatabase } from "../support/database.js";
import { openCase, runCase } from "../support/run-case.js";
import { pause } from "../support/scripted-team.js";

const database = useDatabase();

it("removes old tool results, prompts and events, and keeps the report and running cases whole", async () => {
  const { db } = database();
  const { store, file } = await runCase(database());
  const held = pause();
  const running = await openCase(database(), { script: { draft: held.step } });
  const work = running.work();
  await held.reached;
  for (const key of ["handled", "waiting"])
    await store.inbox.accept(key, { kind: "alert", channel: "C1", ts: "1.0", text: key });
  await store.inbox.done((await store.inbox.next("C1"))!);
  await sql`update inbox set received_at = now() - interval '9 days'`.execute(db);

  expect(await store.removeOlderThan(new Date(Date.now() - 10 * 86_400_000))).toBe(0);
  const soon = new Date(Date.now() + 60_000);
  expect(await store.removeOlderThan(soon)).toBe(2 + 11 + 1);
  expect(await store.removeOlderThan(soon)).toBe(0);

  expect((await store.cases.evidence(file.id))[1]).toMatchObject({
    tool: "process_tree",
    rowCount: 3,
    rows: [],
    notes: [expect.stringContaining("removed")],
  });
  expect(
    await db
      .selectFrom("model_calls")
      .select("case_id")
      .distinct()
      .where("request", "is not", null)
      .execute(),
  ).toEqual([{ case_id: running.caseId }]);
  expect(await db.selectFrom("inbox").select("key").execute()).toEqual([{ key: "waiting" }]);
  expect(reportMarkdown((await store.cases.read(file.id))!)).toBe(reportMarkdown(file));

  const absence = {
    claim: "Nothing ran.",
    kind: "absence" as const,
    citations: [{ evidenceId: "E2", quote: "" }],
  };
  expect(await checkFindings(await store.claim(file.id), "", [absence])).toMatchObject([{ verified: false }]);
  held.release();
  await work;
  expect((await running.read()).verdict).toBe("benign");
});
