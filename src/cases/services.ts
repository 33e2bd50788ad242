import type { ActionRule } from "../domain/actions.js";
import type { CaseFile } from "../domain/case.js";
import type { Access, Chat, Directory } from "../domain/chat.js";
import type { Right } from "../domain/commands.js";
import type { Person } from "../domain/journal.js";
import type { EmployeeSettings, FactWriter } from "../domain/people.js";
import type { Redactor } from "../domain/redactor.js";
import type { Mode } from "../domain/round.js";
import type { CaseFinder, CaseWriter, IncidentReader } from "../domain/store.js";
import { accountOf } from "../domain/subject.js";

/** What is needed to act on one inbox event. An event makes at most one change through `writer`. */
export interface CaseServices {
  cases: CaseFinder;
  writer: CaseWriter;
  facts: FactWriter;
  incidents: IncidentReader;
  chat: Chat;
  access: Access;
  redactor: Redactor;
  alertChannels: readonly string[];
  /** How long after an alert its repeats join its case. With 0 none do. */
  groupWindowMs: number;
  /** How far apart in time related alerts may be. With 0 code links none. */
  incidentWindowMs: number;
  mode: Mode;
  maxReopens: number;
  /** False when weighing a new reply would cost a model call, and the case's budget is spent. */
  mayWeighReplies: (file: CaseFile) => boolean;
  /** The event will be tried again if this attempt throws. */
  mayRetry: boolean;
  /** Starts every webhook's idempotency key. Null when no webhook is configured. */
  webhookKeyPrefix: string | null;
  /** Whether a ticket can be asked for. */
  hasJira?: boolean;
  actions?: readonly ActionRule[];
  /** How long an approved verdict is remembered. With 0 none is. */
  precedentDays: number;
  /** Null while asking the employee is off. */
  askEmployee: EmployeeSettings | null;
}

/** The settings for what follows an approval. */
export type ApprovalSettings = Pick<CaseServices, "webhookKeyPrefix" | "precedentDays">;

/** The limits on what replies may cause. */
export type ReplyLimits = Pick<CaseServices, "maxReopens" | "mayWeighReplies">;

/** What is needed to act on a case. `chat` is null for people who are not from Slack. */
export type ActServices = Pick<CaseServices, "cases" | "writer" | "hasJira" | "actions"> &
  ApprovalSettings &
  ReplyLimits & { chat: Pick<Directory, "profile" | "channel"> | null };

/** The names by which an alert could be about this person. */
export async function accountsOf({ chat }: Pick<ActServices, "chat">, { id }: Person): Promise<string[]> {
  return chat ? (await chat.profile(id)).accounts : [accountOf(id)];
}

/** Somebody in Slack, and where they can be told something. */
export interface Asker {
  user: string;
  channel: string;
  threadTs: string | null;
}

/** The event cannot be judged yet, and is to be tried again shortly. */
export class NotYetError extends Error {
  override readonly name = "NotYetError";
}

/** The person, if they may. Otherwise why not. */
export async function judged(
  { access, chat, mayRetry }: CaseServices,
  right: Right,
  user: string,
  channel: string,
): Promise<Person | string> {
  const answer = await access[right](user, channel);
  if (!answer.allowed) {
    if (answer.unsure && mayRetry) throw new Error(answer.reason);
    return answer.reason;
  }
  const { id, name } = await chat.profile(user);
  return { id, name };
}

/** The person, if they may. Otherwise they alone are told why not. */
export async function permitted(services: CaseServices, right: Right, asker: Asker): Promise<Person | null> {
  const person = await judged(services, right, asker.user, asker.channel);
  if (typeof person !== "string") return person;
  await services.chat.whisper(asker, person);
  return null;
}
