import { useState, type ReactNode } from "react";
import { z } from "zod";
import { messageOf } from "../../../domain/errors.js";
import { casePath, navigate } from "../router.js";
import { request } from "../server.js";
import { Dialog } from "../shared/dialog.js";

const started = z.object({ id: z.number() });

export function StartDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [alert, setAlert] = useState("");
  const [error, setError] = useState<string>();
  const [isSending, setSending] = useState(false);

  async function start(): Promise<void> {
    if (isSending) return;
    if (alert.trim() === "") return setError("Paste an alert, or say what to look into.");
    setSending(true);
    try {
      const headers = { "content-type": "application/json" };
      const body = JSON.stringify({ alert });
      const { id } = await request("/api/cases", started, { method: "POST", headers, body });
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
            onChange={(event) => setAlert(event.target.value)}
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
            Cancel
          </button>
          <button type="submit" className="button primary" aria-disabled={isSending}>
            {isSending ? "Starting…" : "Investigate"}
          </button>
        </footer>
      </form>
    </Dialog>
  );
}
