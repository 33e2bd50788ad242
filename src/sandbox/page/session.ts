import { createContext, useContext, type ReactNode } from "react";
import type { Action, Outcome, Person } from "../protocol.js";
import type { MessageRef } from "../slack/records.js";
import type { Workspace } from "./server.js";

export interface Session {
  workspace: Workspace;
  user: Person;
  /** Never rejects: a failure is shown to the visitor and comes back as `error`. */
  act: (action: Action) => Promise<Outcome>;
  /** Opens the thread that the message starts or belongs to. */
  openThread: (message: MessageRef) => void;
  /** Shows a dialog beside any modal, not inside it, so that closing it leaves the modal open. Null hides it. */
  showDialog: (dialog: ReactNode) => void;
}

export const SessionContext = createContext<Session | undefined>(undefined);

export function useSession(): Session {
  const session = useContext(SessionContext);
  if (!session) throw new Error("There is no session above this component.");
  return session;
}

export function nameOf(workspace: Workspace, user: string): string {
  return workspace.users.find(({ id }) => id === user)?.realName ?? user;
}
