import { useState, type ReactNode } from "react";
import type { View } from "../slack/records.js";
import { Blocks } from "./blocks/blocks.js";
import { valuesOf } from "./blocks/button.js";
import { Dialog } from "../../web/page/shared/dialog.js";
import { useSession } from "./session.js";

export function Modal({ view }: { view: View }): ReactNode {
  const { user, act } = useSession();
  const [errors, setErrors] = useState<Record<string, string>>({});
  const [isSending, setSending] = useState(false);
  const close = (): void => void act({ type: "close_view", user });

  async function submit(form: HTMLFormElement): Promise<void> {
    setSending(true);
    setErrors((await act({ type: "submit_view", user, values: valuesOf(form) })).fieldErrors ?? {});
    setSending(false);
  }

  return (
    <Dialog title={view.title?.text ?? ""} onClose={close}>
      <form
        name={view.id}
        onSubmit={(event) => {
          event.preventDefault();
          void submit(event.currentTarget);
        }}
      >
        <div className="dialog-body">
          <Blocks blocks={view.blocks} on={{ id: view.id }} errors={errors} />
        </div>
        <footer>
          <button type="button" className="button" onClick={close}>
            {view.close?.text ?? "Close"}
          </button>
          {view.submit && (
            <button className="button primary" disabled={isSending}>
              {view.submit.text}
            </button>
          )}
        </footer>
      </form>
    </Dialog>
  );
}
