import type { WebClient } from "@slack/web-api";
import type { Chat } from "../domain/chat.js";
import { messageOf } from "../domain/errors.js";
import type { MessageRef } from "../domain/inbound.js";
import type { Person } from "../domain/journal.js";
import type { Logger } from "../domain/logger.js";
import { textMessage } from "./blocks/index.js";
import { nullOn, refusalOf } from "./client.js";
import { createDirectory, profileOf } from "./directory.js";
import type { Identity } from "./identity.js";
import { messageText, NO_READABLE_TEXT } from "./inbound/message-text.js";
import { messageSchema, rootOf, type Message } from "./inbound/message.js";
import { pages } from "./pages.js";
import { featuresLacking, needsOf, REINSTALL } from "./scopes.js";

const UNREADABLE = ["thread_not_found", "message_not_found", "channel_not_found", "not_in_channel"];

export function createChat(client: WebClient, us: Identity, logger: Logger): Chat {
  return {
    ...createDirectory(client, us),
    findEmployee: (email) => findEmployee(client, us, email),

    async readMessage(ref) {
      const message = await nullOn(UNREADABLE, findMessage(client, ref));
      if (message === null || message.subtype === "tombstone") return null;
      return { text: messageText(message, us.botUserId) || NO_READABLE_TEXT, threadTs: rootOf(message) };
    },

    async whisper({ channel, user, threadTs }, text) {
      try {
        const thread = threadTs === null ? {} : { thread_ts: threadTs };
        await client.chat.postEphemeral({ channel, user, ...thread, ...textMessage(text) });
      } catch (error) {
        logger.warn({ channel, user, error: messageOf(error) }, "Could not show a private notice");
      }
    },
  };
}

async function findEmployee(client: WebClient, us: Identity, email: string): Promise<Person | string> {
  try {
    const answer = await nullOn(["users_not_found"], client.users.lookupByEmail({ email }));
    if (answer === null) return `Nobody in this workspace has the address ${email}.`;
    // Without its scopes the message could be sent twice, or not at all.
    const granted = answer.response_metadata?.scopes;
    const lacking = granted
      ? featuresLacking(granted).filter(({ optional }) => optional === "askEmployee")
      : [];
    if (lacking.length > 0) return `${needsOf(lacking)} ${REINSTALL}`;
    const { id, name, standing } = profileOf(answer.user, us);
    return standing === "member"
      ? { id, name }
      : `Only full members are asked, and ${name} is not one (${standing}).`;
  } catch (error) {
    if (refusalOf(error) !== "missing_scope") throw error;
    return `The app lacks the scope to read e-mail addresses. ${REINSTALL}`;
  }
}

/** Unlike `conversations.history`, this finds replies as well as top-level messages. */
async function findMessage(client: WebClient, { channel, ts }: MessageRef): Promise<Message | null> {
  const thread = pages((cursor) => client.conversations.replies({ channel, ts, cursor, limit: 200 }));
  for await (const page of thread) {
    const found = page.messages?.find((message) => message.ts === ts);
    if (found) return messageSchema.parse(found);
  }
  return null;
}
