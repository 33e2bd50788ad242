import { SlackRefusal } from "../refusal.js";
import { showView, viewOf, viewOnWire, withTrigger } from "../views.js";
import { optional, read, required, type Method } from "./method.js";

export const viewMethods: Record<string, Method> = {
  "views.open"({ workspace, args }) {
    const { trigger_id } = read(args, { trigger_id: required });
    const view = withTrigger(workspace, trigger_id, (user) =>
      showView(workspace, { user, type: "modal" }, args.view),
    );
    return { view: viewOnWire(view) };
  },

  "views.update"({ workspace, args }) {
    const { view_id, hash } = read(args, { view_id: required, hash: optional });
    const old = workspace.views.find(({ id }) => id === view_id);
    if (!old) throw new SlackRefusal("not_found");
    if (hash && hash !== old.hash) throw new SlackRefusal("hash_conflict");
    return { view: viewOnWire(showView(workspace, old, args.view)) };
  },

  "views.publish"({ workspace, args }) {
    const { user_id } = read(args, { user_id: required });
    if (!workspace.users.has(user_id)) throw new SlackRefusal("invalid_arguments", ["[ERROR] no such user"]);
    const home = viewOf(workspace, user_id, "home") ?? { user: user_id, type: "home" };
    return { view: viewOnWire(showView(workspace, home, args.view)) };
  },
};
