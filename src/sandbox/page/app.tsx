import { useEffect, useState, type ReactNode } from "react";
import { keyOf, type Action, type Outcome } from "../protocol.js";
import { IDS, isDirect } from "../slack/directory.js";
import { isReply, type MessageRef } from "../slack/records.js";
import { ChannelPane } from "./chat/channel-pane.js";
import { MessagesPane } from "./chat/messages-pane.js";
import { ThreadPane } from "./chat/thread-pane.js";
import { HomePane } from "./home-pane.js";
import { recall, remember } from "./memory.js";
import { Modal } from "./modal.js";
import { HOME, MESSAGES, Sidebar, TopBar } from "./navigation.js";
import { send, useWorkspace, type Workspace } from "./server.js";
import { SessionContext } from "./session.js";
import { Toast } from "./toast.js";

function newestAlert({ messages }: Workspace): MessageRef | undefined {
  return messages.findLast(
    (message) => message.channel === IDS.alerts && message.bot_id && !isReply(message),
  );
}

function Client({ workspace }: { workspace: Workspace }): ReactNode {
  const [recalled] = useState(() => recall(workspace.messages));
  const [user, setUser] = useState(recalled.user);
  const [place, setPlace] = useState(recalled.place);
  const [opened, setOpened] = useState(recalled.opened);
  useEffect(() => remember({ user, place, opened }), [user, place, opened]);
  const [dialog, showDialog] = useState<ReactNode>();
  const [error, setError] = useState<string>();

  const wanted = opened === "newest" ? newestAlert(workspace) : opened;
  useEffect(() => {
    if (wanted) setOpened(wanted);
  }, [wanted]);

  const joined = workspace.channels.filter(({ members }) => members.includes(user));
  const channels = joined.filter(({ id }) => !isDirect(id));
  const isApp = place === HOME || place === MESSAGES;
  const channel = isApp ? undefined : (channels.find(({ id }) => id === place) ?? channels[0]);
  const threadChannel = joined.find(({ id }) => id === wanted?.channel);
  const modal = workspace.views.find((view) => view.user === user && view.type === "modal");

  async function act(action: Action): Promise<Outcome> {
    const outcome = await send(action);
    setError(outcome.error);
    return outcome;
  }

  function openThread({ channel: channelId, ts }: MessageRef): void {
    const message = workspace.messages.find((other) => other.channel === channelId && other.ts === ts);
    setOpened({ channel: channelId, ts: message?.thread_ts ?? ts });
    if (!isApp) setPlace(channelId);
  }

  function goTo(next: string): void {
    setPlace(next);
    setOpened(undefined);
  }

  return (
    <SessionContext value={{ workspace, user, act, openThread, showDialog }}>
      <div className={threadChannel ? "client with-thread" : "client"}>
        <TopBar onSwitch={setUser} />
        <Sidebar channels={channels} current={channel?.id ?? place} onGo={goTo} />
        {channel && <ChannelPane key={channel.id} channel={channel} />}
        {place === HOME && <HomePane />}
        {place === MESSAGES && <MessagesPane key={user} />}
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
      {dialog}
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
