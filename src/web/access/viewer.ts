import type { Request } from "express";
import type { Actor } from "../../cases/acts.js";
import { GET_A_LINK } from "../../domain/dashboard.js";
import type { Person } from "../../domain/journal.js";

/** Who sent a request, and what they may see. */
export interface Viewer extends Pick<Actor, "identify"> {
  /** Null for the API token. */
  person: Person | null;
  /** For a query's `readable`. */
  channels(): Promise<string[] | undefined>;
  /** Whether they may see and start cases there. */
  mayUse(channel: string): Promise<boolean>;
  /** A person may not see a case that does not exist. */
  maySee(caseId: number): Promise<boolean>;
  /** Asks whether their session has ended since. Absent if they came with none. */
  hasSignedOut?: () => Promise<boolean>;
}

export const TOKEN_HOLDER: Viewer = {
  person: null,
  channels: () => Promise.resolve(undefined),
  mayUse: () => Promise.resolve(true),
  maySee: () => Promise.resolve(true),
  identify: () => Promise.resolve(GET_A_LINK),
};

const viewers = new WeakMap<Request, Viewer>();

export function admit(request: Request, viewer: Viewer): void {
  viewers.set(request, viewer);
}

export function viewerOf(request: Request): Viewer {
  const viewer = viewers.get(request);
  if (!viewer) throw new Error("A route that needs the guard was mounted before it.");
  return viewer;
}
