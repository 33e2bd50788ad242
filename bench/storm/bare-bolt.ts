// The least that an app can do and still lose no event: one insert before the acknowledgement.
import { App } from "@slack/bolt";
import pg from "pg";
import { z } from "zod";

const env = z
  .object({
    DATABASE_URL: z.string(),
    SLACK_BOT_TOKEN: z.string(),
    SLACK_SIGNING_SECRET: z.string(),
    SLACK_API_URL: z.string(),
  })
  .parse(process.env);

const pool = new pg.Pool({ connectionString: env.DATABASE_URL });
await pool.query("create table bare_events (id text primary key, body jsonb)");

const app = new App({
  token: env.SLACK_BOT_TOKEN,
  signingSecret: env.SLACK_SIGNING_SECRET,
  processBeforeResponse: true,
  clientOptions: { slackApiUrl: env.SLACK_API_URL },
});
app.event("message", async ({ body }) => {
  await pool.query("insert into bare_events values ($1, $2)", [body.event_id, JSON.stringify(body)]);
});
const server = await app.start({ port: 0, host: "127.0.0.1" });
console.log(`http://127.0.0.1:${z.object({ port: z.number() }).parse(server.address()).port}`);
