import type { WebClient } from "@slack/web-api";
import { connectionTrouble } from "../domain/connection.js";
import { isGroupId, type Directory } from "../domain/chat.js";
import { InputError, messageOf } from "../domain/errors.js";
import type { HealthCheck } from "../domain/health.js";
import { silentLogger } from "../domain/logger.js";
import { count } from "../domain/text.js";
import { lookUpClient, nullOn, refusalOf } from "./client.js";
import { createDirectory } from "./directory.js";
import { identify, TOKEN_SOURCES, verifyAppToken, type Installation } from "./identity.js";
import { featuresLacking, needsOf, REINSTALL, type OptionalFeature } from "./scopes.js";
import type { SlackSettings } from "./settings.js";
import { verifySocketHost } from "./transport/socket-dispatcher.js";

type Outcome = Omit<HealthCheck, "name">;

type Configured = Record<"alertChannels" | "sharedChannels" | "approvers" | "investigators", string[]> & {
  asksEmployee?: boolean;
  digestChannel?: string;
};

const FIXES = {
  network: "Check SLACK_API_URL and this machine's route to Slack, then run the check again.",
  scopes: REINSTALL,
  invite: "In the channel, type /invite @Casethread.",
  userId: "Use a member id (U…), from Copy member ID in a profile, or a user group id (S…).",
};

const NO_ALERT_CHANNEL: HealthCheck = {
  name: "Alert channels",
  status: "warning",
  detail: "None is configured, so no alert starts a case.",
  fix: "Set CASETHREAD_ALERT_CHANNELS to the ids or names of the channels where alerts arrive.",
};

/** The Slack lines of `casethread doctor`. It never throws, and opens no socket. */
export async function checkSlack(settings: SlackSettings, configured: Configured): Promise<HealthCheck[]> {
  const transport = await checkTransport(settings);
  let client: WebClient;
  let us: Installation;
  try {
    client = lookUpClient(settings.botToken, settings, silentLogger);
    us = await identify(client);
  } catch (error) {
    return [{ name: "Slack bot token", ...tokenFailure("SLACK_BOT_TOKEN", error) }, transport];
  }

  const directory = createDirectory(client, us);
  const checkPeople = (id: string): Promise<Outcome> =>
    isGroupId(id) ? checkGroup(client, id) : checkUser(directory, id);
  const { onCall } = settings;
  const { alertChannels, digestChannel, approvers } = configured;
  const channelCheck = (name: string, entry: string, setting: string): Promise<HealthCheck> =>
    run(`${name} ${entry}`, () => checkChannel(directory, entry, setting, us.scopes));
  const rest = await Promise.all([
    run("Slack scopes", () => checkScopes(us.scopes, directory, configured)),
    ...(alertChannels.length === 0 ? [Promise.resolve(NO_ALERT_CHANNEL)] : []),
    ...alertChannels.map((entry) => channelCheck("Alert channel", entry, "CASETHREAD_ALERT_CHANNELS")),
    ...(digestChannel ? [channelCheck("Digest channel", digestChannel, "digest.channel")] : []),
    ...approvers.map((id) => run(`Approver ${id}`, () => checkPeople(id))),
    ...(onCall === null ? [] : [run(`On-call ${onCall}`, () => checkOnCall(onCall, checkPeople))]),
  ]);
  return [{ name: "Slack bot token", ...ok(`Installed in ${us.teamName}.`) }, transport, ...rest];
}

async function checkTransport(settings: SlackSettings): Promise<HealthCheck> {
  if (settings.transport.mode === "http") {
    const detail = "Set. Slack cannot confirm it here: a wrong one fails the app's Request URL check.";
    return { name: "Slack signing secret", ...ok(detail) };
  }
  const name = "Slack app token";
  try {
    await verifySocketHost(
      await verifyAppToken(lookUpClient(settings.transport.appToken, settings, silentLogger)),
    );
    return { name, ...ok("Socket Mode is available.") };
  } catch (error) {
    return { name, ...tokenFailure("SLACK_APP_TOKEN", error) };
  }
}

async function checkScopes(
  granted: string[] | null,
  directory: Directory,
  configured: Configured,
): Promise<Outcome> {
  if (granted === null) return warning("Slack did not list the granted scopes.", FIXES.scopes);
  const lacking = featuresLacking(granted);
  if (lacking.length === 0) return ok("Every scope in manifest.yml is granted.");

  const { alertChannels, sharedChannels, approvers, investigators } = configured;
  const isOn: Record<OptionalFeature, boolean> = {
    privateChannels: await hasPrivateChannel(directory, [...alertChannels, ...sharedChannels]),
    userGroups: [...approvers, ...investigators].some(isGroupId),
    askEmployee: configured.asksEmployee === true,
  };
  const broken = lacking.filter(({ optional }) => optional === undefined || isOn[optional]);
  if (broken.length > 0) return failed(needsOf(broken), FIXES.scopes);
  return ok(`Every feature in use has its scopes. Not in use: ${needsOf(lacking)}`);
}

/** A channel that Slack will not describe for want of a scope may be private. */
async function hasPrivateChannel(directory: Directory, idsOrNames: string[]): Promise<boolean> {
  const channels = directory
    .channelIds(idsOrNames)
    .then((ids) => Promise.all(ids.map((id) => directory.channel(id))));
  return (await nullOn(["missing_scope"], channels))?.some((channel) => channel?.isPrivate) ?? true;
}

async function checkChannel(
  directory: Directory,
  idOrName: string,
  setting: string,
  granted: string[] | null,
): Promise<Outcome> {
  const [id] = await directory.channelIds([idOrName]);
  const channel = id === undefined ? null : await directory.channel(id);
  if (channel === null) {
    const ifPrivate =
      granted?.includes("groups:read") === false ? ` A private one needs groups:read. ${FIXES.scopes}` : "";
    return failed(
      "There is no such channel, or the bot is not in it.",
      `Check ${setting}. ${FIXES.invite}${ifPrivate}`,
    );
  }
  if (!channel.hasBot) return failed(`The bot is not in #${channel.name}.`, FIXES.invite);
  if (!channel.isExternal) return ok(`The bot is in #${channel.name} (${channel.id}).`);
  return warning(
    `#${channel.name} is shared with another organisation, whose people will see quoted logs.`,
    `Unless that is intended, name one of your own channels in ${setting}.`,
  );
}

/** Mentioning a group needs no scope. Only checking it does. */
async function checkOnCall(id: string, check: (id: string) => Promise<Outcome>): Promise<Outcome> {
  const unchecked = warning(
    "It will be mentioned, but cannot be checked without usergroups:read.",
    FIXES.scopes,
  );
  return isGroupId(id) ? ((await nullOn(["missing_scope"], check(id))) ?? unchecked) : check(id);
}

async function checkUser(directory: Directory, id: string): Promise<Outcome> {
  const profile = await nullOn(["user_not_found", "invalid_arguments"], directory.profile(id));
  if (profile === null) return failed("Slack knows no such person.", FIXES.userId);
  if (profile.standing === "member") return ok(`${profile.name} is a full member.`);
  return failed(
    `${profile.name} is not a full member (${profile.standing}), and so cannot steer or approve.`,
    "Name a full member of this workspace instead.",
  );
}

async function checkGroup(client: WebClient, usergroup: string): Promise<Outcome> {
  const unknown = ["no_such_subteam", "subteam_not_found", "invalid_arguments"];
  const group = await nullOn(unknown, client.usergroups.users.list({ usergroup }));
  if (group === null) return failed("Slack knows no such user group.", FIXES.userId);
  const size = group.users?.length ?? 0;
  if (size === 0) return warning("The user group is empty.", "Add someone to it.");
  return ok(`The user group has ${count(size, "member")}.`);
}

async function run(name: string, check: () => Promise<Outcome>): Promise<HealthCheck> {
  try {
    return { name, ...(await check()) };
  } catch (error) {
    const fix = refusalOf(error) === "missing_scope" ? FIXES.scopes : FIXES.network;
    return { name, ...failed(`The look-up failed: ${messageOf(error)}`, fix) };
  }
}

function tokenFailure(setting: keyof typeof TOKEN_SOURCES, error: unknown): Outcome {
  if (!(error instanceof InputError))
    return failed(messageOf(error), connectionTrouble(error)?.fix ?? FIXES.network);
  const fix = TOKEN_SOURCES[setting];
  return failed(error.message.replace(fix, "").trim(), fix);
}

function ok(detail: string): Outcome {
  return { status: "ok", detail };
}

function warning(detail: string, fix: string): Outcome {
  return { status: "warning", detail, fix };
}

function failed(detail: string, fix: string): Outcome {
  return { status: "failed", detail, fix };
}
