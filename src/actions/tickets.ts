// Brings Jira into line with an incident: one issue, which says what is true now. It is safe to run at any time.
import { hashOf } from "../domain/hash.js";
import { memberOf, verdictOf, worstVerdict, type Member } from "../domain/incident.js";
import type { Store } from "../store/index.js";
import type { Ticket, TicketStore } from "../store/tickets.js";
import type { Service } from "./handler.js";
import { connectJira, type IssueFields, type JiraSettings } from "./jira.js";
import { linksTo, type Link, type Places } from "./links.js";
import { CallFailure } from "./request.js";
import { mergedText, ticketText } from "./ticket-text.js";

type Filed = Ticket & { issue: string };

export function ticketService(
  settings: JiraSettings,
  { cases, incidents, writer, outbound }: Pick<Store, "cases" | "incidents" | "writer" | "outbound">,
  tickets: TicketStore,
  places: Places,
): Service {
  const jira = connectJira(settings);
  const linkOf = ({ issue }: Filed): Link => ({ text: issue, href: `${settings.url}/browse/${issue}` });
  const isWanted = (member: Member): boolean =>
    Boolean(member.links.ticketAskedAt) || settings.verdicts.some((verdict) => verdict === verdictOf(member));

  /** A new issue takes a while to show in searches, so not finding it counts only once that time has passed. */
  async function lookFor(ticket: Ticket): Promise<string | null> {
    const issue = await jira.find(ticket.label);
    if (issue === null && (ticket.triedMsAgo ?? 0) < settings.searchLagSeconds * 1000)
      throw new CallFailure("It is unclear whether the issue was made, and no search shows it yet.", "busy");
    await tickets.settle({ ...ticket, issue });
    return issue;
  }

  async function create(caseId: number, fields: IssueFields): Promise<Filed> {
    const ticket = await tickets.begin(caseId);
    if (!ticket) throw new CallFailure("Another worker is making the issue.", "busy");
    const issue = await jira.create(fields, ticket.label).catch(async (error: unknown) => {
      if (error instanceof CallFailure && error.result !== "unclear") await tickets.settle(ticket);
      throw error;
    });
    const filed = { ...ticket, issue, shown: hashOf(fields) };
    await tickets.settle(filed);
    return filed;
  }

  async function update(ticket: Filed, fields: IssueFields): Promise<boolean> {
    const shown = hashOf(fields);
    if (shown === ticket.shown) return false;
    // Until the answer comes, the issue may say either.
    await tickets.settle({ ...ticket, shown: null });
    await jira.update(ticket.issue, fields);
    await tickets.settle({ ...ticket, shown });
    return true;
  }

  /** The first thread links to it, and so does any that asked for a ticket or has linked to one. */
  async function showInThreads(members: readonly Member[], kept?: Filed): Promise<void> {
    const ticket = kept ? linkOf(kept) : null;
    for (const [place, { id, links }] of members.entries()) {
      const isShown = place === 0 || id === kept?.caseId || links.ticketAskedAt || links.ticket;
      if (isShown && links.ticket?.href !== ticket?.href)
        await writer.change(id, (edit) => edit.link({ ticket }));
    }
  }

  async function bringUpToDate(caseId: number): Promise<boolean> {
    const file = await cases.read(caseId);
    if (!file) return false;
    const incident = file.incidentId === null ? null : await incidents.read(file.incidentId);
    const members: readonly Member[] = incident?.members ?? [memberOf(file)];
    // The case was split off between the two readings, and that has queued another call.
    if (!members.some(({ id }) => id === caseId)) return false;
    const filed: Filed[] = [];
    for (const ticket of await tickets.of(members.map(({ id }) => id))) {
      const issue = ticket.issue ?? (await lookFor(ticket));
      if (issue !== null) filed.push({ ...ticket, issue });
    }

    const [oldest, ...merged] = filed;
    const ownerId = oldest?.caseId ?? members.find(isWanted)?.id;
    if (ownerId === undefined) {
      await showInThreads(members);
      return false;
    }
    const worst = worstVerdict(members);
    const leadId = members.find((member) => verdictOf(member) === worst)?.id ?? caseId;
    const lead = leadId === caseId ? file : ((await cases.read(leadId)) ?? file);
    const links = linksTo({ caseId: lead.id, thread: lead.links.home ?? lead.thread }, places);
    const fields = ticketText(lead, incident, links);

    const kept = oldest ?? (await create(ownerId, fields));
    await showInThreads(members, kept);
    const wrote = [kept !== oldest, await update(kept, fields)];
    for (const ticket of merged) wrote.push(await update(ticket, mergedText(ticket.caseId, linkOf(kept))));
    return wrote.includes(true);
  }

  return {
    kind: "ticket",
    types: ["ticket.update"],
    perform: (call) => outbound.absorbLater(call).then(() => bringUpToDate(call.caseId)),
  };
}
