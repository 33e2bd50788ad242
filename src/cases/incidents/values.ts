// The values of an alert and its record that could tie it to another. What everybody shares is left out by name.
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

/** An alert that names more of one kind is a list, and is not about any one of them. */
const MOST_OF_A_KIND = 3;
const CLOCK_SLACK_MS = 5 * MINUTE_MS;

/** Matches a name that has one of these as a part, as `svc` is of `svc-backup2`. */
const withPart = (parts: string): RegExp =>
  new RegExp(`(?:^|[^a-z])(?:${parts.replaceAll(" ", "|")})(?:[^a-z]|$)`, "i");

const SERVICE_ACCOUNT = withPart(
  "svc service sa ci cicd deploy deployer deployment build builder bot robot runner pipeline automation " +
    "jenkins github gitlab circleci terraform ansible puppet backup scanner monitoring cron noreply no-reply " +
    "ec2-user ubuntu centos postgres mysql oracle nginx apache git sshd guest anonymous unset dwm umfd " +
    "localsystem localservice networkservice info support security alerts soc",
);
const SHARED_HOST = withPart(
  "localhost unknown gateway gw router proxy dns resolver nat relay vpn fw firewall bastion jump jumpbox",
);
const SHARED_ADDRESS =
  /^(?:8\.8\.[48]\.[48]|1\.[01]\.[01]\.1|9\.9\.9\.9|208\.67\.22[02]\.22[02]|2001:4860:4860:|2606:4700:4700:)/;
/** Where networks put their gateways and resolvers. */
const RESERVED_PLACE = /[.:](?:[0-3]|53|25[345])$/;
const INSIDE = ["private", "uniqueLocal", "carrierGradeNat"];
/** `reserved` has the networks that documents and drills use. */
const OUTSIDE = ["unicast", "reserved"];
const WELL_KNOWN = new Set(
  (
    "google.com googleapis.com gstatic.com gmail.com youtube.com microsoft.com microsoftonline.com " +
    "windows.com windows.net windowsupdate.com office.com office365.com outlook.com live.com azure.com " +
    "sharepoint.com amazon.com amazonaws.com apple.com icloud.com github.com githubusercontent.com " +
    "gitlab.com slack.com okta.com zoom.us dropbox.com atlassian.net salesforce.com cloudflare.com " +
    "docker.io docker.com npmjs.org pypi.org ubuntu.com debian.org virustotal.com mitre.org"
  ).split(" "),
);
const ORDINARY_PROGRAM = new RegExp(
  String.raw`^(?:/usr)?/s?bin/[^/]+$|^c:\\(?:windows\\(?:system32|syswow64)|program files)|` +
    String.raw`(?:^|[\\/])(?:powershell|pwsh|cmd|rundll32|regsvr32|certutil|mshta|[cw]script|wmic|svchost|` +
    String.raw`explorer|chrome|msedge|firefox|winword|excel|outlook|(?:ba|z)?sh|curl|wget|python3?)(?:\.exe)?$`,
  "i",
);
/** MD5, SHA-1 and SHA-256 of nothing. */
const EMPTY_FILE = /^(?:d41d8cd98f00b204|da39a3ee5e6b4b0d|e3b0c44298fc1c14)/;
const OUTSIDER_TEXT = /(?:user.?agent|referr?er)\W{1,4}[^\n"]*/gi;

function account(written: string): Value[] {
  const isUsers = !written.startsWith("arn:") || /:(?:user|assumed-role)\//.test(written);
  const [name = "", realm] = accountOf(written).split("@");
  const isPerson = isUsers && isPersonal(written) && !SERVICE_ACCOUNT.test(name);
  // Whatever a job calls its session, the role says that it is a job.
  const role = /:assumed-role\/([^/]+)/.exec(written)?.[1] ?? "";
  return isPerson && !SERVICE_ACCOUNT.test(role) ? [{ kind: "account", name, ...(realm && { realm }) }] : [];
}

function host(written: string): Value[] {
  if (ipaddr.isValid(written)) return address(written);
  const [name = "", ...labels] = written.toLowerCase().replace(/\.$/, "").split(".");
  if (!/^[a-z][\w-]{2,62}$/.test(name) || SHARED_HOST.test(name)) return [];
  return [{ kind: "host", name, ...(labels.length > 0 && { realm: labels.join(".") }) }];
}

function address(written: string): Value[] {
  if (!/[.:]/.test(written) || !ipaddr.isValid(written)) return [];
  const parsed = ipaddr.process(written);
  const name = parsed.toString();
  if (INSIDE.includes(parsed.range())) return RESERVED_PLACE.test(name) ? [] : [{ kind: "host", name }];
  return OUTSIDE.includes(parsed.range()) && !SHARED_ADDRESS.test(name) ? [{ kind: "address", name }] : [];
}

function domain(written: string): Value[] {
  const name = written.toLowerCase().replace(/^www\.|\.$/g, "");
  const registered = getDomain(name);
  return registered === null || WELL_KNOWN.has(registered) ? [] : [{ kind: "domain", name }];
}

function credential(written: string): Value[] {
  return /^\S{12,200}$/.test(written) ? [{ kind: "credential", name: written }] : [];
}

/** `files` are the programs and files that the hashes may be of. */
function hashes(written: readonly string[], files: readonly string[]): Value[] {
  if (files.length > 0 && files.every((file) => ORDINARY_PROGRAM.test(file))) return [];
  const names = written.map((hash) => hash.toLowerCase()).filter((name) => !EMPTY_FILE.test(name));
  return names.map((name) => ({ kind: "hash", name }));
}

function fromEntity({ kind, value, label = "" }: Entity): Value[] {
  if (SHARED_HOST.test(labelWords(label).replace(/vpn/, ""))) return [];
  if (kind === "user" || kind === "email" || kind === "arn") return account(value);
  if (kind === "host" || (kind === "resource" && value.startsWith("i-"))) return host(value);
  if (kind === "ip") return address(value);
  if (kind === "credential") return credential(value);
  return kind === "domain" ? domain(value) : [];
}

export function alertValues({ text, entities: all }: Alert): Value[] {
  const own = refang(withoutRouting(withoutDecoded(text)).replace(OUTSIDER_TEXT, "")).toLowerCase();
  const entities = all.filter(({ value }) => own.includes(value.toLowerCase()));
  const ofKind = (...kinds: Entity["kind"][]): Entity[] =>
    entities.filter(({ kind, label = "" }) => kinds.includes(kind) && !/parent/i.test(label));
  const written = (some: Entity[]): string[] => some.map(({ value }) => value);

  // A link is the sender's own unless it has a label, is defanged, or is part of a command.
  const commands = written(ofKind("command")).join("\n");
  const isSenders = ({ value, label }: Entity): boolean =>
    label === undefined && text.includes(value) && !commands.includes(value);
  const notDomains = written([...ofKind("url").filter(isSenders), ...ofKind("host")]).flatMap(domainsIn);
  return distinct([
    ...entities
      .filter(({ kind, value }) => kind !== "domain" || !notDomains.includes(value))
      .flatMap(fromEntity),
    ...hashes(written(ofKind("hash")), written(ofKind("process", "path"))),
  ]);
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

/** `web-1.prod` is `web-1` and `web-1.prod.example.com`, but not `web-1.test`. */
export function isSameValue(a: Value, b: Value): boolean {
  const holds = (outer?: string, inner?: string): boolean => !inner || `.${outer}.`.includes(`.${inner}.`);
  return a.kind === b.kind && a.name === b.name && (holds(a.realm, b.realm) || holds(b.realm, a.realm));
}

/** The alert's own time, if that has one meaning and is not in the future. Otherwise when it was sent. */
export function timeOf({ times: [stated], timeGap }: Alert, sentAt: number): number {
  const at = timeGap === null && stated && stated.span < DAY_MS ? exactInstant(stated) : undefined;
  return at !== undefined && at <= sentAt + CLOCK_SLACK_MS ? at : sentAt;
}
