import type { WebClient } from "@slack/web-api";
import { z } from "zod";
import type { ChannelInfo, Directory, Profile } from "../domain/chat.js";
import { unique } from "../domain/text.js";
import { cached } from "./cache.js";
import { nullOn } from "./client.js";
import type { Identity } from "./identity.js";
import { pages } from "./pages.js";

/** How long someone who lost access may keep it. */
const PERMISSION_LIFETIME_MS = 30_000;
/** Listing channels is tightly rate-limited, so names are kept longer. */
const NAMES_LIFETIME_MS = 300_000;
const UNKNOWN_NAME_LIFETIME_MS = 10_000;
const PAGE_SIZE = 999;

const flag = z.boolean().nullish();
const words = z.string().nullish();
const userSchema = z.object({
  id: z.string(),
  name: z.string().optional(),
  team_id: z.string().optional(),
  profile: z.object({ display_name: words, real_name: words, email: words }).optional(),
  enterprise_user: z.object({ enterprise_id: z.string().optional() }).optional(),
  deleted: flag,
  is_bot: flag,
  is_stranger: flag,
  is_restricted: flag,
  is_ultra_restricted: flag,
});
const channelSchema = z.object({
  id: z.string(),
  name: z.string().default(""),
  is_private: flag,
  is_ext_shared: flag,
  is_pending_ext_shared: flag,
  is_member: flag,
});
const idsSchema = z.array(z.string());

/** Only a yes is answered from memory, so someone who has just been added is never refused. */
export function createDirectory(client: WebClient, us: Identity): Directory {
  const profiles = cached(PERMISSION_LIFETIME_MS, (user) => fetchProfile(client, user, us));
  const channels = cached(PERMISSION_LIFETIME_MS, (id) => fetchChannel(client, id));
  const channelMembers = cached(PERMISSION_LIFETIME_MS, (id) => fetchChannelMembers(client, id));
  const groupMembers = cached(PERMISSION_LIFETIME_MS, (id) => fetchGroupMembers(client, id));
  const channelNames = cached(NAMES_LIFETIME_MS, () => fetchChannelNames(client));

  async function channelIds(idsOrNames: readonly string[], heardIn?: string): Promise<string[]> {
    const names = idsOrNames.filter((entry) => !isChannelId(entry)).map(bareName);
    if (names.length === 0) return unique(idsOrNames);
    const idsByName = await channelNames("all", (known, ageMs) => {
      const hasJoinedSince = heardIn !== undefined && ![...known.values()].includes(heardIn);
      return names.every((name) => known.has(name)) || (ageMs < UNKNOWN_NAME_LIFETIME_MS && !hasJoinedSince);
    });
    const ids = idsOrNames.map((entry) => (isChannelId(entry) ? entry : idsByName.get(bareName(entry))));
    return unique(ids.filter((id) => id !== undefined));
  }

  return {
    profile: (user) => profiles(user, (profile) => profile.standing === "member"),
    channel: (id) => channels(id, (info) => info?.hasBot === true),
    channelIds,
    members: (id) => channelMembers(id),
    isInChannel: async (user, id) => (await channelMembers(id, (members) => members.has(user))).has(user),
    isInGroup: async (user, id) => (await groupMembers(id, (members) => members.has(user))).has(user),
  };
}

/** Names are lower-case, so they never look like this. */
function isChannelId(entry: string): boolean {
  return /^[CG][A-Z0-9]+$/.test(entry);
}

function bareName(entry: string): string {
  return entry.replace(/^#/, "").toLowerCase();
}

async function fetchProfile(client: WebClient, id: string, us: Identity): Promise<Profile> {
  return profileOf((await client.users.info({ user: id })).user, us);
}

export function profileOf(given: unknown, us: Identity): Profile {
  const user = userSchema.parse(given);
  const { id, profile } = user;
  const name = profile?.display_name || profile?.real_name || user.name || id;
  const accounts = [profile?.email, user.name].flatMap((account) => account || []);
  return { id, name, accounts, standing: standingOf(user, us) };
}

function standingOf(user: z.infer<typeof userSchema>, us: Identity): Profile["standing"] {
  if (user.deleted) return "deactivated";
  if (user.is_bot || user.id === "USLACKBOT") return "bot";
  const inOurGrid = us.enterpriseId !== null && user.enterprise_user?.enterprise_id === us.enterpriseId;
  if (user.is_stranger || (user.team_id !== us.teamId && !inOurGrid)) return "outsider";
  return user.is_restricted || user.is_ultra_restricted ? "guest" : "member";
}

async function fetchChannel(client: WebClient, id: string): Promise<ChannelInfo | null> {
  // We hold no scope to describe a direct message.
  if (id.startsWith("D")) return null;
  const answer = await nullOn(["channel_not_found"], client.conversations.info({ channel: id }));
  if (answer === null) return null;
  const channel = channelSchema.parse(answer.channel);
  return {
    id,
    name: channel.name,
    isPrivate: channel.is_private !== false,
    isExternal: channel.is_ext_shared === true || channel.is_pending_ext_shared === true,
    hasBot: channel.is_member === true,
  };
}

async function fetchChannelMembers(client: WebClient, channel: string): Promise<Set<string>> {
  const members = new Set<string>();
  const listing = pages((cursor) => client.conversations.members({ channel, cursor, limit: PAGE_SIZE }));
  for await (const page of listing) {
    for (const member of idsSchema.parse(page.members)) members.add(member);
  }
  return members;
}

async function fetchGroupMembers(client: WebClient, usergroup: string): Promise<Set<string>> {
  return new Set(idsSchema.parse((await client.usergroups.users.list({ usergroup })).users));
}

/** Only the bot's own channels: a large workspace cannot be listed whole under the rate limit. */
async function fetchChannelNames(client: WebClient): Promise<Map<string, string>> {
  async function list(types: string): Promise<Map<string, string>> {
    const idsByName = new Map<string, string>();
    const filter = { types, exclude_archived: true, limit: PAGE_SIZE };
    for await (const page of pages((cursor) => client.users.conversations({ ...filter, cursor }))) {
      for (const { id, name } of z.array(channelSchema).parse(page.channels)) idsByName.set(name, id);
    }
    return idsByName;
  }
  return (await nullOn(["missing_scope"], list("public_channel,private_channel"))) ?? list("public_channel");
}
