// What the cited records say of people: the facts that they touch, whom the case is about, and whom to ask.
import { isDeepStrictEqual } from "node:util";
import { holding } from "../alerts/fact-names.js";
import { matchesAlert } from "../alerts/match.js";
import { isAtRest, type CaseFile } from "../domain/case.js";
import { parseAddress } from "../domain/indicators/networks.js";
import {
  detailsText,
  factsFor,
  type Fact,
  type People,
  type Proposal,
  type StoredFact,
} from "../domain/people.js";
import type { CaseRecord } from "../domain/store.js";
import { accountOf, isAbout, isEmail, isPersonal, loginOf } from "../domain/subject.js";
import { unique } from "../domain/text.js";
import { DAY_MS } from "../domain/time/stamp.js";
import type { SourceRecord } from "../domain/tools.js";
import { alertedAmong, quotedRecords } from "../evidence/alerted-record.js";
import { trustedRecord } from "../evidence/outsider-text.js";

const MOST_FACTS = 10;
const MOST_ACCOUNTS = 50;
/** What Slack's confirmation dialog has room for, so that the approver sees all that is sent. */
const LONGEST_DETAILS = 180;
const PLAIN_NAME = /^[\w.@\\-]{1,60}$/;
const PLAIN_ACTION = /^[\w.:-]{1,50}(?: [a-z-]{1,15}){0,3}$/i;

/** Gives a function that brings the case up to date with its findings and, once a turn, with the facts. */
export function noting(record: CaseRecord): () => Promise<void> {
  let seen: { turn: number; findings: number; taught: StoredFact[] } | undefined;
  return async () => {
    const { file } = record;
    if (isAtRest(file) || (seen?.turn === file.turn && seen.findings === file.findings.length)) return;
    const taught = seen?.turn === file.turn ? seen.taught : await record.facts();
    seen = { turn: file.turn, findings: file.findings.length, taught };

    const records = await quotedRecords(record, file);
    const accounts = unique([...file.accounts, ...accountsIn(records, file)]).slice(0, MOST_ACCOUNTS);
    const knownFacts = withTouched({ ...file, accounts }, taught, records);
    if (!isDeepStrictEqual([accounts, knownFacts], [file.accounts, file.knownFacts]))
      await record.commit((edit) => edit.update({ accounts, knownFacts }));
  };
}

/** A fact from somebody whom the case is about would be vouching for oneself. */
function withTouched(file: CaseFile, taught: StoredFact[], records: SourceRecord[]): People["knownFacts"] {
  const visible = factsFor(taught, file.thread?.channel);
  if (visible.length + file.knownFacts.length === 0) return [];
  const holds = holding(
    [file.alert.text, ...records.flatMap(({ fields }) => Object.values(fields))].join("\n"),
  );
  const touched = visible
    .filter(({ names, authorAccounts }) => names.some(holds) && !isAbout(file, authorAccounts))
    .slice(0, MOST_FACTS)
    .map(({ id, text, names, author, at, endsAt }): Fact => ({ id, text, names, author, at, endsAt }));
  const ended = file.knownFacts.filter(({ id }) => !touched.some((fact) => fact.id === id));
  return [
    ...ended.map((fact) => ({ ...fact, hasEnded: true })),
    ...touched.map((fact) => ({ ...fact, hasEnded: false })),
  ];
}

function accountsIn(records: SourceRecord[], file: CaseFile): string[] {
  const alerted = records.filter((record) => matchesAlert(file.alert, record));
  const named = alerted.flatMap(({ facets: { user = "", target = "" }, fields }) => [
    user,
    // A target is as often a file, whose name is nobody's account.
    target.includes("/") ? "" : target,
    ...Object.values(fields).filter(isEmail),
  ]);
  const actor = actorOf(records, alertedAmong(alerted, file)) ?? "";
  return [actor, ...named].map(accountOf).filter((name) => name.length < 200 && isPersonal(name));
}

/** The alerted record's account or, for one such as root, the last person's that was cited on its host. */
function actorOf(records: SourceRecord[], alerted: SourceRecord | undefined): string | undefined {
  if (!alerted) return undefined;
  const age = ({ at }: SourceRecord): number => Date.parse(alerted.at ?? "") - Date.parse(at ?? "");
  const { host } = alerted.facets;
  const before = records.filter(
    (record) => host && record.facets.host === host && age(record) >= 0 && age(record) < DAY_MS,
  );
  return [alerted, ...before.sort((a, b) => age(a) - age(b))].map(userOf).find(isPersonal);
}

function userOf(record: SourceRecord): string {
  return accountOf(trustedRecord(record).facets.user ?? "");
}

/** Commands, programs and files are left out, since an intruder can word those as a message. */
export function proposalOf(records: SourceRecord[], file: CaseFile, domain?: string): Proposal | undefined {
  const alerted = alertedAmong(records, file);
  const actor = actorOf(records, alerted);
  if (!alerted?.at || !actor) return undefined;
  const cited = unique(records.map(userOf)).filter((user) => isEmail(user) && loginOf(user) === actor);
  const email = [actor, `${actor}@${domain ?? ""}`, cited.length === 1 ? cited.join() : ""].find(isEmail);
  if (!email) return undefined;

  const { action = "", host = "", address = "" } = trustedRecord(alerted).facets;
  const known: [string, string, boolean][] = [
    ["When", `${alerted.at.slice(0, 16).replace("T", " ")} UTC`, true],
    ["Account", userOf(alerted), PLAIN_NAME.test(userOf(alerted))],
    ["What", action, PLAIN_ACTION.test(action)],
    ["From", address, parseAddress(address) !== null],
    ["On", host, PLAIN_NAME.test(host)],
  ];
  const details = known.flatMap(([label, value, isPlain]): Proposal["details"] =>
    isPlain ? [[label, value]] : [],
  );
  while (detailsText({ details }).length > LONGEST_DETAILS) details.pop();
  return { email, details };
}
