// The commands that list precedents, standing approvals and facts, and the one that revokes a precedent.
import { unique } from "../../domain/text.js";
import { factText } from "../../report/people.js";
import {
  factListMessage,
  precedentListMessage,
  standingListMessage,
  textMessage,
  type Message,
} from "../blocks/index.js";
import type { Context } from "./context.js";
import { channelsWhere, visibleChannels } from "./visible-cases.js";

export async function listPrecedents(context: Context, user: string): Promise<Message> {
  const visible = await visibleChannels(context, user);
  if (!visible.allowed) return textMessage(visible.reason);
  const all = await context.cases.precedents();
  return precedentListMessage(all.filter(({ channel }) => channel && visible.channels.includes(channel)));
}

export async function listStanding(context: Context, user: string): Promise<Message> {
  const visible = await visibleChannels(context, user);
  if (!visible.allowed) return textMessage(visible.reason);
  const all = await context.cases.standingApprovals();
  return standingListMessage(all.filter(({ channel }) => visible.channels.includes(channel)));
}

/** Those that hold `word`, from the channels where the person may investigate. */
export async function listFacts({ cases, access }: Context, user: string, word: string): Promise<Message> {
  const facts = (await cases.facts()).filter((fact) => factText(fact).toLowerCase().includes(word));
  const visible = await channelsWhere(
    unique(facts.map(({ channel }) => channel)),
    async (channel) =>
      (await access.mayRead(user, channel)) && (await access.mayInvestigate(user, channel)).allowed,
  );
  return factListMessage(facts.filter(({ channel }) => visible.includes(channel)));
}

export async function revokePrecedent(
  context: Context,
  key: string,
  user: string,
  caseId: number,
): Promise<Message> {
  const { cases, access, inbox } = context;
  const channel = (await cases.precedents()).find((precedent) => precedent.caseId === caseId)?.channel;
  if (!channel || !(await access.mayRead(user, channel))) {
    return textMessage(`No precedent of case ${caseId} stands in the channels that you can read.`);
  }
  const permission = await access.mayApprove(user, channel);
  if (!permission.allowed) return textMessage(permission.reason);
  await inbox.accept(key, { kind: "revoke", channel, user, caseId });
  return textMessage(`Revoking the precedent of case ${caseId}. Its thread will say so.`);
}
