// One record in plain words, from its facets.
import type { Facets, SourceRecord } from "../../../domain/tools.js";
import { clock, quoted, shorten } from "../wording.js";

const RUNS = /process creat|process start|^exec|^start$|spawn|fork|launch|sudo|command/i;
const FAILS =
  /fail|denied|invalid|error|unauthori[sz]ed|refus|forbid|block|reject|exception|^[45]\d\d$|^no$/i;
const PLAIN_SUCCESS = /^(?:success|succeeded|successful|ok|yes|true|allow(?:ed)?|20\d)$/i;

export function baseName(path: string): string {
  return path.split(/[\\/]/).at(-1) || path;
}

/** A role session is known by its role and session names; the rest of its ARN is the same for all. */
export function shortName(name: string): string {
  return shorten(name.replace(/^arn:[\w-]*:(?:sts|iam)::\d*:(?:assumed-role|user)\//, ""), 130);
}

export function actorOf({ facets }: SourceRecord): string {
  if (facets.user !== undefined) return shortName(facets.user);
  return shorten(facets.process === undefined ? (facets.address ?? "someone") : baseName(facets.process), 80);
}

export function isRun({ action, command, process }: Facets): boolean {
  if (action === undefined) return command !== undefined;
  return (command ?? process) !== undefined && RUNS.test(action) && !/powershell/i.test(action);
}

export function hasFailed({ action = "", outcome }: Facets): boolean {
  return /fail|denied|invalid/i.test(action) || (outcome !== undefined && FAILS.test(outcome));
}

/** The command line, and the program's path where the command line does not give it. */
export function commandOf({ command, process }: Facets, max: number): string {
  if (command === undefined) return shorten(process ?? "", max);
  const named = process === undefined || command.toLowerCase().includes(process.toLowerCase());
  const isItsOwn = process !== undefined && /[\\/]/.test(process);
  return named || !isItsOwn ? quoted(command, max) : `${quoted(command, max)} (${shorten(process, 120)})`;
}

/** The action without the event number that some sources add. */
export function actionName(action: string): string {
  return shorten(action.replace(/ \((?:Sysmon|event) \d+\)$/, ""), 60);
}

/** A clause that leaves out the host, address and user where they are those of `usual`. */
export function describe(record: SourceRecord, usual: Facets = {}): string {
  const { host, address, destination, outcome } = record.facets;
  const parts = [
    deed(record, usual),
    address !== undefined && address !== usual.address ? ` from ${shorten(address, 80)}` : "",
    destination === undefined ? "" : ` to ${shorten(destination, 80)}${portOf(record)}`,
    host !== undefined && host !== usual.host ? ` on ${shorten(host, 80)}` : "",
    outcome === undefined || PLAIN_SUCCESS.test(outcome) ? "" : ` (${shorten(outcome, 60)})`,
  ];
  return parts.join("");
}

/** A whole sentence in the form that the Timeline takes for an event. */
export function eventSentence(record: SourceRecord, anchor: SourceRecord | null, tail = ""): string {
  const when = record.at === null ? "" : `at ${clock(record.at, anchor?.at ?? null)}, `;
  return `${when}${describe(record, anchor?.facets)}${tail}.`;
}

function deed(record: SourceRecord, usual: Facets): string {
  const { facets } = record;
  const actor = actorOf(record);
  const target = facets.target === undefined ? undefined : shorten(facets.target, 150);
  if (isRun(facets))
    return `${actor} ran ${commandOf(facets, 200)}${target === undefined ? "" : ` as ${target}`}`;
  if (facets.action === undefined) return `${actor} logged ${quoted(messageOf(record), 160)}`;

  const action = shorten(facets.action, 80);
  if (facets.process === undefined && /^\S*(?:[a-z][A-Z]|[a-z][.-][A-Z]|\w\.\w)\S*$/.test(action)) {
    const verb = /log(?:ged)?[io]n/i.test(action) ? "had" : "called";
    return `${actor} ${verb} ${action}${target === undefined ? "" : ` on ${target}`}`;
  }
  const object = target ?? (facets.command === undefined ? undefined : quoted(facets.command, 140));
  return `${action}${object === undefined ? "" : `: ${object}`}${agentOf(facets, usual)}`;
}

function agentOf({ user, process }: Facets, usual: Facets): string {
  const program =
    process === undefined ? undefined : shorten(process === usual.process ? baseName(process) : process, 130);
  if (program === undefined) return user === undefined ? "" : `, by ${shortName(user)}`;
  return `, by ${program}${user === undefined ? "" : ` for ${shortName(user)}`}`;
}

function portOf({ fields }: SourceRecord): string {
  const port = Object.entries(fields).find(([name]) => /(?:dest(?:ination)?|dst).?port$|resp_p$/i.test(name));
  return port ? ` port ${shorten(port[1], 10)}` : "";
}

function messageOf({ fields }: SourceRecord): string {
  return (
    fields.message ?? fields.msg ?? Object.values(fields).toSorted((a, b) => b.length - a.length)[0] ?? ""
  );
}
