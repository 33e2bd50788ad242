// What a record's own fields add to its facets: a call's arguments, a logon's type, a program's maker.
import type { SourceRecord } from "../../domain/tools.js";
import { shorten } from "../wording.js";
import { loggedMessage } from "./describe.js";
import type { Hit } from "./queries.js";

/** Most telling first. */
const TELLING = [
  /^(?:request_?parameters|parameters|params|arguments|requestObject\.(?:spec|subjects|roleRef))\./i,
  /modifiedProperties\..*newValue$|exec\.(?:command|arguments)$|^(?:imagePath|serviceFileName)$/i,
  /(?:invokedBy|sourceIdentity)$|^(?:workstationName|clientName|logonType|grantedAccess|signed)$/i,
  /^(?:subject|path|answers)$|country(?:OrRegion)?$/i,
];
const DULL =
  /token|marker|max(?:Results|Items)|dryRun|xmlns|termination|\.host$|duration|version$|count$|filter|hash/i;
/** How the record was made and carried, as against what it says. */
const PLUMBING =
  /^(?:provider|execution|channel|line|message|msg|history_|userIdentity|tls|severity|event|_)/i;
const LABELS =
  /^(?:program$|host$|agent\.|source_?name|category|account_?type|management)|parent|domain|id$/i;
const EMPTY = /^(?:false|0|-|unknown|HIDDEN_DUE_TO_SECURITY_REASONS)$/;
const OPAQUE = /^\W?[\da-f-]{24,}\W?$|^%%\d+$/i;
const TIME = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d|^1\d{9}(?:\d{3}|\.\d+)?$/;
const WORKING_FOLDER = /\b(?:PWD|cwd)="?([^\s"]{1,300})/;
const XML_COMMAND = /<(Command|Arguments)>([^<]{1,500})</g;

/** "name value" for each telling field whose value `said` does not hold already. A table's row gives them all. */
export function recordDetails({ record, isRow }: Hit, said: string, max: number, withRest = false): string[] {
  const { fields, at } = record;
  const entries = Object.entries(fields).filter(([name, value]) => {
    const isOwnTime =
      TIME.test(value) && (!isRow || !value.includes(":") || at?.includes(value.slice(11, 16)));
    return !DULL.test(name) && !OPAQUE.test(value) && !isOwnTime && (!EMPTY.test(value) || name === "Signed");
  });
  const embedded = Object.values(fields).flatMap((value) =>
    [...value.matchAll(XML_COMMAND)].map(([, name = "", text = ""]) => [name, text] as const),
  );
  const telling = TELLING.flatMap((pattern) => entries.filter(([name]) => pattern.test(name)));
  const rest = entries.filter(([name, value]) => {
    const isPlumbing = PLUMBING.test(name) || LABELS.test(name);
    return isRow || (withRest && !isPlumbing && /[a-z]{2}/i.test(value) && value.length <= 100);
  });
  const details = new Map<string, string>();
  for (const [name, value] of [...workingFolder(record), ...embedded, ...telling, ...rest]) {
    const isSaid = value.length > 2 && said.toLowerCase().includes(value.toLowerCase());
    const shown = shorten(value, isRow ? 240 : 120);
    // Two switches can both be on, but a longer value that comes twice is the same fact.
    const key = value.length > 5 ? value : name;
    if (!isSaid && shown !== "…" && !details.has(key)) details.set(key, `${labelOf(name)} ${shown}`);
  }
  return [...details.values()].slice(0, isRow ? 12 : max);
}

export function withDetails(sentence: string, details: string[]): string {
  return details.length > 0 ? `${sentence} With ${details.join(", ").replace(/\.$/, "")}.` : sentence;
}

/** It matters when a command names a file by a relative path. */
function workingFolder(record: SourceRecord): [string, string][] {
  const { fields, facets } = record;
  if (!/(?:^|\s)\.{1,2}[\\/]/.test(facets.command ?? "")) return [];
  const named = Object.entries(fields).find(([name]) =>
    /(?:cwd|pwd|(?:current|working).?directory)$/i.test(name),
  );
  const folder = named?.[1] ?? WORKING_FOLDER.exec(loggedMessage(record) ?? "")?.[1];
  return folder === undefined ? [] : [["folder", folder]];
}

/** All that is worth saying of the alerted record. */
export function fullDetailsOf(hit: Hit, said: string): string[] {
  const { record } = hit;
  const { agent, credential, session, pid } = record.facets;
  const hash = hashOf(record);
  return [
    ...recordDetails(
      hit,
      [said, record.facets.outcome, agent, credential, record.facets.user, record.facets.host].join(" "),
      6,
      true,
    ),
    ...(credential === undefined ? [] : [`key ${shorten(credential, 80)}`]),
    ...(agent === undefined || said.includes(agent) ? [] : [`client ${shorten(agent, 70)}`]),
    ...(session === undefined || pid === undefined ? [] : [`session ${shorten(session, 40)}`]),
    ...(hash === undefined ? [] : [`SHA-256 ${hash}`]),
  ];
}

/** The last words of a dotted name, without list positions and wrappers. */
function labelOf(name: string): string {
  const words = name
    .split(".")
    .filter(
      (word) => !/^(?:geographicalContext|properties|\d+|items?|value|(?:request_?)?parameters)$/i.test(word),
    );
  return shorten(words.slice(-2).join("."), 60);
}

function hashOf({ fields }: SourceRecord): string | undefined {
  const hashes = Object.entries(fields).filter(
    ([name]) => /hash|sha256/i.test(name) && !/parent/i.test(name),
  );
  return hashes.map(([, value]) => /\b[0-9a-f]{64}\b/i.exec(value)?.[0]).find((hash) => hash !== undefined);
}
