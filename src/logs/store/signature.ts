// What makes records alike. Both keys are worked out for every record at load, so they must stay cheap.
import { remembering, rememberingText } from "../../domain/remembering.js";
import type { FacetName } from "../../domain/tools.js";
import { type Shape, View } from "../../formats/fields/shape.js";
import type { LogFormat, ParsedRecord } from "../../formats/types.js";
import { sortOf, sortsIn } from "./sort-of.js";

type Compared = Pick<ParsedRecord, "format" | "fields" | "facets" | "meaning" | "ids">;

/** Who did what, from where and with what result. */
const DOING: FacetName[] = [
  "host",
  "user",
  "action",
  "outcome",
  "address",
  "destination",
  "credential",
  "process",
  "command",
  "parentProcess",
];

/** In these the facets may miss what a record is about. */
const FREE_FORMATS = new Set<LogFormat>(["syslog", "json", "csv", "parquet", "text"]);

/**
 * - `id` and `time` never keep records apart, `maybe-id` and `time` only if the value looks like one.
 * - `run` tells one process, session or connection from the next: another record, of the same activity.
 * - `exact` names an actor, a result or a service's port, where a number is no serial number.
 * - `request` is part of what was asked for, where an id or a time says what was done, and to what.
 * - `object` names a file, where the target may be only its bucket or its site.
 */
type Role = "id" | "maybe-id" | "time" | "run" | "exact" | "prose" | "request" | "object" | "value";

/** Tested in order against the last part of a field's name, in lower case and without punctuation. */
const ROLES: [Role, RegExp][] = [
  ["id", /^(record(number|id)|eventrecordid|seq|sequence(number)?|sharedeventid|auditid)$/],
  ["id", /(request|correlation|trace|span|intrasystem|intersystem|thread|handle)id2?$|^(tid|activityid)$/],
  ["run", /(processid|processguid|logonid|logonguid|sessionid)$|^(pid|ppid|ses|session)$/],
  ["run", /^(srcport|sourceport|clientport|ipport|sport|spt|origp)$/],
  ["time", /(time|timestamp|timecreated|createdat|(^|creation|event|log)date|^ts|^at|^published|^epoch)$/],
  ["prose", /^(message|msg|line|raw|text|log)$/],
];
const REQUEST_NAME =
  /^(AuditData\.)?(requestParameters|Parameters|ModifiedProperties|requestObject|target)\./i;
const OBJECT_NAME = /^(requestParameters\.)?key$|(object|blob|file)[._]?(key|name|path)$/i;
const MAYBE_ID_NAME = /^(_?id|uuid|event[._]?id)$/i;
const EXACT_NAME = new RegExp(
  "user|account|actor|owner|principal|employee|member|mail|login|host|device|uid|gid|role|group|" +
    "port|dpt|status|code|type|level|severity|result|rule|event.?id",
  "i",
);

/** A UUID, or a memory address such as auditd gives for a system call's argument. */
const OPAQUE_ID = /^([0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|[57][0-9a-f]{11})$/i;
const TIME_VALUE = /^\[?(\d{9,19}(\.\d{1,9})?|[\w ,./+-]{0,24}\d:\d\d:\d\d[\w :.,+-]{0,24})\]?$/;
const ISO_TIME = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d[\d.,:+Z-]{0,16}$/;
const DATE_IN_PROSE = /\d{4}[-/]\d\d[-/]\d\d[T ]|\b[A-Z][a-z]{2} [ \d]?\d |\d\d\/[A-Z][a-z]{2}\/\d{4}:/;
const CLOCK = /\d\d:\d\d:\d\d(?:[.,]\d{1,9})?(?!\d|:\w)/;
const TIME_IN_PROSE = new RegExp(
  String.raw`(?:${DATE_IN_PROSE.source}|(?<![\w:]))${CLOCK.source}|audit\([\d.:]{1,40}\)`,
  "g",
);

const MAX_REMEMBERED_NAMES = 20_000;
const roles = new Map<string, Role>();
const columnsOf = remembering(({ names }: Shape) =>
  names.map((name) => ({ name, role: roleOf(name), lead: ["\u001f", name, "="].join("") })),
);
const remoteSortOf = rememberingText((value) => sortOf(value, false));

/**
 * Equal for repeats. Everything counts unless it is known to be a time or the id of a record, a request or a
 * thread, so an unknown field keeps records apart.
 */
export function signatureOf(record: Compared, shape = new View(record.fields).shape): string {
  let signature = `${record.facets.user}\u001f${record.facets.host}`;
  const values = Object.values(record.fields);
  let place = 0;
  for (const { name, role, lead } of columnsOf(shape)) {
    const value = values[place++] ?? "";
    if (isIncidental(record, name, role, value)) continue;
    signature += lead + (role === "prose" ? value.replace(TIME_IN_PROSE, "") : value);
  }
  return signature;
}

/** Equal where the same actor did the same thing to the same sort of thing, from one place and with one result. */
export function activityOf(record: Compared, shape = new View(record.fields).shape): string {
  const { facets, fields } = record;
  const { target = "" } = facets;
  let activity = `${record.meaning}\u001f${facets.process === undefined ? remoteSortOf(target) : sortOf(target, true)}`;
  // Some clients put the id of each run in their name.
  activity += `\u001f${remoteSortOf(facets.agent ?? "")}`;
  for (const facet of DOING) activity += `\u001f${facets[facet] ?? ""}`;

  const isKnown = facets.action !== undefined && !FREE_FORMATS.has(record.format);
  for (const { name, role, lead } of columnsOf(shape)) {
    if (isKnown && role !== "object") continue;
    const value = fields[name] ?? "";
    if (role === "run" || isIncidental(record, name, role, value)) continue;
    if (role === "prose") activity += lead + sortsIn(value.replace(TIME_IN_PROSE, ""));
    else activity += lead + (role === "exact" ? value : remoteSortOf(value));
  }
  return activity;
}

function isIncidental({ format, ids }: Compared, name: string, role: Role, value: string): boolean {
  if (role === "id") return true;
  // No mapping may hide a process, a session or a port.
  if (ids?.includes(name)) return role !== "run" && !/port$/i.test(name);
  if (role === "maybe-id") return OPAQUE_ID.test(value);
  if (format === "auditd" && /^a[0-3]$/.test(name) && OPAQUE_ID.test(value)) return true;
  if (role === "time") return TIME_VALUE.test(value);
  return role !== "request" && value.length > 18 && value[4] === "-" && ISO_TIME.test(value);
}

function roleOf(name: string): Role {
  let role = roles.get(name);
  if (role) return role;
  if (roles.size > MAX_REMEMBERED_NAMES) roles.clear();
  roles.set(name, (role = classify(name)));
  return role;
}

function classify(name: string): Role {
  if (OBJECT_NAME.test(name)) return "object";
  if (REQUEST_NAME.test(name)) return "request";
  if (MAYBE_ID_NAME.test(name)) return "maybe-id";
  const last = name.slice(name.lastIndexOf(".") + 1).toLowerCase();
  const bare = last.replace(/[^a-z0-9]/g, "");
  return ROLES.find(([, pattern]) => pattern.test(bare))?.[0] ?? (EXACT_NAME.test(name) ? "exact" : "value");
}
