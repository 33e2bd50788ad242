import type { Channel, User, UserGroup } from "./records.js";

/** The ids in the default workspace. */
export const IDS = {
  team: "T0SANDBOX",
  otherTeam: "T0PARTNER",
  app: "A0CASETHREAD",
  botUser: "U0CASETHREAD",
  bot: "B0CASETHREAD",

  /** Public: the bot, Maya, Sam, the guest and the alert bot. */
  alerts: "C0ALERTS",
  /** Public: every full member, but not the bot. */
  general: "C0GENERAL",
  /** Private: the bot and Maya. */
  private: "C0PRIVATE",
  /** Shared with another organisation: the bot, Maya, Sam and the outsider. */
  shared: "C0SHARED",

  maya: "U0MAYA",
  sam: "U0SAM",
  /** A full member who is only in #general. */
  lee: "U0LEE",
  /** The engineer whom the kernel module sample is about. He too is only in #general. */
  imran: "U0IMRAN",
  guest: "U0GUEST",
  outsider: "U0OUTSIDER",
  /** Another app, which posts the alerts. */
  alertBotUser: "U0ALERTBOT",
  alertBot: "B0ALERTBOT",
  /** A user group that holds Maya. */
  onCall: "S0ONCALL",
} as const;

export const WORKSPACE_URL = "https://sandbox.slack.com/";

function byId<T extends { id: string }>(items: T[]): Map<string, T> {
  return new Map(items.map((item) => [item.id, item]));
}

function channel(id: string, name: string, members: string[]): Channel {
  return { id, name, members, isPrivate: false, isExternal: false, isArchived: false };
}

/** The conversation between the bot and one person. */
export function directChannel(user: string): Channel {
  return { ...channel(`D${user.slice(1)}`, "directmessage", [user, IDS.botUser]), isPrivate: true };
}

export function isDirect(channelId: string): boolean {
  return channelId.startsWith("D");
}

/** `login` is that of one of the staff in the samples' logs. Only Imran's is part of an incident. */
function person(id: string, realName: string, login: string): User {
  return { id, name: realName.toLowerCase(), realName, email: `${login}@example.com`, kind: "member" };
}

const { botUser, maya, sam, lee, imran, guest, outsider, alertBotUser } = IDS;

/** Keyed by id. Change the entries freely: the next call or event sees the change. */
export class Directory {
  readonly users = byId<User>([
    person(maya, "Maya", "mirela.whitlock"),
    person(sam, "Sam", "amara.schneider"),
    person(lee, "Lee", "elif.lindqvist"),
    person(imran, "Imran", "imran.abara"),
    { ...person(guest, "Gus", "gustav.rahman"), kind: "guest" },
    { id: outsider, name: "olga", realName: "Olga", kind: "outsider" },
    { id: botUser, name: "casethread", realName: "Casethread", kind: "bot" },
    { id: alertBotUser, name: "alertbot", realName: "Alert Bot", kind: "bot" },
  ]);
  readonly channels = byId([
    channel(IDS.alerts, "alerts", [botUser, maya, sam, guest, alertBotUser]),
    channel(IDS.general, "general", [maya, sam, lee, imran]),
    { ...channel(IDS.private, "security-private", [botUser, maya]), isPrivate: true },
    { ...channel(IDS.shared, "partner-shared", [botUser, maya, sam, outsider]), isExternal: true },
    ...[maya, sam, lee, imran, guest].map(directChannel),
  ]);
  readonly groups = byId<UserGroup>([{ id: IDS.onCall, handle: "oncall", members: [maya] }]);
}

export function teamOf(directory: Directory, user: string): string {
  return directory.users.get(user)?.kind === "outsider" ? IDS.otherTeam : IDS.team;
}
