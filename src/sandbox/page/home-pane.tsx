import { useEffect, type ReactNode } from "react";
import { Blocks } from "./blocks/blocks.js";
import { Icon } from "../../web/page/shared/icon.js";
import { send } from "./server.js";
import { useSession } from "./session.js";

export function HomePane(): ReactNode {
  const { workspace, user } = useSession();
  // A server that has restarted has no Home tab until the app publishes it again.
  useEffect(() => void send({ type: "open_home", user }), [user, workspace.connection]);
  const home = workspace.views.find((view) => view.user === user && view.type === "home");
  return (
    <main className="pane column" aria-label="App Home">
      <header className="row">
        <h2 className="row">
          <Icon name="home" />
          App Home
        </h2>
      </header>
      <div className="home" tabIndex={0}>
        {home ? <Blocks blocks={home.blocks} on={{ id: home.id }} /> : <p className="muted">Loading…</p>}
      </div>
    </main>
  );
}
