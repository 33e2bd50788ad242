// Opening a case through the API.
import { createHash } from "node:crypto";
import type { CaseChange } from "../domain/change.js";
import type { Directory } from "../domain/chat.js";
import { messageOf } from "../domain/errors.js";
import type { Person } from "../domain/journal.js";
import type { Redactor } from "../domain/redactor.js";
import type { Mode } from "../domain/round.js";
import type { CaseFinder, CaseWriter, NewCase } from "../domain/store.js";
import { repeatOf, type Submission, type Submissions } from "../domain/submission.js";
import type { AccessSettings } from "./access.js";
import { toAlert } from "../alerts/alert.js";
import { likenessOf, placeOf, groupWindow } from "./grouping.js";
import { openCase } from "./new-case.js";

const MOST_ATTEMPTS = 20;

export interface SubmissionServices {
  writer: CaseWriter;
  submissions: Submissions;
  cases: Pick<CaseFinder, "alike">;
  redactor: Redactor;
  /** Null with no Slack. */
  directory: Directory | null;
  access: Pick<AccessSettings, "alertChannels" | "sharedChannels">;
  mode: Mode;
  groupWindowMs: number;
  incidentWindowMs: number;
}

export interface AlertRequest {
  alert: string;
  /** An id or a name. */
  channel?: string;
  idempotencyKey?: string;
  /** A repeat is to join its case, as in Slack. */
  group?: boolean;
  /** Absent for a program. */
  startedBy?: Person;
}

/** `unsure`: the same request may succeed later. */
type Refusal = { outcome: "key_reused" | "bad_channel" | "unsure"; reason: string };
type Submitted = { outcome: "opened" | "known" | "joined"; caseId: number } | Refusal;

export async function submitAlert(services: SubmissionServices, request: AlertRequest): Promise<Submitted> {
  const text = await services.redactor.text(request.alert);
  const submission = {
    keyHash: request.idempotencyKey === undefined ? null : hash(request.idempotencyKey),
    // Of the redacted text, since a plain hash would let a weak password in the alert be guessed.
    requestHash: hash(JSON.stringify([text, request.channel])),
  };
  const earlier = await recognise(services, submission);
  if (earlier) return earlier;

  const channel = request.channel === undefined ? null : await usableChannel(services, request.channel);
  if (channel !== null && typeof channel !== "string") return channel;

  const thread = channel === null ? null : { channel, ts: null };
  const { startedBy = null } = request;
  const input = { alert: toAlert(text), thread, startedBy, mode: services.mode, submission };
  const likeness = request.group ? likenessOf(text, new Date()) : undefined;
  for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
    try {
      return await openOrJoin(services, { ...input, likeness });
    } catch (error) {
      if (!(error instanceof Overtaken)) throw error;
    }
    const winner = await recognise(services, submission);
    if (winner) return winner;
  }
  return { outcome: "unsure", reason: "Too many requests like this one came at once." };
}

async function openOrJoin(
  services: SubmissionServices,
  input: NewCase & { submission: Submission },
): Promise<Submitted> {
  const { writer, cases, groupWindowMs } = services;
  const { submission, likeness } = input;
  const channel = input.thread?.channel ?? null;
  const window = likeness && groupWindow(likeness, groupWindowMs);
  const alike = window ? await cases.alike({ channel, ...window }) : [];
  const place = placeOf(input.alert, alike);
  const claimKey = async (change: CaseChange): Promise<void> => {
    if (submission.keyHash !== null) await claim(change, `idempotency key ${submission.keyHash}`);
  };

  if ("joins" in place) {
    await writer.change(place.joins, async (change) => {
      await claimKey(change);
      await change.addRepeat(repeatOf(submission));
    });
    return { outcome: "joined", caseId: place.joins };
  }
  const opening = { ...services, chat: services.directory };
  const caseId = await openCase(opening, { ...input, ...place }, async (change) => {
    await claimKey(change);
    // Of the requests that saw the same cases, only one may add to them.
    const newest = Math.max(0, ...alike.map(({ id }) => id));
    if (window) await claim(change, `group ${window.fingerprint} in ${channel} after ${newest}`, window.from);
  });
  if (caseId === null) throw new Overtaken();
  return { outcome: "opened", caseId };
}

/** Another request came first. Throwing this undoes the change. */
class Overtaken extends Error {}

async function claim(change: CaseChange, key: string, since?: Date): Promise<void> {
  if (!(await change.claimKeys([key], since))) throw new Overtaken();
}

function hash(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}

async function recognise(
  services: SubmissionServices,
  { keyHash, requestHash }: Submission,
): Promise<Submitted | null> {
  const found = keyHash === null ? undefined : await services.submissions.byKey(keyHash);
  if (!found) return null;
  if (found.requestHash === requestHash)
    return { outcome: found.joined ? "joined" : "known", caseId: found.caseId };
  const did = found.joined ? "joined" : "opened";
  const reason = `That idempotency key ${did} case ${found.caseId}, with another alert or channel.`;
  return { outcome: "key_reused", reason };
}

/** The channel's id, if a case may run there. */
async function usableChannel(
  { directory, access }: SubmissionServices,
  named: string,
): Promise<string | Refusal> {
  const refuse = (reason: string): Refusal => ({ outcome: "bad_channel", reason });
  if (!directory) return refuse("Slack is not configured, so a case can have no channel. Leave it out.");

  try {
    const [id] = await directory.channelIds([named]);
    const invite = "Add it there with /invite @Casethread.";
    if (id === undefined) {
      const name = named.replace(/^#/, "");
      return refuse(`There is no channel ${name}, or Casethread is not in #${name}. ${invite}`);
    }
    const info = await directory.channel(id);
    if (!info) return refuse(`There is no channel ${named}, or it is private and Casethread is not in it.`);
    if (!info.hasBot) return refuse(`Casethread is not in #${info.name}. ${invite}`);
    if (!info.isExternal) return info.id;

    const configured = await directory.channelIds([...access.sharedChannels, ...access.alertChannels]);
    if (configured.includes(info.id)) return info.id;
    return refuse(
      `#${info.name} is shared with another organisation, whose people would see your security logs. ` +
        "To allow that, add it to CASETHREAD_SHARED_CHANNELS.",
    );
  } catch (error) {
    return { outcome: "unsure", reason: `Slack could not be asked about the channel: ${messageOf(error)}` };
  }
}
