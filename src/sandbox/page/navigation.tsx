import type { ReactNode } from "react";
import { PEOPLE, type Person } from "../protocol.js";
import { directChannel, IDS } from "../slack/directory.js";
import { Avatar } from "./chat/avatar.js";
import { Icon, type IconName } from "../../web/page/shared/icon.js";
import type { Workspace } from "./server.js";
import { nameOf, useSession } from "./session.js";

/** The places that are not channels. */
export const HOME = "home";
export const MESSAGES = "messages";

export type Channel = Workspace["channels"][number];

export function iconOf({ isPrivate, isExternal }: Channel): IconName {
  if (isPrivate) return "lock";
  return isExternal ? "shared" : "hash";
}

export function TopBar({ onSwitch }: { onSwitch: (user: Person) => void }): ReactNode {
  const { workspace, user } = useSession();
  return (
    <header className="top-bar row">
      <h1 className="row">
        <Avatar id={IDS.botUser} name="Casethread" />
        Casethread <span>sandbox</span>
      </h1>
      <p className="note">{workspace.note}</p>
      <div className="people row" role="group" aria-label="Act as">
        <span aria-hidden="true">You are</span>
        {PEOPLE.map((person) => (
          <button key={person} type="button" aria-pressed={person === user} onClick={() => onSwitch(person)}>
            {nameOf(workspace, person)}
          </button>
        ))}
      </div>
    </header>
  );
}

interface SidebarProps {
  channels: Channel[];
  current: string;
  onGo: (place: string) => void;
}

export function Sidebar({ channels, current, onGo }: SidebarProps): ReactNode {
  const { workspace, user } = useSession();
  const direct = directChannel(user).id;
  const count = workspace.messages.filter(({ channel }) => channel === direct).length;
  const entry = (place: string, icon: IconName, name: string): ReactNode => (
    <button key={place} type="button" aria-current={place === current} onClick={() => onGo(place)}>
      <Icon name={icon} />
      {name}
    </button>
  );
  return (
    <nav className="sidebar column" aria-label="Workspace">
      {entry(HOME, "home", "App Home")}
      {entry(MESSAGES, "person", count > 0 ? `Messages (${count})` : "Messages")}
      <a href="/dashboard" target="_blank">
        <Icon name="chart" />
        Dashboard
      </a>
      <h2>Channels</h2>
      {channels.map((channel) => entry(channel.id, iconOf(channel), channel.name))}
      <p>A local stand-in for Slack. The bot in it is the real one.</p>
    </nav>
  );
}
