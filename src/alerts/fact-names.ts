// What a fact names, and whether a case's text holds any of it.
import { addressesIn } from "../domain/indicators/find.js";
import { mentions } from "../domain/indicators/mentions.js";
import { networkKey, parseAddress, parseNetworks } from "../domain/indicators/networks.js";
import { refang } from "../domain/indicators/refang.js";
import { REDACTION_MARKER } from "../domain/redactor.js";
import { QUOTATION, unique } from "../domain/text.js";

const QUOTED = new RegExp(QUOTATION, "g");
/** A digit or a mark that words lack: `db-1`, `svc_backup`, `a.example`, `/opt/x`, an account's number. */
const NAME = /^(?=.*\p{L})(?:.*[\d_@\\].*|.*\w\.\w\w.*|\/.+)$|^\d{9,}$/u;
const QUANTITY = /^\d[\d.,:-]*(?:\p{L}{1,4}|-\p{L}+)$/u;
/** A plain word is a name only as the sentence's subject: "jenkins is our CI", "user maya travels". */
const LABELLED = /^(?:the )?(?:user|account|host|role|bucket|process) ([\p{L}-]+)/iu;
const SUBJECT = /^([\p{L}-]+) (?:is|are|was|runs|belongs|uses|has)\b/iu;
const NOT_NAMES = new Set(
  (
    "this that these those they she there here everything nothing all what who which user host account " +
    "was are has runs and for"
  ).split(" "),
);

export function namesIn(fact: string): string[] {
  const text = refang(fact.replace(REDACTION_MARKER, " "));
  const quoted = (text.match(QUOTED) ?? []).map((quote) => quote.slice(1, -1).trim());
  const words = text
    .replace(QUOTED, " ")
    .split(/[\s,;]+/)
    .map((word) => word.replace(/^[(*'‘]+\.?|['’]s$|[.:!)'’]+$/g, ""));
  const shaped = words.filter(
    (word) => parseNetworks(word) !== null || (NAME.test(word) && !QUANTITY.test(word)),
  );
  const subject = (LABELLED.exec(text) ?? SUBJECT.exec(text))?.[1] ?? "";
  const isNamed = !NOT_NAMES.has(subject.toLowerCase()) && !shaped.some((word) => word.startsWith(subject));
  const names = [...(isNamed ? [subject] : []), ...shaped, ...quoted].filter((name) => name.length >= 3);
  // Ordinary words such as "read-only" have hyphens too, so `backup-runner` counts only if nothing else does.
  return unique(names.length > 0 ? names : words.filter((word) => /^\p{L}+(?:-\p{L}+)+$/u.test(word)));
}

/** Gives a test of whether the text holds a name as a whole, or an address within it. */
export function holding(written: string): (name: string) => boolean {
  const text = refang(written).toLowerCase();
  const addresses = unique(addressesIn(text)).flatMap((address) => parseAddress(address) ?? []);
  return (name) =>
    parseNetworks(name)?.some(({ first, prefix }) =>
      addresses.some((address) => networkKey(address, prefix) === networkKey(first, prefix)),
    ) ??
    (text.includes(name.toLowerCase()) && mentions(text, name));
}
