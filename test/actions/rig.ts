// Cases and the outbound jobs, with no Slack, model or scheduler. Time passes only when a test says so.
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { sql } from "kysely";
import { outboundHandler } from "../../src/actions/handler.js";
import { toAlert } from "../../src/alerts/alert.js";
import { actOn } from "../../src/cases/acts.js";
import { loadSettings } from "../../src/cli/config/settings.js";
import { actServices } from "../../src/cli/wiring/acts.js";
import { outsideServices } from "../../src/cli/wiring/outbound.js";
import type { Act } from "../../src/domain/acts.js";
import type { Conclusion } from "../../src/domain/conclusion.js";
import { silentLogger } from "../../src/domain/logger.js";
import { createRedactor } from "../../src/redaction/index.js";
import type { Database } from "../../src/store/database.js";
import { createStore } from "../../src/store/index.js";
import { subscribe } from "../../src/store/outbound.js";
import { aConclusion, MAYA } from "../support/case-files.js";
import { ALERT, scratchFolder } from "../support/incident.js";
import { aJob } from "../support/job.js";
import { retryAtOnce } from "../support/time.js";

export const redactor = createRedactor("test");
export const ATTACK = { verdict: "malicious", escalate: true, headline: "the database was taken" } as const;

export async function settingsFor(config: object, env: Record<string, string> = {}) {
  const folder = await scratchFolder();
  await writeFile(join(folder, "casethread.yml"), JSON.stringify(config));
  return { ...(await loadSettings({ folder, env })), dashboardUrl: "https://casethread.example" };
}

export async function startRig({ db }: Database, config: object, env?: Record<string, string>) {
  retryAtOnce(0);
  const settings = await settingsFor(config, env);
  const store = createStore(db);
  const acts = await actServices(settings, db, store);
  await subscribe(
    db,
    outsideServices(settings, db, store, redactor).flatMap(({ types }) => types),
  );
  let opened = 0;

  /** Makes the calls that are due. As after a restart, nothing is kept in memory from the last time. */
  async function send() {
    const fresh = createStore(db);
    for (const service of outsideServices(settings, db, fresh, redactor))
      await outboundHandler(fresh, service, silentLogger).run(aJob(""));
  }

  /** As `send`, once every wait has passed. */
  async function later(times = 1) {
    for (let time = 0; time < times; time++) {
      await sql`update webhooks set not_before = now() - interval '1 second'`.execute(db);
      await sql`delete from rate_limits`.execute(db);
      await send();
    }
  }

  const conclude = (id: number, changes: Partial<Conclusion> = ATTACK) =>
    store.writer.change(id, (change) => {
      change.addConclusion(aConclusion({ escalate: false, ...changes, version: change.file.version }));
      change.update({ state: "awaiting_approval" });
    });

  async function open({ from = "slack", alert = ALERT } = {}) {
    const thread = from === "slack" ? { channel: "C1", ts: `${++opened}.5` } : null;
    const submission = from === "api" ? { keyHash: null, requestHash: "hash" } : undefined;
    const input = { alert: toAlert(alert), thread, startedBy: null, mode: "team", submission } as const;
    return (await store.writer.open(input, () => undefined))!;
  }

  async function act(id: number, what: Act | "approve") {
    const { version } = (await store.cases.read(id))!;
    const given = what === "approve" ? ({ name: what, version } as const) : what;
    const { status, text } = await actOn(acts, id, { identify: async () => MAYA }, given);
    if (status !== "done") throw new Error(text);
  }

  async function notices(id: number) {
    const posts = await db
      .selectFrom("outbox")
      .select("post")
      .where("case_id", "=", id)
      .orderBy("id")
      .execute();
    return posts.flatMap(({ post }) =>
      post.kind === "notice" && post.text.startsWith("A call") ? post.text : [],
    );
  }

  const states = async () =>
    (await db.selectFrom("webhooks").select("state").orderBy("id").execute()).map(({ state }) => state);
  return { acts, store, send, later, open, conclude, act, notices, states };
}
