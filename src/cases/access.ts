import { isGroupId, type Access, type Directory, type Permission, type Profile } from "../domain/chat.js";

export interface AccessSettings {
  /** Channel ids or names. */
  alertChannels: string[];
  /** User and user-group ids. Empty: whoever may investigate. */
  approvers: string[];
  /** User and user-group ids. Empty: the members of the alert channels. */
  investigators: string[];
  /** Ids or names of channels where cases may run although another organisation shares them. */
  sharedChannels: string[];
}

const ALLOWED: Permission = { allowed: true };

const STANDING_REASONS: Record<Exclude<Profile["standing"], "member">, string> = {
  guest: "Casethread is open only to full members of this workspace, and yours is a guest account.",
  outsider: "Casethread is open only to members of the organisation that runs it.",
  bot: "Casethread takes instructions only from people.",
  deactivated: "Your account is deactivated.",
};

const REASONS = {
  unconfigured:
    "Nobody has been given access to Casethread yet. Ask whoever runs it to set CASETHREAD_ALERT_CHANNELS.",
  notInAlertChannel: "Only members of an alert channel can do that. Ask your security team to add you.",
  notInvestigator: "You are not on Casethread's list of investigators. Ask whoever runs it to add you.",
  notApprover: "Only an approver can do that, and you are not on Casethread's list of approvers.",
  unseenChannel: "Casethread is not in the channel. Add it there with /invite @Casethread, then try again.",
  sharedChannel:
    "The channel is shared with another organisation, whose people would see your security logs. " +
    "Use one of your own channels.",
  lookUpFailed: "Casethread could not check your access just now. Please try again in a moment.",
};

const UNSURE: Permission = { allowed: false, reason: REASONS.lookUpFailed, unsure: true };

/** Who may start, steer, read and approve. A look-up that fails refuses. */
export function createAccess(directory: Directory, settings: AccessSettings): Access {
  const { alertChannels, approvers, investigators, sharedChannels } = settings;

  async function isListed(user: string, list: readonly string[]): Promise<boolean> {
    if (list.includes(user)) return true;
    return anyHolds(list.filter(isGroupId).map((group) => directory.isInGroup(user, group)));
  }

  async function isInAlertChannel(user: string): Promise<boolean> {
    const channels = await directory.channelIds(alertChannels);
    return anyHolds(channels.map((channel) => directory.isInChannel(user, channel)));
  }

  async function asInvestigator(user: string): Promise<Permission> {
    const named = investigators.length > 0;
    const byDefaultRule = named ? isListed(user, investigators) : isInAlertChannel(user);
    if (await anyHolds([byDefaultRule, isListed(user, approvers)])) return ALLOWED;
    if (named) return refuse(REASONS.notInvestigator);
    return refuse(alertChannels.length > 0 ? REASONS.notInAlertChannel : REASONS.unconfigured);
  }

  async function asApprover(user: string): Promise<Permission> {
    if (approvers.length === 0) return asInvestigator(user);
    return (await isListed(user, approvers)) ? ALLOWED : refuse(REASONS.notApprover);
  }

  async function asFullMember(user: string): Promise<Permission> {
    const { standing } = await directory.profile(user);
    return standing === "member" ? ALLOWED : refuse(STANDING_REASONS[standing]);
  }

  async function inChannel(channel: string | null): Promise<Permission> {
    if (channel === null) return ALLOWED;
    const info = await directory.channel(channel);
    if (info === null) return refuse(REASONS.unseenChannel);
    if (!info.isExternal) return ALLOWED;
    const configured = await directory.channelIds([...sharedChannels, ...alertChannels]);
    return configured.includes(channel) ? ALLOWED : refuse(REASONS.sharedChannel);
  }

  async function canRead(user: string, channel: string): Promise<boolean> {
    const info = await directory.channel(channel);
    if (info === null) return false;
    if (!info.isPrivate && (await asFullMember(user)).allowed) return true;
    return directory.isInChannel(user, channel);
  }

  return {
    mayInvestigate: (user, channel) =>
      firstRefusal([asFullMember(user), asInvestigator(user), inChannel(channel)]),
    mayApprove: (user, channel) => firstRefusal([asFullMember(user), asApprover(user), inChannel(channel)]),
    mayRead: (user, channel) => canRead(user, channel).catch(() => false),
  };
}

function refuse(reason: string): Permission {
  return { allowed: false, reason };
}

/** The checks run together, since a person is waiting, but their order picks the reason. */
async function firstRefusal(checks: Promise<Permission>[]): Promise<Permission> {
  const answers = await Promise.all(checks.map((check) => check.catch(() => UNSURE)));
  return answers.find((answer) => !answer.allowed) ?? ALLOWED;
}

/** One yes is enough, so a deleted group does not lock out the others. With no yes, a failure is thrown. */
async function anyHolds(questions: Promise<boolean>[]): Promise<boolean> {
  const answers = await Promise.allSettled(questions);
  if (answers.some((answer) => answer.status === "fulfilled" && answer.value)) return true;
  const failure = answers.find((answer) => answer.status === "rejected");
  if (failure) throw failure.reason;
  return false;
}
