import type { App } from "@slack/bolt";
import { z } from "zod";
import { LARGEST_ID } from "../../domain/case.js";
import {
  caseListMessage,
  helpMessage,
  investigateForm,
  statusMessage,
  textMessage,
  type Message,
} from "../blocks/index.js";
import { within } from "../deadline.js";
import { readCommandText } from "../inbound/command-text.js";
import { ACK_DEADLINE_MS, COULD_NOT_READ, orElse, TRIGGER_DEADLINE_MS } from "./answer.js";
import type { Context } from "./context.js";
import { listPrecedents, revokePrecedent } from "./precedents.js";
import { directMessageRefusal, start, startOnLink, startRefusal } from "./starting.js";
import { listCases, visibleChannels } from "./visible-cases.js";

const LIST_LENGTH = 15;
const FORM_FAILED = "Casethread could not open the form. Try again, or type your text after /investigate.";

const commandSchema = z.object({
  text: z.string().default(""),
  user_id: z.string(),
  channel_id: z.string(),
  channel_name: z.string().optional(),
  trigger_id: z.string(),
});
type Command = z.infer<typeof commandSchema>;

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

/** Null when a form is the answer. */
async function answerTo(context: Context, command: Command): Promise<Message | null> {
  const { user_id: user, channel_id: channel } = command;
  const request = readCommandText(command.text);
  const key = `command:${command.trigger_id}`;
  switch (request.kind) {
    case "help":
      return helpMessage();
    case "list":
      return list(context, user);
    case "precedents":
      return listPrecedents(context, user);
    case "revoke":
      return revokePrecedent(context, key, user, request.caseId);
    case "status":
      return request.caseId === null ? newestStatus(context, command) : status(context, user, request.caseId);
    default: {
      const refusal = directMessageRefusal(channel, command.channel_name);
      if (refusal !== null) return textMessage(refusal);
      if (request.kind === "form") return openForm(context, command);
      if (request.kind === "link") {
        return textMessage((await startOnLink(context, key, { user, here: channel, ...request })).text);
      }
      return textMessage(
        (await start(context, key, { kind: "start", channel, user, text: request.text })).text,
      );
    }
  }
}

async function openForm(context: Context, command: Command): Promise<Message | null> {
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

async function list(context: Context, user: string): Promise<Message> {
  const visible = await visibleChannels(context, user);
  if (!visible.allowed) return textMessage(visible.reason);
  return caseListMessage(await listCases(context, { channels: visible.channels, limit: LIST_LENGTH }));
}

/** This channel's newest case or, if it has none, the newest that the person can read. */
async function newestStatus(
  context: Context,
  { user_id: user, channel_id: here }: Command,
): Promise<Message> {
  const visible = await visibleChannels(context, user);
  if (!visible.allowed) return textMessage(visible.reason);
  const channels = visible.channels.includes(here) ? [here] : visible.channels;
  const [newest] = await listCases(context, { channels, limit: 1 });
  return newest ? status(context, user, newest.id) : caseListMessage([]);
}

async function status({ cases, access }: Context, user: string, caseId: number): Promise<Message> {
  const file = caseId <= LARGEST_ID ? await cases.read(caseId) : undefined;
  if (!file?.thread || !(await access.mayRead(user, file.thread.channel))) {
    return textMessage(`There is no case ${caseId} in the channels that you can read.`);
  }
  const permission = await access.mayInvestigate(user, file.thread.channel);
  return permission.allowed ? statusMessage(file) : textMessage(permission.reason);
}
