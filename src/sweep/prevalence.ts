// Whether the logs show many people or hosts using a value, before the activity that is being looked at.
import type { Value } from "../domain/links.js";
import type { Prevalence } from "../domain/team.js";
import { DAY_MS, MINUTE_MS } from "../domain/time/stamp.js";
import { shortHost } from "../alerts/match.js";
import { personOf } from "./moves/links.js";
import { hasFailed } from "./moves/nature.js";
import { openSources, type Hit, type Logs } from "./moves/queries.js";

type Limits = Partial<Record<keyof typeof NAMES, number>>;

const LOOK_BACK_MS = 7 * DAY_MS;
/** An intruder may have been at work for so long before the first alert. */
const LEAD_MS = 120 * MINUTE_MS;
/** A value is common once it has been seen with this many of any one of these. */
const MANY: Record<Value["kind"], Limits> = {
  address: { user: 3, host: 5 },
  domain: { user: 5, host: 5, address: 5 },
  hash: { host: 5 },
  host: { user: 5 },
  account: { host: 20 },
  credential: { user: 5, host: 20 },
};
/** The logs may start within that time. It then takes more people to make an address common. */
const AN_OFFICE: Limits = { user: 5 };
const NAMES = {
  user: ({ record }: Hit) => personOf(record),
  host: ({ record }: Hit) => shortHost(record.facets.host),
  address: ({ record }: Hit) => record.facets.address,
};

export const prevalence: Prevalence = async (task, { values, before }) => {
  const { logs } = openSources(task);
  const from = new Date(before - LOOK_BACK_MS).toISOString();
  const until = (to: number): object => ({ from, to: new Date(to).toISOString() });
  const common: Value[] = [];
  for (const value of values) {
    const { kind, name } = value;
    const isUsual =
      (await isCommon(logs, name, MANY[kind], until(before - LEAD_MS))) ||
      (kind === "address" && (await isCommon(logs, name, AN_OFFICE, until(before))));
    if (isUsual) common.push(value);
  }
  return common;
};

/** A value is not shown to be rare by a source that fails. Failed attempts, as in a spray, are not use. */
async function isCommon(all: readonly Logs[], name: string, limits: Limits, span: object): Promise<boolean> {
  for (const field of ["user", "host", "address"] as const) {
    const [many, seen] = [limits[field], new Set<string | undefined>()];
    if (many === undefined) continue;
    for (const logs of all) {
      const { hits, evidence } = await logs.countBy({ field, terms: [name], ...span, limit: 50 });
      for (const hit of hits) if (!hasFailed(hit.record)) seen.add(NAMES[field](hit));
      seen.delete(undefined);
      if (seen.size >= many || evidence === null || evidence.code === "source_failed") return true;
    }
  }
  return false;
}
