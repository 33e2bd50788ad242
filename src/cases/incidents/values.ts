// The values of an alert and its record that could tie it to another.
import ipaddr from "ipaddr.js";
import { getDomain } from "tldts";
import { labelWords } from "../../alerts/entities/label-kinds.js";
import type { Alert } from "../../domain/alert.js";
import type { Entity } from "../../domain/entity.js";
import { domainsIn, hashesIn } from "../../domain/indicators/find.js";
import { refang } from "../../domain/indicators/refang.js";
import { keyOf, type Value } from "../../domain/links.js";
import { withoutDecoded } from "../../domain/redactor.js";
import { accountOf, isPersonal, withoutRouting } from "../../domain/subject.js";
import { grouped } from "../../domain/text.js";
import { DAY_MS, exactInstant, MINUTE_MS } from "../../domain/time/stamp.js";
import type { SourceRecord } from "../../domain/tools.js";
import * as common from "./common.js";
import { namedIn, officeAddressesIn, signInDomains } from "./prose.js";

/** An alert that names more of one kind is a list, and is not about any one of them. */
const MOST_OF_A_KIND = 3;
const CLOCK_SLACK_MS = 5 * MINUTE_MS;

/** An outsider writes the first two. The others name whom to tell. */
const BESIDE_THE_POINT =
  /(?:(?:user.?agent|referr?er)\W{1,4}|\b(?:contact|analyst|notify)\*?:|\bcc:? (?=\S{1,64}@))[^\n"]*/gi;

function account(written: string): Value[] {
  const isUsers = !written.startsWith("arn:") || /:(?:user|assumed-role)\//.test(written);
  const login = accountOf(written.replace(/^(\p{Lu}\p{Ll}+) (?=\p{Lu}\p{Ll}+$)/u, "$1."));
  const [name = "", realm] = login.split("@");
  if (/\$$|^i-[\da-f]{8,}$/.test(name)) return host(name);
  const isPerson =
    isUsers &&
    isPersonal(name) &&
    ![common.SERVICE_ACCOUNT, common.NO_PERSON, common.NO_NAME].some((kind) => kind.test(name));
  // Whatever a job calls its session, the role says that it is a job.
  const role = /:assumed-role\/([^/]+)/.exec(written)?.[1] ?? "";
  const isJob = common.SERVICE_ACCOUNT.test(role) || written.startsWith("system:");
  return isPerson && !isJob ? [{ kind: "account", name, ...(realm && { realm }) }] : [];
}

function host(written: string): Value[] {
  if (ipaddr.isValid(written)) return address(written);
  const bare = written.toLowerCase().replace(/^.*\\|(?:[.$]|:\d+)$/g, "");
  const [name = "", ...labels] = bare.split(".");
  if (/^ip(?:-\d+){4}$/.test(name)) return address(name.slice(3).replaceAll("-", "."));
  if (!/^(?=.*[a-z])\w[\w-]{2,62}$/.test(name) || common.SHARED_HOST.test(name) || common.NO_NAME.test(name))
    return [];
  return [{ kind: "host", name, ...(labels.length > 0 && { realm: labels.join(".") }) }];
}

function address(written: string): Value[] {
  if (!/[.:]/.test(written) || !ipaddr.isValid(written)) return [];
  const parsed = ipaddr.process(written);
  const name = parsed.toString();
  if (common.INSIDE.includes(parsed.range()))
    return common.RESERVED_PLACE.test(name) ? [] : [{ kind: "host", name }];
  return common.OUTSIDE.includes(parsed.range()) && !common.SHARED_ADDRESS.test(name)
    ? [{ kind: "address", name }]
    : [];
}

function domain(written: string): Value[] {
  const name = written.toLowerCase().replace(/^www\.|\.$/g, "");
  const registered = getDomain(name);
  const isTelling =
    registered !== null && !common.WELL_KNOWN.has(registered) && !common.INSIDE_DOMAIN.test(name);
  return isTelling ? [{ kind: "domain", name }] : [];
}

function credential(written: string): Value[] {
  return /^\S{12,200}$/.test(written) ? [{ kind: "credential", name: written }] : [];
}

/** `files` are the programs and files that the hashes may be of. */
function hashes(written: readonly string[], files: readonly string[]): Value[] {
  if (files.length > 0 && files.every((file) => common.ORDINARY_PROGRAM.test(file))) return [];
  const names = written.map((hash) => hash.toLowerCase()).filter((name) => !common.EMPTY_FILE.test(name));
  return names.map((name) => ({ kind: "hash", name }));
}

function fromEntity({ kind, value, label = "" }: Entity): Value[] {
  const words = labelWords(label).replace(/vpn|dns (?:query|request|lookup)/, "");
  if (common.SHARED_HOST.test(words) || /(?:user|account|logon) domain|splunk server|version$/.test(words))
    return [];
  if (kind === "user" || kind === "email" || kind === "arn") return account(value);
  if (kind === "host" || (kind === "resource" && value.startsWith("i-"))) return host(value);
  if (kind === "ip") return address(value);
  if (kind === "credential") return credential(value);
  return kind === "domain" ? domain(value) : [];
}

function ownWords({ text }: Alert): string {
  return refang(withoutRouting(withoutDecoded(text)).replace(BESIDE_THE_POINT, ""));
}

/** The keys of the addresses that the alert itself calls the office's. */
export function officeKeys(alert: Alert): string[] {
  return officeAddressesIn(ownWords(alert)).flatMap(address).map(keyOf);
}

export function alertValues(alert: Alert): Value[] {
  const { text, entities: all } = alert;
  const words = ownWords(alert);
  // JSON doubles a backslash.
  const own = `${words}\n${words.replaceAll("\\\\", "\\")}`.toLowerCase();
  const entities = [...all.filter(({ value }) => own.includes(value.toLowerCase())), ...namedIn(words, all)];
  const ofKind = (...kinds: Entity["kind"][]): Entity[] =>
    entities.filter(({ kind, label = "" }) => kinds.includes(kind) && !/parent/i.test(label));
  const written = (some: Entity[]): string[] => some.map(({ value }) => value);

  // A link is the sender's own unless it has a label, is defanged, or is part of a command.
  const commands = written(ofKind("command")).join("\n");
  const isSenders = ({ value, label }: Entity): boolean =>
    label === undefined && text.includes(value) && !commands.includes(value);
  const notDomains = written([...ofKind("url").filter(isSenders), ...ofKind("host")]).flatMap(domainsIn);
  // Nor is the end of a mailbox or of a path a place that was visited.
  const places = own.replace(/(?:@|(?<!\/)\/(?!\/))[\w.-]+/g, " ");
  const ours = signInDomains(alert.title, entities);
  const isPlace = (name: string): boolean =>
    !ours.includes(getDomain(name)) && !notDomains.includes(name) && places.includes(name.toLowerCase());
  const office = officeKeys(alert);
  return distinct([
    ...entities.filter(({ kind, value }) => kind !== "domain" || isPlace(value)).flatMap(fromEntity),
    ...hashes(written(ofKind("hash")), written(ofKind("process", "path"))),
  ]).filter((value) => !office.includes(keyOf(value)));
}

/** The record must hold only its trusted fields. */
export function recordValues({ facets, fields }: SourceRecord): Value[] {
  const { user = "", destination = "", target = "", process } = facets;
  // A firewall gives its own name to the traffic of others, and an inside destination is most often a relay.
  const isRelay = destination !== "" && process === undefined;
  const sums = Object.entries(fields)
    .filter(([name]) => /hash|sha\d|md5/i.test(name) && !/parent|imphash/i.test(name))
    .flatMap(([, value]) => hashesIn(value.replace(/imphash=\w+/i, "")));
  return distinct([
    ...account(user),
    ...host(isRelay ? "" : (facets.host ?? "")),
    ...address(facets.address ?? ""),
    ...address(destination).filter(({ kind }) => kind === "address"),
    ...credential(facets.credential ?? ""),
    ...domainsIn(`${destination} ${isRelay || target.includes("://") ? target : ""}`).flatMap(domain),
    ...hashes(sums, [process ?? [], /[\\/]/.test(target) ? target : []].flat()),
  ]);
}

function distinct(values: readonly Value[]): Value[] {
  const byKind = grouped(withValues([], values), ({ kind }) => kind);
  return [...byKind.values()].flatMap((same) => (same.length > MOST_OF_A_KIND ? [] : same));
}

export function withValues(known: readonly Value[], added: readonly Value[]): Value[] {
  const byKey = grouped([...known, ...added], keyOf);
  return [...byKey.values()].flatMap((same) => same.find(({ realm }) => realm) ?? same.slice(0, 1));
}

/** The alert's own time, if that has one meaning and is not in the future. Otherwise when it was sent. */
export function activityTime({ times: [stated], timeGap }: Alert, sentAt: number): number {
  const at = timeGap === null && stated && stated.span < DAY_MS ? exactInstant(stated) : undefined;
  return at !== undefined && at <= sentAt + CLOCK_SLACK_MS ? at : sentAt;
}
