import type { App } from "@slack/bolt";
import { z } from "zod";
import type { Command } from "../../domain/read-command.js";
import { helpMessage, investigateForm, textMessage, type Message } from "../blocks/index.js";
import { within } from "../deadline.js";
import { readCommandText } from "../inbound/command-text.js";
import { ACK_DEADLINE_MS, COULD_NOT_READ, orElse, TRIGGER_DEADLINE_MS } from "./answer.js";
import type { Context } from "./context.js";
import { signInLink } from "./dashboard.js";
import { listFacts, listPrecedents, listStanding, revokePrecedent } from "./lists.js";
import { commandOnCase, status } from "./on-case.js";
import { handover, listQueue } from "./queue.js";
import { directMessageRefusal, start, startOnLink, startRefusal } from "./starting.js";
import { visibleChannels } from "./visible-cases.js";

const FORM_FAILED = "Casethread could not open the form. Try again, or type your text after /investigate.";

const commandSchema = z.object({
  text: z.string().default(""),
  user_id: z.string(),
  channel_id: z.string(),
  channel_name: z.string().optional(),
  trigger_id: z.string(),
});
type Slash = z.infer<typeof commandSchema>;

export function handleCommand(app: App, context: Context): void {
  // Any name, since an operator may rename the command when another app has taken it.
  app.command(/^\//, async ({ command, ack, respond }) => {
    const answer = orElse(
      context,
      answerTo(context, commandSchema.parse(command)),
      textMessage(COULD_NOT_READ),
    );
    const ready = await within(ACK_DEADLINE_MS, answer);
    if (ready?.value) return ack({ response_type: "ephemeral", ...ready.value });
    await ack();
    const late = await answer;
    if (late) await respond({ response_type: "ephemeral", ...late });
  });
}

/** Null when a form or a later receipt is the answer. */
async function answerTo(context: Context, slash: Slash): Promise<Message | null> {
  const { user_id: user, channel_id: channel } = slash;
  const request = readCommandText(slash.text);
  const key = `command:${slash.trigger_id}`;
  const answer = request.kind === "command" && (await obey(context, key, slash, request));
  if (answer) return answer;

  const refusal = directMessageRefusal(channel, slash.channel_name);
  if (refusal !== null) return textMessage(refusal);
  if (request.kind === "form") return openForm(context, slash);
  if (request.kind === "link") return startOnLink(context, key, { user, here: channel, ...request });
  const kind = request.kind === "command" ? "command" : "start";
  const { accepted, text } = await start(context, key, { kind, channel, user, text: request.text });
  const hasOwnReceipt = request.kind === "command" && request.command.name !== "ask";
  return accepted && hasOwnReceipt ? null : textMessage(text);
}

/** Null for a hunt or a change to the facts, which goes through the inbox as a new case does. */
async function obey(
  context: Context,
  key: string,
  slash: Slash,
  { command, text }: { command: Command; text: string },
): Promise<Message | null> {
  const user = slash.user_id;
  switch (command.name) {
    case "hint":
      return textMessage(command.text);
    case "help":
      return helpMessage();
    case "list":
      return listQueue(context, user);
    case "handover":
      return handover(context, user);
    case "precedents":
      return listPrecedents(context, user);
    case "standing":
      return listStanding(context, user);
    case "dashboard":
      return signInLink(context, user);
    case "facts":
      return listFacts(context, user, command.word);
    case "remember":
    case "forget":
      return null;
    default: {
      const { caseId } = command;
      if (caseId === null) return command.name === "status" ? newestStatus(context, slash) : null;
      if (command.name === "status") return status(context, user, caseId);
      if (command.name === "revoke") return revokePrecedent(context, key, user, caseId);
      return commandOnCase(context, key, { user, caseId, text }, command);
    }
  }
}

async function openForm(context: Context, command: Slash): Promise<Message | null> {
  // The trigger cannot wait for a slow check. Submitting the form checks again.
  const refusal = await within(
    TRIGGER_DEADLINE_MS,
    startRefusal(context, command.user_id, command.channel_id),
  );
  if (refusal?.value) return textMessage(refusal.value);
  const view = investigateForm(command.channel_id);
  const opened = context.client.views.open({ trigger_id: command.trigger_id, view }).then(() => null);
  return orElse(context, opened, textMessage(FORM_FAILED));
}

/** This channel's newest case or, if it has none, the newest that the person can read. */
async function newestStatus(context: Context, { user_id: user, channel_id: here }: Slash): Promise<Message> {
  const visible = await visibleChannels(context, user);
  if (!visible.allowed) return textMessage(visible.reason);
  const channels = visible.channels.includes(here) ? [here] : visible.channels;
  const [newest] = await context.cases.list({ channels, limit: 1 });
  return newest
    ? status(context, user, newest.id)
    : textMessage("There are no cases in the channels that you can read.");
}
