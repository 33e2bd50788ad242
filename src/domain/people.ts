// What people know that the logs do not: lasting facts, an approver's word, and the employee's answer.
import type { Person } from "./journal.js";

/** Something lasting that an approver taught. It is context, and never opens the gate. */
export interface Fact {
  id: number;
  text: string;
  /** The addresses, networks and names by which a case touches it. */
  names: string[];
  author: Person;
  at: string;
  endsAt: string | null;
}

export interface StoredFact extends Fact {
  authorAccounts: string[];
  /** Where it was taught. If that was private, only that channel's cases see it. */
  channel: string;
  isPrivate: boolean;
}

export interface FactWriter {
  /** The same words in the same channel renew their fact, so an event that is handled twice adds nothing. */
  remember(fact: Omit<StoredFact, "id">): Promise<number>;
  forget(id: number, by: Person): Promise<void>;
}

/** An approver's reply that a conclusion gave weight to, in their own words. */
export interface Testimony {
  reply: number;
  by: Person;
  text: string;
}

export interface EmployeeSettings {
  /** How long until silence is reported. */
  minutes: number;
  /** Makes an address of an account that has none. */
  domain?: string;
}

/** Who would be asked, and about what. Code copies all of it from records. */
export interface Proposal {
  email: string;
  details: [label: string, value: string][];
}

export const ANSWERS = ["yes", "no", "unsure"] as const;
export type EmployeeAnswer = (typeof ANSWERS)[number];
export const ANSWER_WORDS: Record<EmployeeAnswer, string> = { yes: "Yes", no: "No", unsure: "Not sure" };

export interface EmployeeQuestion extends Proposal {
  to: Person;
  by: Person;
  /** Stands for the case in the employee's buttons. */
  token: string;
  at: string;
  /** When silence is reported. Null once it has been, or they have answered. */
  dueAt: string | null;
  answer: EmployeeAnswer | null;
  answeredAt: string | null;
  /** The approver who made a "yes" their own word. */
  acceptedBy: Person | null;
}

export interface People {
  /** Copies of the facts that it has touched. One that `hasEnded` is no longer shown to the Director. */
  knownFacts: (Fact & { hasEnded: boolean })[];
  /** The people's accounts that the alerted record names. */
  accounts: string[];
  employee: EmployeeQuestion | null;
}

export const NO_PEOPLE: People = { knownFacts: [], accounts: [], employee: null };

/** Those that a case in this channel, or in none, may see. */
export function factsFor(taught: readonly StoredFact[], channel: string | undefined): StoredFact[] {
  return taught.filter((fact) => !fact.isPrivate || fact.channel === channel);
}

export function standingFacts({ knownFacts }: People): Fact[] {
  return knownFacts.flatMap(({ hasEnded, ...fact }) => (hasEnded ? [] : fact));
}

/** A sentence, if the employee has answered "No". */
export function denialOf({ employee }: People): string | null {
  return employee?.answer === "no" ? `${employee.to.name} says that it was not them.` : null;
}

export function awaitsAcceptance({ employee }: People): boolean {
  return employee?.answer === "yes" && employee.acceptedBy === null;
}

export function detailsText({ details }: Pick<Proposal, "details">): string {
  return details.map(([label, value]) => `${label}: ${value}`).join(" · ");
}
