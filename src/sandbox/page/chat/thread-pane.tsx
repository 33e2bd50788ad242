import { useEffect, useRef, type KeyboardEvent, type ReactNode } from "react";
import { isDirect } from "../../slack/directory.js";
import type { MessageRef } from "../../slack/records.js";
import { IconButton } from "../../../web/page/shared/icon.js";
import { nameOf, useSession } from "../session.js";
import { Conversation } from "./conversation.js";

interface ThreadPaneProps {
  root: MessageRef;
  channelName: string;
  onClose: () => void;
}

export function ThreadPane({ root, channelName, onClose }: ThreadPaneProps): ReactNode {
  const { workspace, user } = useSession();
  const inChannel = !isDirect(root.channel);
  const pane = useRef<HTMLElement>(null);
  useEffect(() => {
    const opener = document.activeElement;
    pane.current?.focus();
    return () => {
      if (opener instanceof HTMLElement) opener.focus({ preventScroll: true });
    };
  }, []);

  function closeOnEscape({ key, target, defaultPrevented }: KeyboardEvent): void {
    const isForChild = target instanceof Element && target.closest("dialog, textarea");
    if (key === "Escape" && !defaultPrevented && !isForChild) onClose();
  }

  return (
    <section
      ref={pane}
      className="pane column thread"
      aria-label="Thread"
      tabIndex={-1}
      onKeyDown={closeOnEscape}
    >
      <header className="row">
        <h2 className="row">Thread</h2>
        {inChannel && <span className="muted">#{channelName}</span>}
        <IconButton icon="close" label="Close thread" onClick={onClose} />
      </header>
      <Conversation
        channel={root.channel}
        threadTs={root.ts}
        includes={({ ts, thread_ts }) => ts === root.ts || thread_ts === root.ts}
        composer={
          inChannel ? { label: "Reply", placeholder: `Reply as ${nameOf(workspace, user)}…` } : undefined
        }
      />
    </section>
  );
}
