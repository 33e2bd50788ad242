import { useState, type ReactNode } from "react";
import { useLocation } from "wouter";
import { z } from "zod";
import { messageOf } from "../../../domain/errors.js";
import { casePath } from "../address.js";
import { newKey, post } from "../server.js";
import { Dialog } from "../shared/dialog.js";

const started = z.object({ id: z.number() });

/** What was written and not yet started. It outlives the dialog, but is kept in memory only: it may hold secrets. */
let draft = "";
/** Each alert's idempotency key until its answer comes, since a case may have been opened all the same. */
const keys = new Map<string, string>();

export function StartDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [alert, setAlert] = useState(draft);
  const [, navigate] = useLocation();
  const [error, setError] = useState<string>();
  const [isSending, setSending] = useState(false);

  function write(text: string): void {
    draft = text;
    setAlert(text);
  }

  async function start(): Promise<void> {
    if (isSending) return;
    if (alert.trim() === "") return setError("Paste an alert, or say what to look into.");
    setSending(true);
    const idempotencyKey = keys.get(alert) ?? newKey();
    keys.set(alert, idempotencyKey);
    try {
      const { id } = await post("/api/cases", started, { alert, idempotencyKey });
      keys.delete(alert);
      write("");
      navigate(casePath(id));
    } catch (failure) {
      setError(messageOf(failure));
      setSending(false);
    }
  }

  return (
    <Dialog title="Start a case" onClose={onClose}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          void start();
        }}
      >
        <div className="dialog-body field">
          <label htmlFor="alert">Alert</label>
          <textarea
            id="alert"
            rows={9}
            value={alert}
            aria-invalid={error !== undefined}
            aria-describedby="alert-hint"
            onChange={(event) => write(event.target.value)}
            onKeyDown={(event) => {
              if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) void start();
            }}
          />
          <p id="alert-hint" className="muted">
            Include the time and the hosts, users or addresses. The first line is the title. The case gets no
            Slack thread.
          </p>
          {error && (
            <p className="error" role="alert">
              {error}
            </p>
          )}
        </div>
        <footer>
          <button type="button" className="button" onClick={onClose}>
            Close
          </button>
          <button type="submit" className="button primary" aria-disabled={isSending}>
            {isSending ? "Starting…" : "Investigate"}
          </button>
        </footer>
      </form>
    </Dialog>
  );
}
