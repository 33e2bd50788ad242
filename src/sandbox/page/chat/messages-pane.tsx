import type { ReactNode } from "react";
import { Icon } from "../../../web/page/shared/icon.js";
import { directChannel } from "../../slack/directory.js";
import { isReply } from "../../slack/records.js";
import { nameOf, useSession } from "../session.js";
import { Conversation } from "./conversation.js";

export function MessagesPane(): ReactNode {
  const { workspace, user } = useSession();
  return (
    <main className="pane column" aria-label="Direct messages">
      <header className="row">
        <h2 className="row">
          <Icon name="person" />
          Messages
        </h2>
      </header>
      <Conversation channel={directChannel(user).id} includes={(message) => !isReply(message)}>
        <p className="intro muted">
          Direct messages from Casethread. Only {nameOf(workspace, user)} sees them.
        </p>
      </Conversation>
    </main>
  );
}
