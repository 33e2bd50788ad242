// Which names are ours, and so are not indicators. No setting says: the alert and the quoted records do.
import type { CaseFile } from "../domain/case.js";
import { realCitations } from "../domain/ids.js";

const ACCOUNT_LABEL = /user|account|actor|principal|upn|login|employee|recipient/i;

/** The accounts and hosts that the alert or a quoted record is about, and all in those accounts' domains. */
export function ownNames(file: CaseFile): (name: string) => boolean {
  const alerted = file.alert.entities.filter(
    ({ kind, label = "" }) =>
      kind === "host" || kind === "user" || (kind === "email" && ACCOUNT_LABEL.test(label)),
  );
  const quoted = realCitations(file).flatMap(({ subjects = [] }) => subjects);
  const names = [...alerted.map(({ value }) => value), ...quoted].map((name) => name.toLowerCase());
  const domains = names.flatMap((name) => /@([\w-]+\.[\w.-]+)$/.exec(name)?.[1] ?? []);
  return (written) => {
    const name = written.toLowerCase();
    return (
      names.includes(name) || domains.some((domain) => `.${name.split("@").at(-1)}`.endsWith(`.${domain}`))
    );
  };
}
