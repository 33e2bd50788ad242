// The whole product in this process: the real Bolt app, workers and database, against the Slack stand-in.
import { sql } from "kysely";
import { onTestFinished } from "vitest";
import { startServer } from "../../src/cli/wiring/server.js";
import type { CaseFile, CaseState } from "../../src/domain/case.js";
import { IDS, startSlackStandIn, type AlertMessage, type MessageRef } from "../../src/sandbox/slack/index.js";
import { createCatchUpStore } from "../../src/store/catch-up.js";
import type { Database } from "../../src/store/database.js";
import { createStore } from "../../src/store/index.js";
import { DUE, type QueueName } from "../../src/store/work.js";
import { ALERT } from "./incident.js";
import { setUp, type Setup } from "./setup.js";
import { setSlackDeadlines } from "./time.js";

export type Mode = "socket" | "http";
/** `npm test` runs the flows over Socket Mode, and `npm run test:database` runs them again over HTTP. */
export const MODE: Mode = process.env.CASETHREAD_TEST_TRANSPORT === "http" ? "http" : "socket";

export async function startProduct(database: Database, mode: Mode, setup: Setup = {}) {
  setSlackDeadlines();
  const slack = await startSlackStandIn({ ackTimeoutMs: 20_000 });
  onTestFinished(() => slack.close());
  const env = {
    PORT: "0",
    SLACK_API_URL: slack.apiUrl,
    SLACK_BOT_TOKEN: slack.botToken,
    ...(mode === "socket"
      ? { SLACK_APP_TOKEN: slack.appToken }
      : { SLACK_SIGNING_SECRET: slack.signingSecret }),
    CASETHREAD_ALERT_CHANNELS: "alerts",
    CASETHREAD_ON_CALL: IDS.onCall,
    ...setup.env,
  };
  const { context, team, logs } = await setUp({ ...setup, env });
  const store = createStore(database.db);

  async function start() {
    const onFatal = (error: unknown) => {
      throw error;
    };
    const url = await startServer(context, database, { sandbox: false, onFatal });
    if (mode === "http") slack.setRequestUrl(`${url}/slack/events`);
    return url;
  }

  async function read(root: MessageRef) {
    const caseId = await store.cases.byThread(root);
    return caseId === undefined ? undefined : store.cases.read(caseId);
  }

  /**
   * Waits for every event, post, incident refresh and due outbound call. Investigations and App Home may go on,
   * unless `also` names them. One statement looks at everything, since work moves from table to table. An inbox job
   * may whisper after its event is settled, so its lease counts too. An approval is held, and so not yet due, while
   * its thread is read.
   */
  async function quiet(also: QueueName[] = [], timeoutMs?: number) {
    const busy = sql`
      select from outbox where state = 'pending'
      union all select from inbox where state = 'pending' and (attempts = 0 or not_before <= clock_timestamp())
      union all select from leases where queue = 'inbox' and expires_at > now()
      union all select from cases where incident_id is not null and incident_due < now() + interval '1 minute'
      union all select from (${DUE}) as due where queue not in ('investigate', 'home') or queue = any(${also})`;
    await slack.waitFor(async () => {
      await slack.settled();
      return (await busy.execute(database.db)).rows.length === 0;
    }, timeoutMs);
  }

  async function until(root: MessageRef, test: CaseState | ((file: CaseFile) => unknown)) {
    // Reading a whole case is slow, so it is done only when its row has changed.
    let seen: number | undefined;
    await slack.waitFor(async () => {
      const row = await database.db
        .selectFrom("cases")
        .select(["id", "state", "revision"])
        .where("channel", "=", root.channel)
        .where("thread_ts", "=", root.ts)
        .executeTakeFirst();
      if (typeof test === "string") return row?.state === test;
      if (!row || row.revision === seen) return false;
      seen = row.revision;
      return test((await store.cases.read(row.id))!);
    });
    await quiet();
    return (await read(root))!;
  }

  const posts = (root: MessageRef, type: "status" | "round" | "conclusion" | "notice" | "answer") =>
    slack.thread(root).filter((message) => message.metadata?.event_type === `casethread_${type}`);

  /** Posts an alert, and waits for its conclusion to appear. */
  async function concluded(alert: string | AlertMessage = ALERT) {
    const root = await slack.postAlert(alert);
    const file = await until(root, "awaiting_approval");
    return { root, file, conclusion: posts(root, "conclusion")[0]! };
  }

  const url = await start();
  // The first reading of history would otherwise pick up what a test does, or means to lose.
  await slack.waitFor(
    async () => (await createCatchUpStore(database.db).cursor(IDS.alerts, Date.now())).readTo,
  );

  return {
    ...team,
    logs,
    url,
    slack,
    store,
    read,
    quiet,
    until,
    posts,
    concluded,
    notices: (root: MessageRef) => posts(root, "notice").map(({ text }) => text),
    whispers: (user: string) => slack.ephemerals(user).map(({ text }) => text),
    async restart(whileDown?: () => Promise<unknown>) {
      await context.closers.closeAll();
      await whileDown?.();
      return start();
    },
  };
}

/** All the words in a message's blocks. */
export function shownText(message: { blocks?: unknown } | undefined): string {
  const words: string[] = [];
  JSON.stringify(
    message?.blocks,
    (key, value) => (key === "text" && typeof value === "string" && words.push(value), value),
  );
  return words.join(" ").replace(/\s+/g, " ");
}
