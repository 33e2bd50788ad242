import type { App } from "@slack/bolt";
import { z } from "zod";
import { textMessage } from "../blocks/index.js";
import { messageText, NO_READABLE_TEXT } from "../inbound/message-text.js";
import { messageSchema, rootOf } from "../inbound/message.js";
import { acknowledging } from "./answer.js";
import type { Context } from "./context.js";
import { directMessageRefusal, start } from "./starting.js";

/** As in manifest.yml. */
const CALLBACK_ID = "investigate_message";

const shortcutSchema = z.object({
  trigger_id: z.string(),
  user: z.object({ id: z.string() }),
  channel: z.object({ id: z.string(), name: z.string().optional() }),
  message: messageSchema,
});

export function handleShortcut(app: App, context: Context): void {
  app.shortcut({ callback_id: CALLBACK_ID, type: "message_action" }, async ({ body, ack, respond }) => {
    const answer = await acknowledging(ack, startOnChosen(context, shortcutSchema.parse(body)));
    // Unlike a post, this reaches conversations that the bot is not in.
    await respond({ response_type: "ephemeral", replace_original: false, ...textMessage(answer) });
  });
}

async function startOnChosen(context: Context, shortcut: z.infer<typeof shortcutSchema>): Promise<string> {
  const { channel, user, message } = shortcut;
  const refusal = directMessageRefusal(channel.id, channel.name);
  if (refusal !== null) return refusal;
  const result = await start(context, `shortcut:${shortcut.trigger_id}`, {
    kind: "start_on_message",
    channel: channel.id,
    ts: rootOf(message),
    user: user.id,
    text: messageText(message, context.us.botUserId) || NO_READABLE_TEXT,
    note: "",
  });
  return result.text;
}
