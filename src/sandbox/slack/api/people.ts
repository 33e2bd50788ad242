import { IDS, teamOf, WORKSPACE_URL } from "../directory.js";
import type { JsonObject, User } from "../records.js";
import { SlackRefusal } from "../refusal.js";
import { requireScope, type Workspace } from "../workspace.js";
import { read, required, type Method } from "./method.js";

/** Someone from another organisation who shares a channel with the bot differs only in `team_id`. */
function userOnWire(workspace: Workspace, user: User): JsonObject {
  const email = workspace.settings.scopes.includes("users:read.email") ? user.email : undefined;
  return {
    id: user.id,
    team_id: teamOf(workspace, user.id),
    name: user.name,
    real_name: user.realName,
    profile: { display_name: user.name, real_name: user.realName, email },
    deleted: user.kind === "deactivated",
    is_bot: user.kind === "bot",
    is_app_user: false,
    is_restricted: user.kind === "guest",
    is_ultra_restricted: false,
  };
}

export const peopleMethods: Record<string, Method> = {
  "auth.test": () => ({
    url: WORKSPACE_URL,
    team: "Sandbox",
    team_id: IDS.team,
    user: "casethread",
    user_id: IDS.botUser,
    bot_id: IDS.bot,
    is_enterprise_install: false,
  }),

  "users.info"({ workspace, args }) {
    requireScope(workspace, "users:read");
    const user = workspace.users.get(read(args, { user: required }).user);
    if (!user) throw new SlackRefusal("user_not_found");
    return { user: userOnWire(workspace, user) };
  },

  "users.lookupByEmail"({ workspace, args }) {
    requireScope(workspace, "users:read.email");
    const wanted = read(args, { email: required }).email.toLowerCase();
    const user = [...workspace.users.values()].find(
      ({ email, kind }) => email?.toLowerCase() === wanted && kind !== "deactivated" && kind !== "outsider",
    );
    if (!user) throw new SlackRefusal("users_not_found");
    return { user: userOnWire(workspace, user) };
  },

  "usergroups.users.list"({ workspace, args }) {
    requireScope(workspace, "usergroups:read");
    const group = workspace.groups.get(read(args, { usergroup: required }).usergroup);
    if (!group) throw new SlackRefusal("no_such_subteam");
    return { users: group.members };
  },
};
