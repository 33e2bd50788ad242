// Which of the searched sources would hold the event, had it happened.
import type { Control } from "../../domain/checks.js";
import type { Facets, Meaning } from "../../domain/tools.js";
import { activityIn, MEMORY, utcSecond, type Activity, type Selection, type Stretch } from "./activity.js";
import type { Search } from "./searcher.js";
import { channelOf, type Sought } from "./sought.js";

/** A source that records the first of these would record the others, if there were any. */
const KIN: Record<Meaning, Meaning[]> = {
  "sign-in": ["sign-in", "failed sign-in"],
  "failed sign-in": ["sign-in", "failed sign-in"],
  "process start": ["process start"],
  command: ["command"],
  connection: ["connection"],
};

export interface Recorder {
  /** The records that show it to be recording: the host's own, or else anyone's. */
  selection: Selection;
  /** Those records, in the window and the week before. */
  lately: Activity;
  /** The host, if it is judged by the host's own records. */
  host?: string;
  /** When the source's records begin, for anyone. */
  began: number;
}

type Unrecorded = Pick<Control, "text" | "neverRecorded">;

/** `place` names all that was searched. */
export async function recordersOf(
  search: Search,
  sought: Sought,
  place: string,
): Promise<Recorder[] | Unrecorded> {
  const { source, window, subject, addresses, meaning, channel } = sought;
  const lately = { from: window.from - MEMORY, to: window.to };
  const when = `between ${utcSecond(window.from)} and ${utcSecond(window.to)}, or in the week before`;
  const never = (what: string): Unrecorded => ({
    neverRecorded: true,
    text: `${place} has no record of ${what} ${when}.`,
  });
  const sourcesWith = (selection: Selection): Promise<Activity[]> =>
    activityIn(search, { source, ...selection }, lately);

  const all = await sourcesWith({});
  if (all.length === 0) return { text: `${place} has no records ${when}.` };

  const host = subject?.kind === "host" ? subject.name : undefined;
  const onHost = host === undefined ? {} : { where: [{ field: "host", equals: host }] };
  const isByField = host !== undefined && subject?.namedBy === "field";
  const ofHost = host === undefined ? [] : await sourcesWith(onHost);
  const own = ofHost.filter(({ facets }) => isByField || !isTraffic(facets));
  // A condition on the host can match nothing in a source that does not give it.
  let others = isByField ? [] : all.filter((each) => !isIn(own, each));

  if (subject && (own.length > 0 || subject.namedBy !== "alert") && others.length > 0) {
    const isSearched = subject.namedBy === "text" || subject.namedBy === "field";
    const naming = await sourcesWith({ terms: [subject.name] });
    const wouldHold = (each: Activity): boolean => {
      const { facets } = each;
      if (subject.kind === "account") return isIn(naming, each) || facets.user === undefined;
      // A network sensor knows addresses, so that a search by name may pass it by. A cluster's log covers every node.
      return isTraffic(facets) ? !isSearched || isIn(naming, each) : facets.host === undefined;
    };
    const kept = others.filter(wouldHold);
    // Where the logs of its like do not know it, a source that names nobody cannot stand in for them.
    const isMissed = own.length === 0 && others.some((each) => !wouldHold(each) && !isTraffic(each.facets));
    others = isMissed ? kept.filter((each) => isIn(naming, each) || isTraffic(each.facets)) : kept;
  }
  if (subject && own.length + others.length === 0) return never(subject.name);

  if (addresses.length > 0 && others.some(({ facets }) => isTraffic(facets))) {
    const seeing: Activity[] = [];
    for (const address of addresses) seeing.push(...(await sourcesWith({ terms: [address] })));
    others = others.filter((each) => !isTraffic(each.facets) || isIn(seeing, each));
    if (own.length + others.length === 0) return never(addresses.join(" or "));
  }

  const began = (each: Activity): number => all.find(({ source: name }) => name === each.source)?.from ?? 0;
  let recorders: Recorder[] = [
    ...own.map((each) => ({ selection: { source, ...onHost }, lately: each, host, began: began(each) })),
    ...others.map((each) => ({ selection: { source }, lately: each, began: each.from })),
  ];
  const whose = own.length > 0 ? ` from ${host}` : "";

  if (channel !== undefined && recorders.some((each) => channelOf(each.lately.facets.action))) {
    const actions = await activityIn(search, { source, ...(own.length > 0 && onHost) }, lately, "action");
    const sending = actions.filter(({ facets }) => channelOf(facets.action) === channel);
    recorders = recorders.filter((each) => isIn(sending, each.lately));
    if (recorders.length === 0) return never(`any ${channel} event${whose}`);
  }
  if (meaning !== undefined) {
    recorders = await recording(search, recorders, meaning, { source, lately });
    if (recorders.length === 0) return never(`any ${meaning}${whose}`);
  }
  return recorders;
}

/** Those that have recorded such an event, for anyone. */
async function recording(
  search: Search,
  recorders: readonly Recorder[],
  meaning: Meaning,
  { source, lately }: { source: string | undefined; lately: Stretch },
): Promise<Recorder[]> {
  for (const equals of KIN[meaning]) {
    const having = await activityIn(search, { source, where: [{ field: "meaning", equals }] }, lately);
    const kept = recorders.filter((each) => isIn(having, each.lately));
    if (kept.length > 0) return kept;
  }
  return [];
}

function isIn(found: readonly Activity[], { source }: Activity): boolean {
  return found.some((each) => each.source === source);
}

/** Seen on the wire, and not on a machine. Its host, if it has one, is the firewall or a name that a client gave. */
function isTraffic({ address, destination, process, pid, action }: Facets): boolean {
  return address !== undefined && destination !== undefined && !(process ?? pid ?? channelOf(action));
}
