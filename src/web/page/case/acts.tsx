// Approving, rejecting, steering and asking. The server judges each, and the page shows its words.
import { useRef, useState, type ReactNode } from "react";
import { z } from "zod";
import { currentConclusion } from "../../../domain/case.js";
import { GET_A_LINK, type PageAct } from "../../../domain/dashboard.js";
import { messageOf } from "../../../domain/errors.js";
import type { Summary } from "../../../domain/links.js";
import { useQuery } from "../address.js";
import { Panel } from "../parts/frame.js";
import { newKey, post, Refusal, useSession } from "../server.js";
import { Dialog } from "../shared/dialog.js";
import type { OfCase } from "./links.js";

const done = z.object({ text: z.string() });

type Sent = Partial<PageAct & Pick<Summary, "covers">>;

interface Acting {
  /** Posts to a path under /api/dashboard, and gives whether it was done. */
  send: (path: string, act: Sent) => Promise<boolean>;
  isSending: boolean;
  outcome: ReactNode;
}

export function useActing(afterwards?: () => Promise<unknown>): Acting {
  const [isSending, setSending] = useState(false);
  const [outcome, setOutcome] = useState<ReactNode>(null);
  // An act keeps its key until it is done or refused, since it may have arrived although its answer was lost.
  const keys = useRef(new Map<string, string>()).current;

  async function send(path: string, act: Sent): Promise<boolean> {
    if (isSending) return false;
    setSending(true);
    const name = JSON.stringify([path, act]);
    const key = keys.get(name) ?? newKey();
    keys.set(name, key);
    try {
      const { text } = await post(`/api/dashboard/${path}`, done, { ...act, key });
      keys.delete(name);
      // A question shows its own progress.
      setOutcome(
        act.name !== "ask" && (
          <p className="callout written" role="status">
            {text}
          </p>
        ),
      );
      return true;
    } catch (failure) {
      if (failure instanceof Refusal) keys.delete(name);
      setOutcome(
        <p className="callout warning written" role="alert">
          {messageOf(failure)}
        </p>,
      );
      return false;
    } finally {
      setSending(false);
      void afterwards?.();
    }
  }
  return { send, isSending, outcome };
}

/** `approving` is null unless the version on show can be decided. */
export function Decide({
  file,
  version,
  approving,
}: OfCase & { version: number; approving: string | null }): ReactNode {
  const { send, isSending, outcome } = useActing();
  // The version that was on show when Reject was pressed, since another may replace it behind the dialog.
  const [rejecting, setRejecting] = useState<number | null>(null);
  const [reason, setReason] = useState("");
  const session = useSession();
  if (!session?.person) return session && <p className="small muted">{GET_A_LINK}</p>;

  async function reject(): Promise<void> {
    setRejecting(null);
    if (await send(`cases/${file.id}/acts`, { name: "reject", version: rejecting, text: reason }))
      setReason("");
  }

  return (
    <>
      {approving !== null && (
        <div className="acts wrap">
          <button
            className="button primary"
            aria-disabled={isSending}
            onClick={() => void send(`cases/${file.id}/acts`, { name: "approve", version, text: "" })}
          >
            Approve version {version}
          </button>
          <button className="button danger" onClick={() => setRejecting(version)}>
            Reject
          </button>
          <p className="small muted">{approving.replace(" (or ✅)", "")}</p>
        </div>
      )}
      {outcome}
      {rejecting !== null && (
        <Dialog title={`Reject version ${rejecting}`} onClose={() => setRejecting(null)}>
          <div className="dialog-body field">
            <label htmlFor="reason">What is wrong or missing?</label>
            <textarea
              id="reason"
              rows={4}
              value={reason}
              onChange={(event) => setReason(event.target.value)}
            />
            <p className="muted">A reason reopens the case. You can also give it later.</p>
          </div>
          <footer>
            <button className="button danger" onClick={() => void reject()}>
              Reject
            </button>
          </footer>
        </Dialog>
      )}
    </>
  );
}

export function SteerOrAsk({ file }: OfCase): ReactNode {
  const { send, isSending, outcome } = useActing();
  const [text, setText] = useState("");
  const version = Number(useQuery().get("version")) || (currentConclusion(file)?.version ?? null);
  if (!useSession()?.person) return null;

  const button = (name: "steer" | "ask", label: string): ReactNode => (
    <button
      className="button"
      aria-disabled={isSending}
      onClick={() =>
        void send(`cases/${file.id}/acts`, { name, version, text }).then((isDone) => isDone && setText(""))
      }
    >
      {label}
    </button>
  );
  return (
    <Panel title={file.isHunt ? "Ask more" : "Steer or ask"}>
      <div className="field">
        <textarea
          aria-label="Your words"
          rows={3}
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
      </div>
      <div className="acts wrap">
        {!file.isHunt && button("steer", "Steer")}
        {button("ask", "Ask")}
        {!file.isHunt && (
          <p className="small muted">
            Steering may change the verdict, and takes commands such as “reopen”. Asking changes nothing.
          </p>
        )}
      </div>
      {outcome}
    </Panel>
  );
}
