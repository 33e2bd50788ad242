// When something ends, as people say it: "until 2027-03-01", "until Friday", "for 30 days".
import { DateTime } from "luxon";
import { periodOf } from "./window.js";

/** Each keyword, with the rest of its clause. */
const CLAUSE = new RegExp(
  String.raw`\b(for|through|thru|until|till?|expir(?:es|ing|y:?)|ends)\s+` +
    String.raw`(?=(.{1,60}?)(?:[;()]|[.:!](?!\S)|,(?! ?\d{4})| that |$))`,
  "gi",
);
const UNITS = ["hour", "day", "week", "month", "year"];
const NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve".split(" ");
const LENGTH = /^(?:in )?(?:the )?(?:next |another )?(?:(\d{1,4}) ?|(\w+) )?(?:more )?([a-z]+)$/;
const VAGUE_LENGTH = /^(?:an?|some|several|the (?:next|rest)|\d+)\b.*\b(?:hour|day|week|month|year|while)s?$/;
const WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split(" ");

/** `at` is null with no end, and `rest` is the text without it. */
export type End = { rest: string; at: number | null } | { unclear: string };

/** A day is in UTC, and is included. */
export function readEnd(text: string, now: number): End {
  const today = DateTime.fromMillis(now, { zone: "utc" });
  for (const { 0: lead, 1: keyword = "", 2: said = "", index } of [...text.matchAll(CLAUSE)].reverse()) {
    const phrase = said.toLowerCase().trim();
    const isFor = /^for$/i.test(keyword);
    const at = after(phrase, today) ?? (isFor && phrase !== "today" ? undefined : dayOf(phrase, today));
    const rest = (text.slice(0, index) + text.slice(index + lead.length + said.length))
      .replace(/ ?\(\)/, "")
      .replace(/^[\s,:;]+|[\s,:;]+\.?$/g, "");
    if (at !== undefined || phrase === "further notice") return { rest, at: at ?? null };
    // "Through", "ends" and most uses of "for" are plain prose.
    if (isFor ? VAGUE_LENGTH.test(phrase) : /^(?:until|til|expir)/i.test(keyword))
      return { unclear: lead + said };
  }
  return { rest: text, at: null };
}

function after(phrase: string, today: DateTime): number | undefined {
  const [, digits, word = "", name = ""] = LENGTH.exec(phrase) ?? [];
  const amount = digits ? Number(digits) : /^an?$/.test(word) ? 1 : NUMBERS.indexOf(word);
  const unit = UNITS.find((each) => [each, `${each}s`, each === "month" ? "mo" : each[0]].includes(name));
  const end = unit && amount >= 0 ? today.plus({ [unit]: amount }) : undefined;
  return end && end.year <= 9999 ? end.toMillis() : undefined;
}

function dayOf(said: string, today: DateTime): number | undefined {
  const phrase = said.replace(/^(?:on |the )+/, "");
  const weekday = WEEKDAYS.indexOf(phrase) + 1;
  const days = weekday ? ((weekday - today.weekday + 6) % 7) + 1 : ["today", "tomorrow"].indexOf(phrase);
  if (days >= 0) return today.plus({ days }).endOf("day").toMillis();

  const withYear = /^[a-z\d ]+$/.test(phrase) ? [today.year, today.year + 1] : [];
  const coming = withYear.map((year) => periodOf(`${phrase} ${year}`)?.to ?? 0);
  return periodOf(phrase)?.to ?? coming.find((at) => at > today.toMillis());
}
