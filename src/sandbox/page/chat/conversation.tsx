import { useLayoutEffect, useRef, useState, type ReactNode } from "react";
import type { Message } from "../../slack/records.js";
import { useSession } from "../session.js";
import { Composer } from "./composer.js";
import { MessageRow } from "./message-row.js";

const NEAR_PX = 24;

interface ConversationProps {
  channel: string;
  threadTs?: string;
  /** Picks this conversation's messages from those of the channel. */
  includes: (message: Message) => boolean;
  /** Left out where people can only read. */
  composer?: { label: string; placeholder: string };
  /** Shown above the messages. */
  children?: ReactNode;
}

/** The end of the list, or the top of the newest message if it is taller: a verdict comes first. */
function latestPosition(list: HTMLElement): number {
  const newest = [...list.querySelectorAll<HTMLElement>("[data-anchor]")].at(-1);
  return Math.min(list.scrollHeight - list.clientHeight, newest?.offsetTop ?? 0);
}

export function Conversation({
  channel,
  threadTs,
  includes,
  composer,
  children,
}: ConversationProps): ReactNode {
  const { workspace, user, act } = useSession();
  const list = useRef<HTMLDivElement>(null);
  /** Whether the list keeps up with new messages. Scrolling back to read turns it off. */
  const isFollowing = useRef(true);
  const [seenTs, setSeenTs] = useState("");

  const ephemerals = workspace.ephemerals.filter(({ recipient }) => recipient === user);
  const messages = [...workspace.messages, ...ephemerals]
    .filter((message) => message.channel === channel && includes(message))
    .sort((a, b) => a.ts.localeCompare(b.ts));
  const newestTs = messages.at(-1)?.ts ?? "";

  function follow(): void {
    isFollowing.current = true;
    setSeenTs(newestTs);
    if (list.current) list.current.scrollTop = Math.max(list.current.scrollTop, latestPosition(list.current));
  }

  function onScroll({ currentTarget }: { currentTarget: HTMLElement }): void {
    isFollowing.current = currentTarget.scrollTop >= latestPosition(currentTarget) - NEAR_PX;
    if (isFollowing.current) setSeenTs(newestTs);
  }

  useLayoutEffect(() => {
    if (isFollowing.current) follow();
  });

  async function say(text: string): Promise<boolean> {
    follow();
    return !(await act({ type: "say", user, channel, threadTs, text })).error;
  }

  return (
    <>
      <div ref={list} className="messages" role="log" aria-label="Messages" tabIndex={0} onScroll={onScroll}>
        {children}
        {messages.map((message) => (
          <MessageRow key={message.ts} message={message} inThread={threadTs !== undefined} />
        ))}
      </div>
      <footer>
        {newestTs > seenTs && (
          <button type="button" className="unseen" onClick={follow}>
            New messages ↓
          </button>
        )}
        {composer && <Composer {...composer} onSend={say} offersCommands={threadTs === undefined} />}
      </footer>
    </>
  );
}
