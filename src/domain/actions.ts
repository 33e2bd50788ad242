// An operator defines an action, a conclusion proposes it, people confirm it, and code sends it once.
import type { Person } from "./journal.js";

export const TARGET_KINDS = ["account", "host", "address", "domain", "credential", "hash", "id"] as const;

export interface Parameter {
  kind: (typeof TARGET_KINDS)[number];
  /** The whole value must match it. */
  pattern: string;
  /** The fields that may give it. With none, those that give its kind's facets. */
  fields: string[];
}

export interface Target {
  parameter: string;
  value: string;
  /** What its records call it, when the value is an id from some other field. */
  aliases: string[];
}

/** What an approver confirms. It holds no secret. */
export interface Offer {
  isUndo: boolean;
  /** The request as it will be sent, without its headers. */
  text: string;
  /** Stands for the definition that it was made from. */
  digest: string;
  /** How many different people must confirm it. */
  approvers: number;
}

/** An operator's definition, less its secrets. */
export interface ActionRule {
  name: string;
  title: string;
  parameters: Record<string, Parameter>;
  protected: string[];
  /** Undefined for an undo that it does not have. */
  offer(targets: readonly Target[], isUndo: boolean): Offer | undefined;
}

/** `failed`: it was refused, or never left. `unclear`: it may have had its effect. */
export type Result = "done" | "failed" | "unclear";

/** It is sent at most once. Trying again, or undoing, is a further request. */
export interface ActionRequest extends Offer {
  state: "open" | "confirmed" | Result;
  confirmations: { by: Person; at: string }[];
  /** Redacted and untrusted. */
  answer: { text: string; at: string } | null;
}

export interface Action {
  /** From 1 within a case. */
  number: number;
  /** The conclusion that proposed it. */
  version: number;
  name: string;
  title: string;
  /** One for each parameter. */
  targets: Target[];
  /** Only the last can be open. */
  requests: ActionRequest[];
}

/** An action's number, and a position in its `requests`. */
export interface RequestRef {
  action: number;
  request: number;
}

/** What the Director asks for, before code has checked it. */
export interface AskedAction {
  name: string;
  values: { parameter: string; value: string }[];
}

export function opened(offer: Offer): ActionRequest {
  return { ...offer, state: "open", confirmations: [], answer: null };
}
