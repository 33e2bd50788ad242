// Models and code name findings, queries and replies by id. The thread shows no ids, so there they become words.
import type { CaseFile } from "./case.js";
import type { CheckedCitation } from "./findings.js";
import { unescapeJson } from "./json.js";
import { expertTitle } from "./round.js";
import { grouped, QUOTATION, unique } from "./text.js";

const ID = String.raw`[FER]\d{1,4}`;
const LIST = String.raw`${ID}(?:(?:,? and |,? or |, ?| to |[-–/])${ID}){0,30}`;
const NOUN = "(?:[Ff]indings?|[Ee]vidence|[Qq]uery|[Qq]ueries|[Rr]eply|[Rr]eplies) ";
const ASIDE = String.raw` ?[([](?:see |per )?(?:${NOUN})?${LIST}(?:; ${LIST}){0,5}[)\]]`;
/** Not a part of a path, a host's name or a hardware address. */
const IN_SENTENCE = String.raw`(?<![\w.:/\\=@-])(?:${NOUN})?${LIST}(?![\w/\\@-]|[.:]\w)`;
const MENTION = new RegExp(`${QUOTATION}|(${ASIDE})|(${IN_SENTENCE})`, "g");

/** Those of its findings and answers that are real. */
export function realCitations({ findings, questions }: CaseFile): CheckedCitation[] {
  const claims = [...findings, ...questions.flatMap(({ answer }) => answer?.statements ?? [])];
  return claims.flatMap(({ citations }) => citations.filter(({ basis }) => basis !== "failed"));
}

/** What the alert and the logs say in their own words. */
export function sourceText(file: CaseFile): string {
  const quotes = realCitations(file).flatMap(({ quote }) => unique([quote, unescapeJson(quote)]));
  return [file.alert.text, ...quotes].join("\n");
}

/** Quotations stay, and so does what the alert or a log itself names, such as an F5 load balancer. */
export function withoutIds(text: string, file: CaseFile): string {
  return text.replace(
    MENTION,
    (whole, aside: string | undefined, inSentence: string | undefined, at: number) => {
      const ids = unique((aside ?? inSentence)?.match(new RegExp(ID, "g")) ?? []);
      if (ids.length === 0 || (ids.length === 1 && isName(ids.join(), file))) return whole;
      if (aside) return "";
      const words = [...grouped(ids, (id) => id.charAt(0)).values()]
        .map((same) => inWords(same, file))
        .join(" and ");
      const opensSentence = at === 0 || /[.!?] $/.test(text.slice(Math.max(0, at - 2), at));
      return opensSentence ? words.charAt(0).toUpperCase() + words.slice(1) : words;
    },
  );
}

function isName(id: string, file: CaseFile): boolean {
  const isNoReply = id.startsWith("R") && !file.replies.some(({ number }) => id === `R${number}`);
  return isNoReply || new RegExp(String.raw`\b${id}\b`).test(sourceText(file));
}

function inWords([id = "", ...more]: string[], { findings, replies }: CaseFile): string {
  if (id.startsWith("E")) return more.length > 0 ? "several query results" : "the query result";
  if (id.startsWith("R")) {
    const author = replies.find(({ number }) => id === `R${number}`)?.author.name;
    return more.length > 0 ? "several replies" : `${author ?? "a person"}'s reply`;
  }
  const expert = findings.find((finding) => finding.id === id)?.expert;
  return more.length > 0
    ? "several findings"
    : expert
      ? `a finding from ${expertTitle(expert)}`
      : "a finding";
}
