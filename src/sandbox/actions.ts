import { InputError } from "../domain/errors.js";
import { outcomeSchema, type Action, type Outcome } from "./protocol.js";
import type { Message, MessageRef, Sent, SlackStandIn } from "./slack/index.js";
import { markUp } from "./slack/typing.js";
import type { Sandbox } from "./types.js";

/** `// aside` and `/usr/bin/curl` are ordinary text. */
const SLASH_COMMAND = /^\/[a-z][\w-]*(\s|$)/i;

function posted({ channel, ts }: Sent): Outcome {
  return { posted: { channel, ts } };
}

function requireMember(slack: SlackStandIn, user: string, channel: string): void {
  if (!slack.channels.get(channel)?.members.includes(user))
    throw new InputError("You are not in that channel.");
}

function readable(slack: SlackStandIn, { user, message }: { user: string; message: MessageRef }): Message {
  requireMember(slack, user, message.channel);
  const found = slack.message(message);
  if (!found) throw new InputError("That message is gone.");
  return found;
}

function own(slack: SlackStandIn, action: { user: string; message: MessageRef }): Message {
  const message = readable(slack, action);
  if (message.user !== action.user) throw new InputError("You can change only your own messages.");
  return message;
}

async function say(slack: SlackStandIn, action: Extract<Action, { type: "say" }>): Promise<Outcome> {
  const { user, channel, threadTs, text } = action;
  requireMember(slack, user, channel);
  if (!SLASH_COMMAND.test(text)) {
    return posted(
      await (threadTs ? slack.reply(user, { channel, ts: threadTs }, text) : slack.say(user, text, channel)),
    );
  }
  if (threadTs) throw new InputError("Slash commands do not work in threads. Mention @casethread instead.");
  await slack.command(user, text, channel);
  return {};
}

/** Does what a visitor asked for, within what Slack's own client would let that person do. */
export async function perform({ slack, samples }: Sandbox, action: Action): Promise<Outcome> {
  switch (action.type) {
    case "post_sample": {
      const sample = samples.find(({ id }) => id === action.sample);
      if (!sample) throw new InputError("There is no such sample alert.");
      return posted(await slack.postAlert(sample.message));
    }
    case "post_alert":
      return posted(await slack.postAlert(markUp(slack, action.text)));
    case "say":
      return say(slack, action);
    case "edit":
      await slack.edit(own(slack, action), action.text);
      return {};
    case "delete":
      await slack.delete(own(slack, action));
      return {};
    case "toggle_reaction": {
      const { user, message, emoji } = action;
      const { reactions = [] } = readable(slack, action);
      const isOn = reactions.some(({ name, users }) => name === emoji && users.includes(user));
      await (isOn ? slack.unreact(user, message, emoji) : slack.react(user, message, emoji));
      return {};
    }
    case "shortcut":
      await slack.shortcut(action.user, readable(slack, action));
      return {};
    case "click":
      if ("channel" in action.on) requireMember(slack, action.user, action.on.channel);
      await slack.click(action.user, action.on, action.button, action.values);
      return {};
    case "submit_view":
      return outcomeSchema.parse({
        fieldErrors: (await slack.submitView(action.user, action.values)).errors,
      });
    case "close_view":
      slack.closeView(action.user);
      return {};
    case "open_home":
      await slack.openHome(action.user);
      return {};
  }
}
