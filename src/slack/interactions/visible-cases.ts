import type { CaseFilter } from "../../domain/case-reader.js";
import type { Case } from "../../domain/case.js";
import type { ListedCase } from "../blocks/index.js";
import type { Showing } from "./context.js";

type ChannelFilter = CaseFilter & { channels: readonly string[] };
type Visibility = { allowed: true; channels: string[] } | { allowed: false; reason: string };

/** The channels whose cases this person may be shown. Someone who may investigate in none is told why. */
export async function visibleChannels({ cases, access }: Showing, user: string): Promise<Visibility> {
  const readable = await channelsWhere(await cases.channels(), (channel) => access.mayRead(user, channel));
  const permissions = await Promise.all(readable.map((channel) => access.mayInvestigate(user, channel)));
  const channels = readable.filter((_, index) => permissions[index]?.allowed);
  const refusal = permissions.find((permission) => !permission.allowed);
  return channels.length === 0 && refusal ? refusal : { allowed: true, channels };
}

/** Newest first. With no channels there are no cases, whatever an empty filter means to the store. */
export async function listCases({ cases, us }: Showing, filter: ChannelFilter): Promise<ListedCase[]> {
  if (filter.channels.length === 0) return [];
  const found = await cases.list(filter);
  return found.map((each) => ({ ...each, link: threadLink(us.url, each) }));
}

export async function channelsWhere(
  channels: readonly string[],
  test: (channel: string) => Promise<boolean>,
): Promise<string[]> {
  const results = await Promise.all(channels.map(test));
  return channels.filter((_, index) => results[index]);
}

/** Built here, as asking Slack would cost a call for each case. */
export function threadLink(workspaceUrl: string | null, { thread }: Case): string | null {
  if (workspaceUrl === null || !thread?.ts) return null;
  return new URL(`archives/${thread.channel}/p${thread.ts.replace(".", "")}`, workspaceUrl).href;
}
