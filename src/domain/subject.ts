// How accounts are named, and whom a case is about. Nobody may decide or vouch in a case about themselves.
import type { CaseFile } from "./case.js";
import { mentions } from "./indicators/mentions.js";

/** Such a line of an alert names who is to handle it. */
const ROUTING =
  /^[^\w\n]{0,8}(?:assignees?|assigned to|acknowledged by|on.?call|responders?)[* _]{0,4}:.*/gim;

const SHARED = new Set("root system admin administrator nobody daemon unknown www-data".split(" "));

/** Without the Windows domain or the path of an ARN, on which sources differ. Its letter case is kept. */
export function accountName(user: string): string {
  return user.split(user.startsWith("arn:") ? "/" : "\\").at(-1) || user;
}

/** What a person's mail address, Windows account and plain login have in common. */
export function loginOf(user: string): string {
  return (accountName(user).split("@")[0] || user).toLowerCase();
}

/**
 * In lower case, and without any prefix at all, as in `oidc:maya`. An address stays whole. It makes more names
 * alike than `accountName` does, which is the safe side for telling whom a case is about.
 */
export function accountOf(name: string): string {
  return name.toLowerCase().replace(/^.*[\\/:]/s, "");
}

export function isEmail(name: string): boolean {
  return /^[\w.+'-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,5}$/.test(name);
}

/** Not a machine's account, a number, or one that everybody uses. */
export function isPersonal(name: string): boolean {
  const login = loginOf(accountOf(name));
  return /^\p{L}[\p{L}\d_.+'-]{1,63}$/u.test(login) && !SHARED.has(login);
}

export function withoutRouting(alert: string): string {
  return alert.replace(ROUTING, "");
}

/** Whether the alert or the alerted record names the person who has this address or user name. */
export function isAbout({ alert, accounts }: CaseFile, theirs: readonly string[]): boolean {
  const own = theirs.filter((name) => !SHARED.has(name));
  const text = withoutRouting(alert.text);
  const logins = own.map(accountOf).map(loginOf);
  const email = own.find(isEmail)?.toLowerCase();
  const isOwn = (name: string): boolean =>
    email && isEmail(name) ? isSameMailbox(name, email) : logins.includes(loginOf(name));
  const inAlert = alert.entities.filter(
    ({ kind, value }) => ["user", "email", "arn"].includes(kind) && isOwn(accountOf(value)),
  );
  // A login such as "sam" or "mark" is also a word, so in prose only an address or a longer login counts.
  const telling = [...own, ...logins].filter((name) => /[@._\d]/.test(name));
  return (
    accounts.some(isOwn) ||
    [...inAlert.map(({ value }) => value), ...telling, ...logins.flatMap(fullNames)].some((name) =>
      mentions(text, name),
    )
  );
}

/** Some senders write `sam.ito` only as "Sam Ito" or "Ito, Sam". */
function fullNames(login: string): string[] {
  const [, first, last] = /^(\p{L}{2,})[._]([\p{L}'-]{2,})$/u.exec(login) ?? [];
  return first && last ? [`${first} ${last}`, `${last}, ${first}`] : [];
}

/** A directory often puts its accounts in a subdomain of the one that mail uses. */
function isSameMailbox(a: string, b: string): boolean {
  const [one = "", other = ""] = [a, b].map((address) => `.${address.split("@")[1]}`);
  return loginOf(a) === loginOf(b) && (one.endsWith(other) || other.endsWith(one));
}
