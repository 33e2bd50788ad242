import { sql } from "kysely";
import { IDS } from "../../src/sandbox/slack/index.js";
import type { Database } from "../../src/store/database.js";
import { aConclusion } from "./case-files.js";

const BENIGN = {
  state: "awaiting_approval",
  title: "Noisy rule",
  severity: "low",
  channel: IDS.alerts as string,
  verdict: "benign" as string | null,
  needs_person: null as string | null,
  is_hunt: false,
};

/** Stores cases that need no worker, with no posts. */
export async function addCases(
  { db }: Database,
  copies: number,
  { conclusion = {}, ...changes }: Partial<typeof BENIGN> & { conclusion?: object } = {},
) {
  const row = { ...BENIGN, ...changes };
  const body = aConclusion({ escalate: false, otherConcerns: [], ...conclusion });
  await sql`
    with added as (
      insert into cases (${sql.raw(Object.keys(row).join())}, rule, alert, alert_cut, mode, thread_ts)
      select ${sql.join(Object.values(row))}, ${row.title}, ${row.title}, 0, 'team',
        '1700000000.' || (select count(*) from cases) + 100000 + n
      from generate_series(1, ${copies}::integer) n
      returning id, verdict
    )
    insert into conclusions (case_id, version, verdict, escalate, body, at)
    select id, 1, verdict, ${body.escalate}, ${JSON.stringify(body)}, now() from added where verdict is not null
  `.execute(db);
}

/** The numbers of the cases in a message or view, in order. */
export function casesIn(shown: { blocks?: unknown } | undefined): number[] {
  return [...JSON.stringify(shown?.blocks ?? []).matchAll(/"Case (\d+)/g)].map(([, id]) => Number(id));
}
