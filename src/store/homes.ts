// A change that people can see is followed by a post, and each post moves the outbox's sequence on. So a Home
// may be out of date only if that has moved, and a commit pays nothing for it.
import { sql } from "kysely";
import type { HomeState, PerList } from "../domain/queue.js";
import type { Db } from "./tables.js";
import { json } from "./values.js";

const POSITION = sql`(select last_value from outbox_position)`;
/** Slack does not say when the tab is closed. */
const IS_OPEN = sql`opened_at > now() - interval '1 hour'`;
/** Slack's limit is for the whole workspace, so all viewers together get about one view a second. */
const PAUSE = sql`(select count(*) from homes where ${IS_OPEN}) * interval '1 second'`;

export const HOME_IS_DUE = sql`${IS_OPEN} and not_before <= now() and (shown is null or position <> ${POSITION})`;

export interface HomeStore {
  /** With no `pages`, the person stays where they were, or starts at the top if they have been away. */
  opened(this: void, user: string, pages?: PerList): Promise<void>;
  /** `draw` gives the new view's hash. If it fails, it is tried again. */
  redraw(user: string, draw: (shown: HomeState) => Promise<string>): Promise<void>;
}

export function createHomes(db: Db, onOpened: (user: string) => void): HomeStore {
  return {
    async opened(user, pages) {
      await sql`
        insert into homes (user_id, pages) values (${user}, ${json(pages ?? {})})
        on conflict (user_id) do update set opened_at = now(), not_before = now(), shown = null,
          pages = case when ${pages === undefined} and homes.${IS_OPEN} then homes.pages else excluded.pages end`.execute(
        db,
      );
      onOpened(user);
    },

    async redraw(user, draw) {
      const { rows } = await sql<{ shown: string | null; position: string; pages: PerList }>`
        update homes set shown = null, not_before = now() + interval '30 seconds'
        from homes as old where homes.user_id = ${user} and old.user_id = ${user}
        returning old.shown, old.pages, ${POSITION}::text as position`.execute(db);
      if (!rows[0]) return;
      const { shown, position, pages } = rows[0];
      // A page that was turned meanwhile leaves it due.
      await sql`
        update homes set shown = ${await draw({ hash: shown, pages })}, position = ${position}, not_before = now() + ${PAUSE}
        where user_id = ${user} and pages = ${json(pages)}::jsonb`.execute(db);
    },
  };
}
