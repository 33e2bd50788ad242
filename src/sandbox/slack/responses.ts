// Answers to commands and interactions: in the acknowledgement, or later through a `response_url`.
import { checkContent } from "./limits.js";
import { deleteMessage, editMessage, postEphemeral } from "./messages.js";
import type { JsonObject, MessageRef } from "./records.js";
import { SlackRefusal } from "./refusal.js";
import { changed, isAt, newId, type Responder, type Workspace } from "./workspace.js";

const USES = 5;
const LIFETIME_MS = 30 * 60_000;

type Target = Pick<Responder, "user" | "channel" | "sourceTs">;

export function newResponseUrl(workspace: Workspace, target: Target): string {
  const id = newId("");
  workspace.responders.set(id, { ...target, usesLeft: USES, expiresAt: Date.now() + LIFETIME_MS });
  return `${workspace.origin}/respond/${id}`;
}

function changeOriginal(workspace: Workspace, channel: string, ts: string, body: JsonObject): JsonObject[] {
  const ref = { channel, ts };
  const content = { blocks: undefined, ...checkContent(body) };
  const ephemeral = workspace.ephemerals.find(isAt(ref));
  if (!ephemeral) return editMessage(workspace, ref, content).events;
  Object.assign(ephemeral, content);
  changed(workspace);
  return [];
}

function deleteOriginal(workspace: Workspace, ref: MessageRef): JsonObject[] {
  if (!workspace.ephemerals.some(isAt(ref))) return deleteMessage(workspace, ref).events;
  workspace.ephemerals = workspace.ephemerals.filter((other) => !isAt(ref)(other));
  changed(workspace);
  return [];
}

/** Works whether or not the bot is in the channel. Returns the events that it raises. */
export function respond(workspace: Workspace, target: Target, body: JsonObject): JsonObject[] {
  const { user, channel, sourceTs } = target;
  if (sourceTs && body.delete_original) return deleteOriginal(workspace, { channel, ts: sourceTs });
  // As in Slack, an answer to a button replaces the button's message unless it says otherwise.
  if (sourceTs && body.replace_original !== false) return changeOriginal(workspace, channel, sourceTs, body);
  postEphemeral(workspace, user, channel, { ...checkContent(body), thread_ts: body.thread_ts });
  return [];
}

export function useResponseUrl(workspace: Workspace, id: string, body: JsonObject): JsonObject[] {
  const responder = workspace.responders.get(id);
  if (!responder || Date.now() > responder.expiresAt) throw new SlackRefusal("expired_url");
  if (responder.usesLeft === 0) throw new SlackRefusal("used_url");
  responder.usesLeft--;
  return respond(workspace, responder, body);
}
