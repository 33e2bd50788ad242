import type { FindingDraft } from "../../../domain/findings.js";
import type { SourceRecord } from "../../../domain/tools.js";
import { exposedCredentials } from "./exposure.js";
import { accountsAtAddress } from "./history.js";
import { identityTrail, originLinks } from "./identity-trail.js";
import { eventFinding, keyEvents } from "./key-events.js";
import { joinTrails } from "./link.js";
import { processTrail, suspectTrail } from "./process-trail.js";
import type { Logs } from "./queries.js";
import { signIns } from "./sign-ins.js";
import { otherCommands, summaries } from "./summaries.js";
import { nearbyLinks, remoteLinks, targetLinks } from "./surroundings.js";

/** Follows everything that the alerted record is joined to. The last moves are those that calls may run out on. */
export async function trace(
  logs: Logs,
  alerted: SourceRecord,
  knownExposures: string,
): Promise<FindingDraft[]> {
  const accounts = await accountsAtAddress(logs, alerted);
  const processes = await processTrail(logs, alerted);
  const surroundings = [
    ...(await originLinks(logs, alerted)),
    ...(await targetLinks(logs, alerted)),
    ...(await remoteLinks(logs, alerted)),
    ...(await nearbyLinks(logs, alerted)),
  ];
  const access = await signIns(logs, alerted, [...processes.links, ...surroundings]);
  const first = joinTrails(processes, await identityTrail(logs, alerted), {
    links: surroundings,
    tallies: [],
  });
  const { links, tallies } = joinTrails(first, await suspectTrail(logs, first.links, alerted));

  const events = keyEvents(links, alerted, [alerted, ...access.told]);
  const told = [alerted, ...events.map(({ hit }) => hit.record)];
  const linked = links.flatMap(({ hits }) => hits);
  return [
    ...exposedCredentials(linked, knownExposures, alerted.at),
    ...access.findings,
    ...events.flatMap((event) => eventFinding(event, alerted)),
    ...summaries(tallies),
    ...otherCommands(links, alerted, told),
    ...accounts,
  ];
}
