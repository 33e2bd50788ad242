// Was the source recording? A search that found nothing shows nothing until that is known.
import type { Control } from "../../domain/checks.js";
import { isAnswered, type Evidence } from "../../domain/evidence.js";
import { clip, unique } from "../../domain/text.js";
import { activityIn, listed, utcSecond } from "./activity.js";
import { recordersOf } from "./recorders.js";
import { coverOf, type Cover } from "./rhythm.js";
import type { Search } from "./searcher.js";
import { soughtBy, type Negative, type Sought } from "./sought.js";

type Outcome = Omit<Control, "evidenceIds">;

export async function runControl(search: Search, negative: Negative): Promise<Control> {
  const calls = new Map<string, Evidence>();
  const noting: Search = async (tool, args) => {
    const key = JSON.stringify(args);
    const call = calls.get(key) ?? (await search(tool, args));
    calls.set(key, call);
    return call;
  };
  const outcome = await control(noting, negative, search.now ?? Date.now());
  const evidenceIds = unique([...calls.values()].map(({ id }) => id));
  const failed = [...calls.values()].find((call) => !isAnswered(call));
  if (!failed) return { ...outcome, evidenceIds };
  const why = `Could not check whether the source was recording: ${clip(failed.notes.join(" "), 200)}`;
  return { proven: false, text: why, evidenceIds };
}

async function control(search: Search, negative: Negative, now: number): Promise<Outcome> {
  const sought = soughtBy(negative);
  const { source, window, ends } = sought;
  const place = source ?? negative.call.toolset ?? "The source";
  if (window.from > now) return { proven: false, text: `${utcSecond(window.from)} is still to come.` };

  const recorders = await recordersOf(search, sought, place);
  if (!Array.isArray(recorders)) {
    const whole = ends === 0 && !recorders.neverRecorded ? await activityIn(search, { source }, null) : [];
    const isList = whole.length > 0 && whole.every(({ from }) => Number.isNaN(from));
    return isList
      ? { proven: true, text: `${place} is a list with no times, and all of it was searched.` }
      : { proven: false, ...recorders };
  }

  const covers: Cover[] = [];
  for (const recorder of recorders) {
    const cover = await coverOf(search, recorder, sought, negative.alertedAt, now);
    if (cover.state === "silent") return { proven: false, text: notCovered(cover, sought) };
    covers.push(cover);
  }
  // What records everyone cannot vouch for a host whose own logs are all quiet.
  const own = covers.filter(({ recorder }) => recorder.host !== undefined);
  const telling = own.length > 0 && sought.subject?.namedBy !== "alert" ? own : covers;
  const covering = telling.filter(({ state }) => state === "covers");
  return covering.length > 0
    ? { proven: true, text: covered(covering, sought) }
    : { proven: false, text: telling[0] ? notCovered(telling[0], sought) : "" };
}

function notCovered({ recorder: { lately, host }, silence }: Cover, { window }: Sought): string {
  const whose = host === undefined ? "" : ` of ${host}`;
  const { from, to } = silence ?? window;
  return silence
    ? `${lately.source} has no records${whose} between ${utcSecond(from)} and ${utcSecond(to)}.`
    : `${lately.source} has only one record${whose}, too little to cover ${utcSecond(from)} to ${utcSecond(to)}.`;
}

/** Says how far the proof reaches. */
function covered(covers: readonly Cover[], { window }: Sought): string {
  const recorders = covers.map(({ recorder }) => recorder);
  const host = recorders.every((each) => each.host !== undefined) ? ` ${recorders[0]?.host}` : "";
  const names = listed(recorders.map(({ lately }) => lately.source));
  const lasts = recorders.map(({ lately }) => lately.to);
  const until = Math.min(Math.max(...lasts), ...lasts.filter((last) => last >= window.from));
  const begins = Math.min(...covers.map((cover) => cover.begins ?? -Infinity));
  const logsEnd = Math.max(...covers.map((cover) => cover.logsEnd ?? Infinity));
  return [
    `${names} was recording${host} until at least ${utcSecond(until)}.`,
    until < window.from && "It records seldom, and has been no quieter than usual since.",
    Number.isFinite(begins) && `Nothing is known before ${utcSecond(begins)}.`,
    Number.isFinite(logsEnd) &&
      `The logs end at ${utcSecond(logsEnd)} so far, and nothing is known after that.`,
  ]
    .filter(Boolean)
    .join(" ");
}
