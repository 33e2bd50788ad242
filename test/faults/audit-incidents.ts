// Holds the incidents, their pings and the digest against what was sent.
import { grouped } from "../../src/domain/text.js";
import type { Message } from "../../src/sandbox/slack/index.js";
import { WAKING_MS, type Freeze } from "./mishaps.js";
import { CHANNELS, type Rig } from "./rig.js";
import type { Traffic } from "./traffic.js";

const isOfType = (type: string) => (message: Message) =>
  message.metadata?.event_type === `casethread_${type}`;

export async function auditIncidents(
  { slack, postgres, mentions }: Rig,
  { alerts }: Traffic,
  freezes: Freeze[],
) {
  const cases = await postgres.rows(
    `select id, channel, thread_ts as ts, state, incident_id,
      exists (select from conclusions where case_id = id and escalate) as escalated
    from cases order by id`,
  );
  const messages = CHANNELS.flatMap((channel) => slack.messages(channel));
  const addresses = new Map(alerts.map((alert) => [`${alert.channel}/${alert.ts}`, alert.address]));
  const found = {
    casesNotEnded: cases.filter(({ state }) => state !== "awaiting_approval").map(({ id }) => id),
    inWrongIncident: [] as string[],
    wrongSummaries: [] as string[],
    wrongPings: [] as string[],
    wrongDigests: CHANNELS.flatMap((channel) => {
      const { length } = slack.messages(channel).filter(isOfType("digest"));
      return length === 1 ? [] : `${channel} has ${length}`;
    }),
  };

  // A worker that froze as it sent a ping cannot be kept from sending it. It must then take its copy down.
  const isLate = ({ name, at }: Rig["mentions"][number]) =>
    freezes.some((freeze) => freeze.name === name && at >= freeze.from && at < freeze.to + WAKING_MS);

  const addressOf = (row: (typeof cases)[number]) => addresses.get(`${row.channel}/${row.ts}`);
  for (const members of grouped(cases, (row) => addressOf(row) ?? row.id).values()) {
    const first = members[0]!;
    const incidentId = members.length > 1 ? first.id : null;
    const strays = members.filter(({ incident_id }) => incident_id !== incidentId);
    found.inWrongIncident.push(...strays.map(({ id, incident_id }) => `case ${id} is in ${incident_id}`));

    const isTheirs = (caseId: unknown) => members.some(({ id }) => id === caseId);
    const shown = messages.filter(({ metadata }) => isTheirs(metadata?.event_payload["caseId"]));
    const summaries = shown.filter(isOfType("incident"));
    const title = new RegExp(`Incident ${incidentId}: \\w+, ${members.length} alerts`);
    const isRight = ({ thread_ts, text }: Message) => thread_ts === first.ts && title.test(text);
    if (summaries.length !== Number(incidentId !== null) || !summaries.every(isRight))
      found.wrongSummaries.push(`case ${first.id}: ${JSON.stringify(summaries.map(({ text }) => text))}`);

    // An edit drops the mention, so Slack's final state shows only that the message went to the channel.
    const standing = shown.filter(({ subtype }) => subtype === "thread_broadcast").length;
    const sent = mentions.filter(({ caseId }) => isTheirs(caseId));
    const wanted = Number(members.some(({ escalated }) => escalated));
    if (standing !== wanted || sent.length < wanted || sent.filter((one) => !isLate(one)).length > wanted)
      found.wrongPings.push(`case ${first.id}: ${sent.length} sent and ${standing} shown, not ${wanted}`);
  }
  if (mentions.length === 0) found.wrongPings.push("no intrusion pinged");
  return found;
}
