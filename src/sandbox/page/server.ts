import { useEffect, useState } from "react";
import { keyOf, outcomeSchema, updateSchema, type Action, type Outcome, type Update } from "../protocol.js";
import { parseJson } from "../../domain/json.js";
import type { Message } from "../slack/records.js";

const RETRY_MS = 1000;

export type Workspace = Omit<Update, "isFirst" | "changedMessages" | "removedKeys"> & {
  /** Oldest first. */
  messages: Message[];
  /** Changes each time that the page connects again. */
  connection: number;
};

function applied(previous: Workspace | undefined, update: Update): Omit<Workspace, "connection"> {
  const { isFirst, changedMessages, removedKeys, ...rest } = update;
  const kept = isFirst ? [] : (previous?.messages ?? []);
  const messages = new Map([...kept, ...changedMessages].map((message) => [keyOf(message), message]));
  for (const key of removedKeys) messages.delete(key);
  return { ...rest, messages: [...messages.values()].sort((a, b) => a.ts.localeCompare(b.ts)) };
}

/** The live workspace. It is kept while the server is away, and replaced when the server is back. */
export function useWorkspace(): { workspace: Workspace | undefined; isOffline: boolean } {
  const [workspace, setWorkspace] = useState<Workspace>();
  const [isOffline, setOffline] = useState(false);
  const [attempt, setAttempt] = useState(0);
  useEffect(() => {
    const source = new EventSource("/sandbox/updates");
    let timer: number | undefined;
    // The browser's own retries end for good at the 503 of a server that is starting.
    source.addEventListener("error", () => {
      source.close();
      setOffline(true);
      timer = window.setTimeout(() => setAttempt(attempt + 1), RETRY_MS);
    });
    source.addEventListener("message", (event: MessageEvent<string>) => {
      const update = updateSchema.parse(parseJson(event.data));
      setWorkspace((previous) => ({ ...applied(previous, update), connection: attempt }));
      setOffline(false);
    });
    return () => {
      source.close();
      window.clearTimeout(timer);
    };
  }, [attempt]);
  return { workspace, isOffline };
}

export async function send(action: Action): Promise<Outcome> {
  try {
    const headers = { "content-type": "application/json" };
    const response = await fetch("/sandbox/actions", {
      method: "POST",
      headers,
      body: JSON.stringify(action),
    });
    return outcomeSchema.parse(await response.json());
  } catch {
    return { error: "The sandbox did not answer. Is Casethread still running?" };
  }
}

export function fileUrl(id: string): string {
  return `/sandbox/files/${encodeURIComponent(id)}`;
}
