// What kind of thing a record or a name is, in any source.
import type { SourceRecord } from "../../domain/tools.js";

const FAILS =
  /fail|denied|invalid|error|exceed|unauthori[sz]ed|refus|forbid|block|reject|exception|^[45]\d\d$/i;
const SYSTEM_ACCOUNT =
  /^(?:root|0|system|nt authority\\.*|(?:local|network) service|.*\$|(?:dwm|umfd)-\d+|anonymous logon|unset|-)$/i;
const WRITABLE = /\\(?:users|temp)\\|\/(?:tmp|home|dev\/shm)\//i;
const LOCAL = new RegExp(
  String.raw`^(?:10\.|127\.|192\.168\.|172\.(?:1[6-9]|2\d|3[01])\.|169\.254\.|22[4-9]\.|23\d\.|255\.|` +
    "0[.:]|::|f[c-f]|localhost)",
  "i",
);
const LOOPBACK = /^(?:127\.|0\.0\.0\.0|::1?$|0:0:|localhost)/i;

export function isRun({ meaning, facets }: SourceRecord): boolean {
  return (
    (meaning === "process start" || meaning === "command") && (facets.command ?? facets.process) !== undefined
  );
}

/** Whether or not it succeeded. */
export function isSignIn({ meaning }: SourceRecord): boolean {
  return meaning === "sign-in" || meaning === "failed sign-in";
}

export function hasFailed(record: SourceRecord): boolean {
  return isSignIn(record) ? record.meaning === "failed sign-in" : FAILS.test(record.facets.outcome ?? "");
}

/** A connection that a process made, whose address is therefore the machine's own. */
export function isOutgoing({ meaning, facets }: SourceRecord): boolean {
  const { destination, process, pid, processGuid } = facets;
  return (
    meaning === "connection" && destination !== undefined && (process ?? pid ?? processGuid) !== undefined
  );
}

/** Everything on a machine runs under these, so sharing one joins nothing. */
export function isSystemAccount(user: string): boolean {
  return SYSTEM_ACCOUNT.test(user);
}

/** In a folder that an ordinary user can write to. */
export function isWritable(path: string): boolean {
  return WRITABLE.test(path);
}

export function isLocal(address: string): boolean {
  return LOCAL.test(address);
}

/** Another machine's address, as against loopback or the name of a cloud service. */
export function isRemote(address: string | undefined): address is string {
  return address !== undefined && !LOOPBACK.test(address) && !/[g-z]/i.test(address);
}
