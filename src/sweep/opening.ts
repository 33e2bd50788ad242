// The one engine: find the alerted record, follow its values, and tell what bears on it most.
import { detailsOf } from "../alerts/alert.js";
import { indicatorsIn } from "../domain/indicators/find.js";
import { mentions } from "../domain/indicators/mentions.js";
import type { ExpertTask, Opening } from "../domain/team.js";
import { count, unique } from "../domain/text.js";
import { alertLeads } from "./leads.js";
import { absence, type Found } from "./moves/cite.js";
import { explore, type Trail } from "./moves/explore.js";
import { exposedCredentials } from "./moves/exposure.js";
import { type Link, weigh } from "./moves/links.js";
import { alertMoment, locate, twinsOf } from "./moves/locate.js";
import { isSystemAccount } from "./moves/nature.js";
import { type Hit, openSources, type Sources, totalOf } from "./moves/queries.js";
import { alertedFinding, tell } from "./moves/tell.js";
import { checkable, checkLists } from "./moves/threats.js";
import { valuesToFollow } from "./questions.js";
import { findingsOn, ruleScore, findingTime, TOPICS } from "./topics.js";
import { shorten } from "./wording.js";

const MAX_FINDINGS = 16;
const MAX_CHARACTERS = 6000;
const MAX_LEADS = 6;
/** What other sources than the alert's own may name. */
const TRAVELLING = new Set(["ip", "domain", "hash", "email", "user", "host", "resource"]);

export const opening: Opening = async (task) => {
  const { alert } = task.view.file;
  const sources = openSources(task);
  const moment = await alertMoment(sources.logs, alert);
  sources.centreOn(moment);
  const matches = await locate(sources, alert, moment);
  const [alerted] = matches;
  const at = alerted?.record.at ?? moment ?? null;

  const entities = alertLeads(alert).filter(({ kind, value }) => kind !== "pid" && !isSystemAccount(value));
  const named = entities.filter(({ kind }) => kind !== "host" && kind !== "action").map(({ value }) => value);
  const links = (alerted ? [alerted, ...twinsOf(alerted, matches)] : []).map((hit, place): Link => {
    return { hit, topic: "Alerted activity", weight: place === 0 ? 1 : 0.9, followAt: at };
  });
  // The alerting tool may know more than the record says.
  const held = JSON.stringify(links.map(({ hit }) => hit.record.fields)).toLowerCase();
  const leads = entities
    .filter(({ value }) => !held.includes(JSON.stringify(value.toLowerCase()).slice(1, -1)))
    .filter(({ kind }) => !alerted || TRAVELLING.has(kind))
    .slice(0, MAX_LEADS)
    .map(({ value }) => ({ topic: "Look-up" as const, via: value, weight: alerted ? 0.75 : 0.9, at }));
  const trail = await explore(sources, { links, leads, named });
  const all = await report(sources, trail, { alerted, at, absent: [], given: checkable(alert) });
  return all.map((each) => ({ ...each, ...ruleScore(each) }));
};

/** The sweep's Expert. The opening has answered every question but one that names values to follow. */
export async function answer({ question, expert, tools, ...task }: ExpertTask): Promise<Found[]> {
  const values = valuesToFollow(question);
  if (values.length === 0) return [];
  const { file } = task.view;
  const sources = openSources({ ...task, view: { ...task.view, roster: [expert] }, toolsOf: () => tools });
  const near =
    findingsOn(file, "Alerted activity").map(findingTime)[0] ?? (await alertMoment(sources.logs, file.alert));
  const at = near ?? null;
  sources.centreOn(near);

  const trail: Trail = { links: [], summaries: [] };
  const absent: Found[] = [];
  for (const value of values) {
    for (const logs of sources.logs) {
      const { hits, whole, evidence } = await logs.follow({ value, near, limit: 60 });
      const links = weigh(hits, { topic: "Look-up", via: value, weight: 1, at }, { named: [], links: [] });
      // Somebody asked, so even a dull record is an answer.
      const note = `${shorten(value, 130)} is in ${whole ? "" : "at least "}${count(totalOf(hits), "record")}.`;
      trail.links.push(...links.map((link, place) => (place === 0 ? { ...link, weight: 1, note } : link)));
      const text = `no ${expert.name.replaceAll("_", " ")} record names ${shorten(value, 130)}.`;
      if (whole && evidence && hits.length === 0) absent.push(absence("Look-up", text, evidence));
    }
  }
  const given = checkable(detailsOf(values.join("\n")));
  const all = await report(sources, trail, { at, absent, given });
  return all.filter(({ claim }) => !file.findings.some((known) => known.claim === claim));
}

/** Tells the trail, checks `given` and what turned up against the threat lists, and keeps what fits. */
async function report(
  sources: Sources,
  trail: Trail,
  { alerted, at, absent, given }: { alerted?: Hit; at: string | null; absent: Found[]; given: string[] },
): Promise<Found[]> {
  const lead = alerted ? alertedFinding(alerted) : [];
  const close = trail.links.flatMap(({ hit, weight }) => (weight >= 0.4 ? hit : []));
  const first = [...exposedCredentials(close, at), ...absent];
  const told = (): Found[] => tell(trail, alerted?.record ?? null, [...lead, ...first]);

  // All that the alerted process or session reached is checked, whether or not there is room to tell it.
  const own = trail.links.filter(({ topic }) => TOPICS[topic].tied);
  const reached = ({ hit }: Link): string[] => indicatorsIn(hit.record.facets.destination ?? "");
  const said = [...lead, ...first, ...told()].flatMap(({ claim }) => indicatorsIn(claim));
  const values = unique([...given, ...said, ...own.flatMap(reached)]);
  const listed: Found[] = [];
  for (const check of sources.lists) listed.push(...(await checkLists(check, values)));
  const matches = listed.filter(({ kind }) => kind === "positive");
  for (const link of own)
    if (reached(link).some((value) => matches.some(({ claim }) => mentions(claim, value)))) link.weight = 1;

  const all = [...lead, ...matches, ...first, ...told(), ...(matches.length > 0 ? [] : listed)];
  let characters = 0;
  return all.slice(0, MAX_FINDINGS).filter(({ claim }) => (characters += claim.length) <= MAX_CHARACTERS);
}
