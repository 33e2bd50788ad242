// What a record's own fields add to its facets: a call's arguments, a logon's type, a program's maker.
import type { SourceRecord } from "../../../domain/tools.js";
import { shorten } from "../wording.js";

/** Most telling first. */
const TELLING = [
  /^(?:request_?parameters|parameters|params|arguments|requestObject\.(?:spec|subjects|roleRef))\./i,
  /modifiedProperties\..*newValue$|exec\.(?:command|arguments)$|^details$/i,
  /(?:invokedBy|sessionIssuer\.userName|sourceIdentity|errorMessage)$/i,
  /^(?:logonType|workstationName|grantedAccess|authenticationPackageName|serviceType|startType)$/i,
  /^(?:company|description|signature|integrityLevel|originalFileName)$/i,
  /^(?:name|cwd|pwd|shell|home|group|method|euid)$/i,
];
const DULL = /token|marker|maxResults|maxItems|dryRun|xmlns|\.host$|duration|version$/i;

export function detailsOf({ fields, facets }: SourceRecord, said: string, max: number): string[] {
  const entries = Object.entries(fields).filter(([name]) => !DULL.test(name));
  const telling = TELLING.flatMap((pattern) => entries.filter(([name]) => pattern.test(name)));
  const details = new Map<string, string>();
  for (const [name, value] of telling) {
    const isSaid = value.length > 3 && said.includes(value);
    if (!isSaid && !details.has(value)) details.set(value, `${labelOf(name)} ${shorten(value, 120)}`);
  }
  const client =
    facets.agent === undefined || said.includes(facets.agent) ? [] : [`client ${shorten(facets.agent, 70)}`];
  return [...details.values(), ...client].slice(0, max);
}

/** The last words of a dotted name, without list positions and wrappers. */
function labelOf(name: string): string {
  const words = name
    .split(".")
    .filter((word) => !/^(?:\d+|items?|value|(?:request_?)?parameters)$/i.test(word));
  return shorten(words.slice(-2).join("."), 60);
}

/** The strongest hash of the program or file. */
export function hashOf({ fields }: SourceRecord): string | undefined {
  const hashes = Object.entries(fields).filter(
    ([name]) => /hash|sha256/i.test(name) && !/parent/i.test(name),
  );
  return hashes.map(([, value]) => /\b[0-9a-f]{64}\b/i.exec(value)?.[0]).find((hash) => hash !== undefined);
}
