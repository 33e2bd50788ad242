// `remember` and `forget`. Only a person's command reaches these, so no model can write a fact.
import { namesIn } from "../alerts/fact-names.js";
import { parseNetworks } from "../domain/indicators/networks.js";
import { journalNote, type Person } from "../domain/journal.js";
import type { Fact } from "../domain/people.js";
import { count, oneLine } from "../domain/text.js";
import { readEnd } from "../domain/time/end.js";
import { utcMinute } from "../report/wording.js";
import { accountsOf, judged, permitted, type Asker, type CaseServices } from "./services.js";

const LONGEST_FACT = 500;
const ENDS = 'Give an end such as "until 2027-03-01" or "for 30 days", or none.';
const NOTHING_TO_MATCH =
  "A fact must name an address, a network, a host, an account or a phrase in double quotes, by which later " +
  'cases find it, as in "remember 10.8.0.0/16 is our VPN". To tell only one case, reply without "remember".';

/** The fact, or why it is none. */
export function parseFact(said: string, now: number): Pick<Fact, "text" | "names" | "endsAt"> | string {
  if (said.length > LONGEST_FACT) return `A fact has at most ${count(LONGEST_FACT, "character")}.`;
  const end = readEnd(oneLine(said), now);
  if ("unclear" in end) return `It is not clear when "${end.unclear}" is. ${ENDS}`;
  const endsAt = end.at === null ? null : new Date(end.at).toISOString();
  if (endsAt !== null && Date.parse(endsAt) <= now) return `${utcMinute(endsAt)} has passed. ${ENDS}`;
  const text = end.rest.replace(/^that /i, "");
  const names = namesIn(text);
  return names.length > 0 ? { text, names, endsAt } : NOTHING_TO_MATCH;
}

/** In a case's thread everybody sees the receipt. Elsewhere only the author does. */
export async function remember(
  services: CaseServices,
  from: Asker,
  said: string,
  threadCase?: number,
): Promise<void> {
  const { chat, facts, writer } = services;
  const refuse = (why: string): Promise<void> => chat.whisper(from, `Nothing was remembered. ${why}`);
  const author = await judged(services, "mayApprove", from.user, from.channel);
  if (typeof author === "string") return refuse(author);
  const fact = parseFact(said, Date.now());
  if (typeof fact === "string") return refuse(fact);

  const { channel } = from;
  const isPrivate = (await chat.channel(channel))?.isPrivate !== false;
  const authorAccounts = await accountsOf(services, author);
  const at = new Date().toISOString();
  const id = await facts.remember({ ...fact, author, authorAccounts, channel, isPrivate, at });
  const text = receipt({ ...fact, id, author, at }, isPrivate);
  if (threadCase === undefined) return chat.whisper(from, text);
  await writer.change(threadCase, (change) => {
    change.addJournal([journalNote("action", "low", `Taught fact ${id}.`)], author);
    change.post({ kind: "notice", text });
  });
}

function receipt({ id, text, names, author, endsAt }: Fact, isPrivate: boolean): string {
  const isBlock = (name: string): boolean => /[/-]/.test(name) && parseNetworks(name) !== null;
  const matched = names.map((name) => (isBlock(name) ? `an address in ${name}` : name));
  return [
    `Remembered as fact ${id}, from ${author.name}: “${text}”`,
    `Cases ${isPrivate ? "in this private channel " : ""}see it if their alert or cited records hold ` +
      `${new Intl.ListFormat("en-GB", { type: "disjunction" }).format(matched)}.`,
    `${endsAt ? `It ends ${utcMinute(endsAt)}` : "It has no end date"}. "forget ${id}" ends it now.`,
  ].join("\n");
}

export async function forget(services: CaseServices, from: Asker, id: number): Promise<void> {
  const by = await permitted(services, "mayApprove", from);
  if (by) await services.chat.whisper(from, await forgotten(services, by, id));
}

async function forgotten({ cases, facts, access }: CaseServices, by: Person, id: number): Promise<string> {
  const fact = (await cases.facts()).find((each) => each.id === id);
  if (!fact || (fact.isPrivate && !(await access.mayRead(by.id, fact.channel))))
    return `There is no fact ${id} in the channels that you can read. "/investigate facts" lists them.`;
  await facts.forget(id, by);
  return `Forgot fact ${id}: “${fact.text}”\nCases that have seen it keep their copy.`;
}
