// What the queue and the digest say of a case, or of the incident that it stands for.
import { STATES, type Case, type Thread } from "../domain/case.js";
import { jointChecklist } from "../domain/checklist.js";
import type { QueueItem, QueuePage } from "../domain/queue.js";
import { count, unique } from "../domain/text.js";
import { ownerText, progressText } from "./checklist.js";
import { headOf } from "./incident.js";
import { COLOURS, signalOf, type Colour } from "./signal.js";
import { capitalised, STATE_WORDS } from "./wording.js";

export interface Glance {
  name: string;
  /** An incident's is the one that holds its summary. */
  thread: Thread | null;
  colour: Colour;
  label: string;
  state: string;
  /** Who has taken it, or any part of it. */
  owners: string[];
  /** How far its steps are, and whose it is. Untrusted. */
  work: string[];
}

export function glanceAt(shown: Case & Partial<QueueItem>): Glance {
  const { id, incidentId, thread, state, links = {}, members = [] } = shown;
  const { colour, label } = signalOf(shown);
  const owners = unique([shown, ...members].flatMap(({ owner }) => owner?.name ?? []));
  const checklist = jointChecklist(members.length > 0 ? members : [{ ...shown, links }]);
  const taken = owners.length > 0 ? [`taken by ${owners.join(", ")}`] : [];
  const work = checklist ? [progressText(checklist), ownerText(checklist)] : taken;
  if (members.length === 0)
    return { name: `Case ${id}`, thread, colour, label, state: STATE_WORDS[state], owners, work };

  const head = headOf(members);
  const states = STATES.flatMap((each) => {
    const { length } = members.filter((member) => member.state === each);
    return length > 0 ? `${length} ${STATE_WORDS[each].toLowerCase()}` : [];
  });
  return {
    name: `Incident ${incidentId}`,
    thread: members.find((member) => member.id === incidentId)?.thread ?? thread,
    colour: head.verdict ? COLOURS[head.verdict] : colour === "green" ? "white" : colour,
    label: capitalised(head.label),
    state: states.join(", "),
    owners,
    work,
  };
}

/** "12", or with incidents among them, "10 cases, 2 incidents". */
export function itemCount({ total, incidents }: QueuePage): string {
  if (incidents === 0) return total.toLocaleString("en-US");
  return `${total > incidents ? `${count(total - incidents, "case")}, ` : ""}${count(incidents, "incident")}`;
}
