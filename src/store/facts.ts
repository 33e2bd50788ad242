import { sql } from "kysely";
import type { FactWriter, StoredFact } from "../domain/people.js";
import type { Db } from "./tables.js";
import { iso, json } from "./values.js";

/** Those that have not ended or been forgotten, newest first. */
export function readFacts(db: Db): Promise<StoredFact[]> {
  return db
    .selectFrom("facts")
    .select(["id", "text", "names", "author", "author_accounts as authorAccounts", "channel"])
    .select(["is_private as isPrivate", iso("at").as("at"), iso<string | null>("ends_at").as("endsAt")])
    .where(sql<boolean>`forgotten_by is null and (ends_at is null or ends_at > now())`)
    .orderBy("id", "desc")
    .execute();
}

export function createFactWriter(db: Db): FactWriter {
  return {
    async remember({ text, channel, names, author, authorAccounts, isPrivate, at, endsAt }) {
      const teaching = {
        names: json(names),
        author: json(author),
        author_accounts: json(authorAccounts),
        is_private: isPrivate,
        at,
        ends_at: endsAt,
      };
      const { id } = await db
        .insertInto("facts")
        .values({ text, channel, ...teaching })
        .onConflict((conflict) =>
          conflict
            .expression(sql`channel, md5(text)`)
            .where("forgotten_by", "is", null)
            .doUpdateSet(teaching),
        )
        .returning("id")
        .executeTakeFirstOrThrow();
      return id;
    },

    async forget(id, by) {
      await db
        .updateTable("facts")
        .set({ forgotten_by: json(by) })
        .where("id", "=", id)
        .execute();
    },
  };
}
