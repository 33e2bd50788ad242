// Logs as they were at a past moment. Every log tool asks through this, so none can see past it.
import { findTime } from "../domain/time/stamp.js";
import type { Answer, Call, Filter, LogBackend, SourceInfo } from "./backend.js";

const MOST_HOSTS = 200;
const NOTHING: Answer<never> = { items: [], total: 0, records: 0, complete: true, gaps: [], notes: [] };

/** It has no native query, since that could not be bounded. */
export function backendAsOf(backend: LogBackend, until: number): LogBackend {
  const isToCome = ({ from = -Infinity }: Filter): boolean => from > until;
  let described: SourceInfo[] | undefined;
  const past: LogBackend = {
    timeoutMs: backend.timeoutMs,
    search: async (query, call) => (isToCome(query) ? NOTHING : backend.search({ ...query, until }, call)),
    group: async (query, call) => (isToCome(query) ? NOTHING : backend.group({ ...query, until }, call)),
    async sources(call) {
      const then = async (source: SourceInfo): Promise<SourceInfo> => {
        if (!backend.isLocal) return uncounted(source, until);
        return (source.last ?? until) <= until ? source : recounted(source, past, call);
      };
      return (described ??= await Promise.all((await backend.sources(call)).map(then)));
    },
  };
  return past;
}

async function recounted(source: SourceInfo, past: LogBackend, call: Call): Promise<SourceInfo> {
  const all = { sources: [source.name], conditions: [], offset: 0, limit: MOST_HOSTS };
  const [whole] = (await past.group({ ...all, by: ["source"], order: "common" }, call)).items;
  const { count = 0, first = null, last = null } = whole ?? {};
  const hosts = await past.group(
    { ...all, by: [{ field: "host" }], order: "common", skipMissing: true },
    call,
  );
  const counts = new Map(hosts.items.map((host) => [host.key.join(), host.count]));
  const complete = hosts.total <= MOST_HOSTS;
  return { ...source, records: count, events: count, first, last, hosts: { counts, complete } };
}

/** Counting again would be a scan, which may be paid for. What was sampled later is left unsaid. */
function uncounted(source: SourceInfo, until: number): SourceInfo {
  return {
    ...source,
    records: source.records === 0 ? 0 : null,
    first: source.first !== null && source.first <= until ? source.first : null,
    last: null,
    hosts: { counts: new Map(), complete: false },
    assumptions: source.assumptions.filter((text) => findTime(text) === undefined),
  };
}
