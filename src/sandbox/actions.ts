import { InputError } from "../domain/errors.js";
import { outcomeSchema, type Action, type Outcome } from "./protocol.js";
import type { Message, MessageRef, Sent, SlackStandIn } from "./slack/index.js";
import { markUp } from "./slack/typing.js";
import type { SampleAlert, Sandbox } from "./types.js";

/** `// aside` and `/usr/bin/curl` are ordinary text. */
const SLASH_COMMAND = /^\/[a-z][\w-]*(\s|$)/i;
/** A model takes minutes to conclude, and the next alert does not wait for that. */
const LONGEST_PAUSE_MS = 5_000;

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

/** Each follows the conclusion of the one before, so that a visitor can watch the incident grow. */
async function postLater(slack: SlackStandIn, first: Sent, { later = [] }: SampleAlert): Promise<void> {
  let root = first;
  const isConcluded = (): boolean =>
    slack.thread(root).some(({ metadata }) => metadata?.event_type === "casethread_conclusion");
  for (const message of later) {
    await slack.waitFor(isConcluded, LONGEST_PAUSE_MS).catch(() => undefined);
    root = await slack.postAlert(message);
  }
}

/** Does what a visitor asked for, within what Slack's own client would let that person do. */
export async function perform({ slack, samples }: Sandbox, action: Action): Promise<Outcome> {
  switch (action.type) {
    case "post_sample": {
      const sample = samples.find(({ id }) => id === action.sample);
      if (!sample) throw new InputError("There is no such sample alert.");
      const first = await slack.postAlert(sample.message);
      // It fails only when the sandbox is closing.
      postLater(slack, first, sample).catch(() => undefined);
      return posted(first);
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
