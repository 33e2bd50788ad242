// One record in plain words, from its facets.
import type { Facets, SourceRecord } from "../../domain/tools.js";
import { shortHost } from "../../alerts/match.js";
import { isAddress } from "../../domain/entity.js";
import { clock, quoted, shorten } from "../wording.js";
import { isOutgoing, isRun, isSignIn, isSystemAccount, isWritable } from "./nature.js";

const PLAIN_SUCCESS = /^(?:success|succeeded|successful|accepted|ok|yes|true|allow(?:ed)?|20\d)$/i;
const CALL_NAME = /^\S*(?:[a-z][A-Z]|[a-z][.-][A-Z]|\w\.\w)\S*$/;
const SYSLOG_HEADER = /^<\d+>1 (?:\S+ ){5}(?:- )?|^.{0,30}\d\d:\d\d:\d\d\S{0,16} \S{1,255} \S{1,120}: {1,8}/;
/** An application's id, which tells a reader nothing. */
const BARE_ID = /^[0-9a-f-]{36}$/i;
const FAR_PORT = /(?:dest(?:ination)?|dst(?:.endpoint)?|remote).?port(?:.number)?$|resp_p$/i;
const COMMAND_LINE = /(?:command|cmd).?line$/i;
/** A program in one of these is known by its name. */
const SYSTEM_FOLDER = /^(?:\/usr)?\/s?bin\/|^c:\\windows\\(?:system32\\|[^\\]+$)/i;
const PARENTS = /parent|pcmdline/i;

export function baseName(path: string): string {
  return path.slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1) || path;
}

/** A role session is known by its role and session names; the rest of its ARN is the same for all. */
export function accountLabel(name: string): string {
  return shorten(
    name.replace(/^arn:[\w-]*:(?:sts|iam)::\d*:(?:assumed-role|user)\/|^[^\\]+\\(?=.)/, ""),
    130,
  );
}

export function actorOf({ facets }: SourceRecord): string {
  if (facets.user !== undefined) return accountLabel(facets.user);
  return shorten(facets.process === undefined ? (facets.address ?? "someone") : baseName(facets.process), 80);
}

/** The command line, and the program's path where the command line does not give it. */
export function commandOf({ command, process }: Facets, max: number, withPath = false): string {
  if (command === undefined) return shorten(process ?? "", max);
  const shown = quoted(command, max);
  const isPathMissing =
    process !== undefined &&
    /[\\/]/.test(process) &&
    !lower(shown).includes(
      lower(!withPath && SYSTEM_FOLDER.test(process) ? baseName(process).replace(/\.exe$/i, "") : process),
    );
  return isPathMissing ? `${shown} (${shorten(process, 120)})` : shown;
}

/**
 * The parent's command line, or failing that its program, as the child's record gives it. Some vendors call the
 * parent the initiator or source, and keep "parent" for the one before, so the line must name the program.
 */
export function parentOf({ fields, facets }: SourceRecord): string | undefined {
  const { parentProcess } = facets;
  const program = lower(baseName(parentProcess ?? "")).replace(/\.exe$/, "");
  const lines = Object.entries(fields)
    .filter(([name, line]) => COMMAND_LINE.test(name) && (PARENTS.test(name) || line !== facets.command))
    .toSorted(([a], [b]) => a.length - b.length);
  const [, command] =
    lines.find(([name, line]) => (program === "" ? PARENTS.test(name) : lower(line).includes(program))) ?? [];
  if (command === undefined && parentProcess === undefined) return undefined;
  return commandOf({ command, process: parentProcess }, 130);
}

/** The action without the event number that some sources add. */
export function eventName(action: string): string {
  return shorten(action.replace(/ \((?:Sysmon|event) \d+\)$|\.$/, ""), 60);
}

/** A clause that leaves out the host and address where they are those of `usual`. */
export function describe(record: SourceRecord, usual?: Facets): string {
  const { host, address, destination, outcome, action } = record.facets;
  const showsAddress = !isOutgoing(record) && (address !== usual?.address || isSignIn(record));
  const isImplied =
    PLAIN_SUCCESS.test(outcome ?? "") || (/^fail\w*$/i.test(outcome ?? "") && /fail/i.test(action ?? ""));
  const [clause, object] = deed(record, usual);
  return [
    clause,
    address !== undefined && showsAddress ? ` from ${shorten(address, 80)}` : "",
    destination === undefined || object?.includes(destination)
      ? ""
      : ` to ${shorten(destination, 80)}${portOf(record)}`,
    host !== undefined && shortHost(host) !== shortHost(usual?.host)
      ? ` on ${shorten(isAddress(host) ? host : (host.split(".")[0] ?? host), 80)}`
      : "",
    outcome === undefined || isImplied ? "" : ` (${shorten(outcome, 60)})`,
    object === undefined ? "" : `: ${object}`,
  ].join("");
}

/** A whole sentence in the form that the Timeline takes for an event. */
export function eventSentence(record: SourceRecord, anchor: SourceRecord | null, tail = ""): string {
  const when = record.at === null ? "" : `at ${clock(record.at, anchor?.at ?? null)}, `;
  return `${when}${describe(record, anchor?.facets)}${tail}.`;
}

/** The clause, and what to put after its circumstances. */
function deed(record: SourceRecord, usual: Facets | undefined): [clause: string, object?: string] {
  const { facets } = record;
  const actor = actorOf(record);
  const target =
    facets.target === undefined || BARE_ID.test(facets.target) ? undefined : shorten(facets.target, 150);
  if (isRun(record))
    return [`${actor} ran ${commandOf(facets, 200)}${target === undefined ? "" : ` as ${target}`}`];
  if (facets.action === undefined) {
    const message = loggedMessage(record);
    const entry = `${shorten(baseName(record.source), 60)} has an entry${facets.user === undefined ? "" : ` for ${actor}`}`;
    return message === undefined ? [entry, target] : [`${actor} logged ${quoted(message, 160)}`];
  }

  const action = shorten(facets.action.replace(/ \(Sysmon \d+\)$|\.$/, ""), 80);
  if (isSignIn(record)) return [`${action} for ${facets.process && target ? target : actor}`];
  if ((facets.process ?? facets.processGuid ?? record.meaning) === undefined && CALL_NAME.test(action)) {
    return [`${actor} called ${action}${target === undefined ? "" : ` on ${target}`}`];
  }
  const object = target ?? (facets.command === undefined ? undefined : quoted(facets.command, 140));
  return [`${action}${agentOf(facets, usual === undefined)}`, object];
}

function agentOf({ user, process }: Facets, inFull: boolean): string {
  if (process === undefined) return user === undefined ? "" : ` by ${accountLabel(user)}`;
  const program = shorten(inFull || isWritable(process) ? process : baseName(process), 130);
  return ` by ${program}${user === undefined || isSystemAccount(user) ? "" : ` (${accountLabel(user)})`}`;
}

function portOf({ fields }: SourceRecord): string {
  const port = Object.entries(fields).find(([name]) => FAR_PORT.test(name));
  return port ? ` port ${shorten(port[1], 10)}` : "";
}

/** What a line of text says, without its syslog header. */
export function loggedMessage({ fields }: SourceRecord): string | undefined {
  return (fields.message ?? fields.line)?.replace(SYSLOG_HEADER, "");
}

function lower(text: string): string {
  return text.toLowerCase();
}
