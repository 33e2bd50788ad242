import { createHmac, randomBytes } from "node:crypto";
import { sql } from "kysely";
import { LINK_MINUTES, type Sessions } from "../domain/sessions.js";
import type { Db } from "./tables.js";
import { inMilliseconds } from "./values.js";

const IS_LIVE = sql<boolean>`expires_at > now()`;

/** It is part of the hash, so that a link cannot pass for a cookie, nor one token's session for another's. */
type Purpose = "link" | "person" | `token ${string}`;

function hashOf(secret: string, purpose: Purpose): string {
  return createHmac("sha256", secret).update(purpose).digest("hex");
}

export function createSessions(db: Db): Sessions {
  async function issue(purpose: Purpose, user: string | null, lifeMs: number): Promise<string> {
    await sql`delete from sessions where not ${IS_LIVE}`.execute(db);
    const secret = randomBytes(32).toString("hex");
    const row = { hash: hashOf(secret, purpose), user_id: user, expires_at: inMilliseconds(lifeMs) };
    await db.insertInto("sessions").values(row).execute();
    return secret;
  }

  const hashes = (secrets: readonly string[], token: string | null): string[] =>
    secrets.flatMap((secret) => [hashOf(secret, "person"), hashOf(secret, `token ${token}`)]);

  return {
    newLink: (user) => issue("link", user, LINK_MINUTES * 60_000),
    open: ({ user }, token, lifeMs) => issue(user === null ? `token ${token}` : "person", user, lifeMs),

    async useLink(secret) {
      const link = db.deleteFrom("sessions").where("hash", "=", hashOf(secret, "link")).where(IS_LIVE);
      return (await link.returning("user_id").executeTakeFirst())?.user_id ?? null;
    },

    async find(secrets, token) {
      if (secrets.length === 0) return undefined;
      const live = db.selectFrom("sessions").select("user_id as user").where(IS_LIVE);
      return live.where("hash", "in", hashes(secrets, token)).executeTakeFirst();
    },

    async end(secrets, token) {
      if (secrets.length > 0)
        await db.deleteFrom("sessions").where("hash", "in", hashes(secrets, token)).execute();
    },
  };
}
