// The values of a record that other records may share.
import { shapedEntities } from "../../alerts/entities/shapes.js";
import { loginOf } from "../../domain/subject.js";
import type { Topic } from "../topics.js";
import { baseName, loggedMessage } from "./describe.js";
import { OTHER_PARTY, personOf } from "./links.js";
import { isLocal, isRemote, isRun, isSignIn, isWritable } from "./nature.js";
import type { Hit } from "./queries.js";

export interface Value {
  topic: Topic;
  value: string;
  /** The share of its record's weight that following it is worth. */
  share: number;
  /** Only the toolset that gave it can know it. */
  isOwn?: boolean;
}

/** Fields that say what was asked for or made, or name a person, a device or a piece of work. */
const NAMING = /^(?:request|response)(?!.?id)|^(?:path|answers|x.?forwarded.?for)$/i;
const NAMED_THING = "user|login|account|employee|staff|owner|device|host|asset|workstation|computer|laptop";
const NAME_FIELD = new RegExp(
  `(?:${NAMED_THING}|serial|source_?identity|session_?name)[ _.]?(?:id|name|tag|number)?$`,
  "i",
);
const TICKET = /(?<![\w-])(?:[A-Z]{2,6}-\d{3,7}|(?:CHG|INC|REQ|RITM)\d{4,})\b/g;
const DOTTED_LOGIN = /(?<![\w./@-])[a-z]{2,20}\.[a-z]{4,20}(?![\w.(-])/g;
const HYPHENATED = /(?<![\w./@-])[a-z]{2,20}(?:-[a-z\d]{2,20}){1,5}(?![\w@-])/g;
const NAMED_USER =
  /\b(?:user(?:name)?|CN|account|login)[=: ]+['"<]?([a-z][\w.@-]{2,60}\w)|(?<!\S)([a-z][\w.@-]{2,60})\/\d+\.\d+\./gi;
/** A machine's name or hardware address, in a line of text. */
const MACHINE = /(?<![\w.:-])(?:[a-z]{2,}(?:-[a-z]+)*-[a-z]*\d\w*|(?:[\da-f]{2}:){5}[\da-f]{2})(?![\w:-])/gi;
/** In a list of people or things, the columns that many entries share. */
const CATEGORY =
  /status|state|department|team|group|title|role|type|location|office|country|city|date|_(?:at|on)$/i;
const SHARED_SESSIONS = /^(?:0x3e[457]|99[679]|4294967295|unset)$/i;
const SHAPES: Partial<Record<string, Topic>> = {
  ip: "Same address",
  resource: "Same target",
  domain: "Same target",
  email: "Same user",
  credential: "Same key",
};

export function valuesOf({ record, isRow }: Hit): Value[] {
  const { fields, facets } = record;
  const { address, destination, credential, session, target, command, process, user, host } = facets;
  const values: Value[] = [];
  const add = (topic: Topic, value: string | undefined, share: number, isOwn?: boolean): void => {
    const isUsable = value !== undefined && value.length >= 3 && value.length <= 200 && !value.includes("…");
    if (isUsable && (topic !== "Same address" || isRemote(value) || /[g-z]/i.test(value)))
      values.push({
        topic,
        value: topic === "Same user" || /^[\w.+-]+@[\w.-]+$/.test(value) ? loginOf(value) : value,
        share,
        isOwn,
      });
  };
  const isTraffic = destination !== undefined && !isSignIn(record);

  add("Same address", address, isTraffic && process !== undefined ? 0.6 : 0.95);
  // An inside destination is most often a resolver, a proxy or a relay.
  add("Same address", destination, isLocal(destination ?? "") ? (isLocal(address ?? "") ? 0.45 : 0.7) : 0.9);
  add("Same user", personOf(record), 0.92);
  // A temporary key lives in one log. A lasting one may be named anywhere.
  add("Same key", credential, 0.8, user?.includes(":assumed-role/"));
  if (!SHARED_SESSIONS.test(session ?? "") && !isTraffic && !user?.startsWith("arn:"))
    add("Same session", session, 0.85, host !== undefined || (session ?? "").length < 12);
  // The target of a sign-in or a command is an application or an account, which everyone shares.
  if (!isSignIn(record) && !isRun(record) && !/,|^\d+:\d+$/.test(target ?? ""))
    add("Same target", target && siteOrName(target), process === undefined ? 0.8 : 0.65);
  if (isWritable(process ?? "")) add("Same target", baseName(process ?? ""), 0.75);

  const message = facets.action === undefined ? (loggedMessage(record) ?? "") : "";
  const entries = Object.entries(fields).filter(([name]) =>
    isRow ? !OTHER_PARTY.test(name) : NAMING.test(name),
  );
  const text = [message, command, ...entries.map(([, value]) => value)].join("\n").slice(0, 4000);
  for (const { kind, value } of shapedEntities(text)) {
    const topic = SHAPES[kind];
    if (topic && ![address, destination].includes(value)) add(topic, value, message === "" ? 0.75 : 0.9);
  }
  for (const [id] of text.matchAll(TICKET)) if (id !== host) add("Same target", id, 0.72);
  // Prose names a repository, a bucket or a job in words joined by hyphens.
  const prose = isRow ? entries.flatMap(([, value]) => (value.includes(" ") ? value : [])).join("\n") : "";
  for (const [name] of [...prose.matchAll(HYPHENATED)].slice(0, 2)) add("Same target", name, 0.8);
  for (const [name] of message.matchAll(DOTTED_LOGIN)) add("Same user", name, 0.9);
  for (const [name] of message.matchAll(MACHINE)) if (name !== host) add("Linked", name, 0.9);
  for (const [, name, client] of message.matchAll(NAMED_USER)) add("Same user", name ?? client, 0.9);
  // A row with no time is an entry in a list of people or things, and gives their other names.
  const isEntry = isRow && record.at === null;
  for (const [name, value] of entries) {
    const isName =
      NAME_FIELD.test(name) ||
      (isEntry &&
        (/^(?:full|display)?.?name$/i.test(name) || (/^[a-z]\S{4,}$/i.test(value) && !CATEGORY.test(name))));
    if (isName && value !== user && value !== host) add("Linked", value, isEntry ? 0.93 : 0.82);
  }
  return values;
}

/** A look-up's own labels may be made up afresh each time, and a request's path is not in other logs. */
function siteOrName(target: string): string {
  const site = /^(?:[a-z]+:\/\/)?((?:[\w-]+\.)+[a-z]{2,})(?::\d+)?(?:\/|$)/i.exec(target)?.[1];
  if (site === undefined) return target.startsWith("arn:") ? (target.split(":").at(-1) ?? target) : target;
  const labels = site.split(".");
  return labels.length > 4 ? labels.slice(-2).join(".") : site;
}
