import type { Showing } from "./context.js";

type Visibility = { allowed: true; channels: string[] } | { allowed: false; reason: string };

/** The channels whose cases this person may be shown. Someone who may investigate in none is told why. */
export async function visibleChannels({ cases, access }: Showing, user: string): Promise<Visibility> {
  const readable = await channelsWhere(await cases.channels(), (channel) => access.mayRead(user, channel));
  const permissions = await Promise.all(readable.map((channel) => access.mayInvestigate(user, channel)));
  const channels = readable.filter((_, index) => permissions[index]?.allowed);
  const refusal = permissions.find((permission) => !permission.allowed);
  return channels.length === 0 && refusal ? refusal : { allowed: true, channels };
}

/** How many cases with no thread wait in this person's dashboard. */
export async function waitingElsewhere(
  { cases, access }: Showing,
  user: string,
  channels: string[],
): Promise<number> {
  return (await access.mayInvestigate(user, null)).allowed ? cases.withNoThread(channels) : 0;
}

export function approvableChannels({ access }: Showing, user: string, channels: string[]): Promise<string[]> {
  return channelsWhere(channels, async (channel) => (await access.mayApprove(user, channel)).allowed);
}

export async function channelsWhere(
  channels: readonly string[],
  test: (channel: string) => Promise<boolean>,
): Promise<string[]> {
  const results = await Promise.all(channels.map(test));
  return channels.filter((_, index) => results[index]);
}
