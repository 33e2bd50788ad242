import { sql } from "kysely";

/** As `hasStepsLeft`, of a row of `cases`. */
export const STEPS_LEFT = sql<boolean>`(cases.state = 'approved' and cases.links @> jsonb_build_object(
  'checklist', jsonb_build_object('version', cases.version, 'steps', '[{"mark": null}]'::jsonb)))`;

/** With a case's id and state, these make a `Holder`. */
export const HOLDING = sql`version, json_build_object('checklist', links -> 'checklist') as links`;
