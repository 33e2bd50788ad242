import { useEffect, useState, type ReactNode } from "react";
import { keyOf, type Action, type Outcome, type Person } from "../protocol.js";
import { IDS } from "../slack/directory.js";
import { isReply, type MessageRef } from "../slack/records.js";
import { ChannelPane } from "./chat/channel-pane.js";
import { ThreadPane } from "./chat/thread-pane.js";
import { HomePane } from "./home-pane.js";
import { Modal } from "./modal.js";
import { HOME, Sidebar, TopBar } from "./navigation.js";
import { send, useWorkspace, type Workspace } from "./server.js";
import { SessionContext } from "./session.js";
import { Toast } from "./toast.js";

/** `newest` stands until there is an alert to open, so that a newcomer sees an investigation at once. */
type OpenThread = MessageRef | "newest" | undefined;

function newestAlert({ messages }: Workspace): MessageRef | undefined {
  return messages.findLast(
    (message) => message.channel === IDS.alerts && message.bot_id && !isReply(message),
  );
}

function Client({ workspace }: { workspace: Workspace }): ReactNode {
  const [user, setUser] = useState<Person>(IDS.maya);
  const [place, setPlace] = useState<string>(IDS.alerts);
  const [opened, setOpened] = useState<OpenThread>("newest");
  const [error, setError] = useState<string>();

  const wanted = opened === "newest" ? newestAlert(workspace) : opened;
  useEffect(() => {
    if (wanted) setOpened(wanted);
  }, [wanted]);

  const channels = workspace.channels.filter(({ members }) => members.includes(user));
  const channel = place === HOME ? undefined : (channels.find(({ id }) => id === place) ?? channels[0]);
  const threadChannel = channels.find(({ id }) => id === wanted?.channel);
  const modal = workspace.views.find((view) => view.user === user && view.type === "modal");

  async function act(action: Action): Promise<Outcome> {
    const outcome = await send(action);
    setError(outcome.error);
    return outcome;
  }

  function openThread({ channel: channelId, ts }: MessageRef): void {
    const message = workspace.messages.find((other) => other.channel === channelId && other.ts === ts);
    setOpened({ channel: channelId, ts: message?.thread_ts ?? ts });
    if (place !== HOME) setPlace(channelId);
  }

  function goTo(next: string): void {
    setPlace(next);
    setOpened(undefined);
  }

  return (
    <SessionContext value={{ workspace, user, act, openThread }}>
      <div className={threadChannel ? "client with-thread" : "client"}>
        <TopBar onSwitch={setUser} />
        <Sidebar channels={channels} current={channel?.id ?? HOME} onGo={goTo} />
        {channel ? <ChannelPane key={channel.id} channel={channel} /> : <HomePane />}
        {wanted && threadChannel && (
          <ThreadPane
            key={keyOf(wanted)}
            root={wanted}
            channelName={threadChannel.name}
            onClose={() => setOpened(undefined)}
          />
        )}
      </div>
      {modal && <Modal key={modal.id} view={modal} />}
      {error && <Toast text={error} onDismiss={() => setError(undefined)} />}
    </SessionContext>
  );
}

export function App(): ReactNode {
  const { workspace, isOffline } = useWorkspace();
  return (
    <>
      {(isOffline || !workspace) && (
        <p className="connection" role="status">
          {isOffline ? "Casethread is not answering. Reconnecting…" : "Connecting…"}
        </p>
      )}
      {workspace && <Client workspace={workspace} />}
    </>
  );
}
