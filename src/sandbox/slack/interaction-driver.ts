import { actionIdOf, blockIdOf, controlsOf, validBlocks } from "./block-kit.js";
import type { EventSender } from "./event-sender.js";
import { directChannel, IDS, isDirect, teamOf } from "./directory.js";
import { fillIn } from "./form.js";
import { isSubscribed, onWire } from "./messages.js";
import type { JsonObject, MessageRef } from "./records.js";
import { SlackRefusal } from "./refusal.js";
import { newResponseUrl, respond } from "./responses.js";
import type { ButtonRef, FoundButton, InteractionDriver } from "./types.js";
import { markUp } from "./typing.js";
import { closeView, newTrigger, showView, viewOf, viewOnWire } from "./views.js";
import { channelAt, isAt, messageAt, nextTs, requireScope, type Workspace } from "./workspace.js";

/** Where a button is, and what Slack tells the app about that place. */
interface Surface {
  blocks: JsonObject[] | undefined;
  context: (typed: Record<string, string>) => JsonObject;
}

function interaction(workspace: Workspace, type: string, user: string): JsonObject {
  const name = workspace.users.get(user)?.name ?? user;
  return {
    type,
    api_app_id: IDS.app,
    team: { id: IDS.team, domain: "sandbox" },
    user: { id: user, name, username: name, team_id: teamOf(workspace, user) },
    trigger_id: newTrigger(workspace, user),
  };
}

function viewSurface(workspace: Workspace, user: string, id: string): Surface {
  const view = workspace.views.find((other) => other.id === id && other.user === user);
  if (!view) throw new SlackRefusal("view_not_found");
  return {
    blocks: view.blocks,
    context: (typed) => ({
      container: { type: "view", view_id: id },
      view: { ...viewOnWire(view), state: { values: fillIn(view, typed).values } },
    }),
  };
}

function messageSurface(workspace: Workspace, user: string, ref: MessageRef): Surface {
  if (isDirect(ref.channel) && ref.channel !== directChannel(user).id)
    throw new SlackRefusal("message_not_found");
  const ephemeral = workspace.ephemerals.find((other) => isAt(ref)(other) && other.recipient === user);
  const message = ephemeral ?? messageAt(workspace, ref);
  const { channel, ts, thread_ts } = message;
  const context = (): JsonObject => ({
    container: { type: "message", message_ts: ts, channel_id: channel, is_ephemeral: !!ephemeral, thread_ts },
    channel: { id: channel, name: channelAt(workspace, channel).name },
    response_url: newResponseUrl(workspace, { user, channel, sourceTs: ts }),
    ...(!ephemeral && { message: onWire(workspace, message) }),
  });
  return { blocks: message.blocks, context };
}

function surfaceOf(workspace: Workspace, user: string, on: MessageRef | { id: string }): Surface {
  return "ts" in on ? messageSurface(workspace, user, on) : viewSurface(workspace, user, on.id);
}

function findButton(surface: Surface, ref: ButtonRef): FoundButton {
  const wanted: Exclude<ButtonRef, string> = typeof ref === "string" ? { actionId: ref } : ref;
  for (const [index, block] of validBlocks(surface.blocks).entries()) {
    const block_id = blockIdOf(block, index);
    if (wanted.blockId !== undefined && wanted.blockId !== block_id) continue;
    for (const control of controlsOf(block)) {
      if (control.type !== "button" || actionIdOf(control) !== wanted.actionId) continue;
      if (wanted.value === undefined || wanted.value === control.value)
        return { ...control, block_id, action_id: wanted.actionId };
    }
  }
  throw new SlackRefusal("button_not_found", [wanted.actionId]);
}

function commandPayload(workspace: Workspace, user: string, line: string, channel: string): JsonObject {
  const [name = ""] = line.split(/\s/, 1);
  const command = workspace.settings.commands.find((other) => other.command === name);
  if (!command) throw new SlackRefusal("unknown_command", [`${name} is not a valid command.`]);
  requireScope(workspace, "commands");
  const text = line.slice(name.length).trim();
  return {
    command: name,
    text: command.should_escape ? markUp(workspace, text, true) : text,
    api_app_id: IDS.app,
    team_id: IDS.team,
    team_domain: "sandbox",
    channel_id: channel,
    channel_name: channelAt(workspace, channel).name,
    user_id: user,
    user_name: workspace.users.get(user)?.name ?? user,
    response_url: newResponseUrl(workspace, { user, channel }),
    trigger_id: newTrigger(workspace, user),
  };
}

export function createInteractionDriver(workspace: Workspace, sender: EventSender): InteractionDriver {
  return {
    async command(user, line, channel = IDS.alerts) {
      const ack = await sender.interact("slash_commands", commandPayload(workspace, user, line, channel));
      if (ack.text || ack.blocks) void sender.publish(respond(workspace, { user, channel }, ack));
      return ack;
    },

    async shortcut(user, ref, callbackId = workspace.settings.messageShortcuts[0] ?? "") {
      if (!workspace.settings.messageShortcuts.includes(callbackId))
        throw new SlackRefusal("unknown_shortcut");
      requireScope(workspace, "commands");
      return sender.interact("interactive", {
        ...interaction(workspace, "message_action", user),
        callback_id: callbackId,
        action_ts: nextTs(workspace),
        channel: { id: ref.channel, name: channelAt(workspace, ref.channel).name },
        message_ts: ref.ts,
        message: onWire(workspace, messageAt(workspace, ref)),
        response_url: newResponseUrl(workspace, { user, channel: ref.channel }),
      });
    },

    button: (user, on, button) => findButton(surfaceOf(workspace, user, on), button),

    async click(user, on, button, typed = {}) {
      const surface = surfaceOf(workspace, user, on);
      return sender.interact("interactive", {
        ...interaction(workspace, "block_actions", user),
        ...surface.context(typed),
        actions: [{ ...findButton(surface, button), action_ts: nextTs(workspace) }],
      });
    },

    async submitView(user, typed = {}) {
      const view = viewOf(workspace, user, "modal");
      if (!view?.submit) throw new SlackRefusal("view_not_found", [`${user} has no form open.`]);
      const { values, errors } = fillIn(view, typed);
      if (Object.keys(errors).length > 0) return { response_action: "errors", errors };
      const ack = await sender.interact("interactive", {
        ...interaction(workspace, "view_submission", user),
        view: { ...viewOnWire(view), state: { values } },
        response_urls: [],
      });
      // A form that has been closed or replaced meanwhile stays so.
      const isOpen = viewOf(workspace, user, "modal")?.id === view.id;
      if (ack.response_action === "update" && isOpen) showView(workspace, view, ack.view);
      else if (ack.response_action !== "errors") closeView(workspace, view.id);
      return ack;
    },

    closeView: (user) => closeView(workspace, viewOf(workspace, user, "modal")?.id),

    openHome(user) {
      const type = "app_home_opened";
      const event = { type, user, channel: directChannel(user).id, tab: "home", event_ts: nextTs(workspace) };
      return sender.publish(isSubscribed(workspace, type) ? [event] : []);
    },
  };
}
