import { IDS } from "./directory.js";
import { checkView } from "./limits.js";
import { viewSchema, type JsonObject, type View } from "./records.js";
import { SlackRefusal } from "./refusal.js";
import { changed, newId, type Workspace } from "./workspace.js";

const MAX_STACK = 3;

export function viewsOf(workspace: Workspace, user: string, type: View["type"]): View[] {
  return workspace.views.filter((view) => view.user === user && view.type === type);
}

export function viewOnWire({ user: _user, ...view }: View): JsonObject {
  const defaults = { callback_id: "", private_metadata: "", state: { values: {} } };
  return { ...defaults, ...view, team_id: IDS.team, app_id: IDS.app, bot_id: IDS.bot };
}

function build(definition: unknown, { id, user, type }: Pick<View, "id" | "user" | "type">): View {
  return viewSchema.parse({ ...checkView(definition, type), id, user, hash: newId("") });
}

export function closeViews(workspace: Workspace, views: View[]): void {
  workspace.views = workspace.views.filter((view) => !views.some(({ id }) => id === view.id));
  changed(workspace);
}

/** Shows a view in place of the user's others of that type. */
export function showView(workspace: Workspace, user: string, type: View["type"], definition: unknown): View {
  const view = build(definition, { id: newId("V"), user, type });
  const replaced = viewsOf(workspace, user, type);
  workspace.views.push(view);
  closeViews(workspace, replaced);
  return view;
}

export function pushView(workspace: Workspace, user: string, definition: unknown): View {
  const depth = viewsOf(workspace, user, "modal").length;
  if (depth === 0) throw new SlackRefusal("not_found");
  if (depth >= MAX_STACK) throw new SlackRefusal("push_limit_reached");
  const view = build(definition, { id: newId("V"), user, type: "modal" });
  workspace.views.push(view);
  changed(workspace);
  return view;
}

export function updateView(workspace: Workspace, old: View, definition: unknown): View {
  const view = build(definition, old);
  workspace.views = workspace.views.map((other) => (other.id === old.id ? view : other));
  changed(workspace);
  return view;
}

export function newTrigger(workspace: Workspace, user: string): string {
  const id = newId(`${Date.now()}.`);
  workspace.triggers.set(id, { user, expiresAt: Date.now() + workspace.settings.ackTimeoutMs, used: false });
  return id;
}

/** Runs `open` for the trigger's user. A trigger is spent only by a view that opens. */
export function withTrigger(workspace: Workspace, id: string, open: (user: string) => View): View {
  const trigger = workspace.triggers.get(id);
  if (!trigger) throw new SlackRefusal("invalid_trigger_id");
  if (trigger.used) throw new SlackRefusal("exchanged_trigger_id");
  if (Date.now() > trigger.expiresAt) throw new SlackRefusal("expired_trigger_id");
  const view = open(trigger.user);
  trigger.used = true;
  return view;
}
