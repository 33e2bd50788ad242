import type { HomeView } from "@slack/types";
import type { Case } from "../../domain/case.js";
import { unique } from "../../domain/text.js";
import { signalOf } from "../../report/signal.js";
import { STATE_WORDS, utcMinute } from "../../report/wording.js";
import { rankAt } from "../../report/shed.js";
import { EMOJI } from "./emoji.js";
import { fitMessage, fitView, type Message } from "./fit.js";
import { ESSENTIAL, item, type Group, type Item } from "./layout.js";
import { bold, inline, italic } from "./spans.js";

/** `link` is Slack's permalink to the case's thread. */
export type ListedCase = Case & { link: string | null };

const LINK = /^https?:\/\/\S{1,500}$/;
const CASES_PER_LIST = 20;
const ABOUT_HOME =
  "Start a case with /investigate. For more, /investigate help. This page updates for an hour after you open it.";

export function homeView(cases: Record<"needsMe" | "running" | "closed", ListedCase[]>): HomeView {
  const section = (title: string, list: ListedCase[], rank: number, whenEmpty: string): Group => ({
    title: [bold(title)],
    items: caseItems(list, rank, whenEmpty),
    most: CASES_PER_LIST,
    ruled: true,
  });
  const blocks = fitView({
    header: { text: "Casethread" },
    groups: [
      { items: [item("small", ESSENTIAL, ABOUT_HOME)] },
      section("Needs you", cases.needsMe, 1, "Nothing needs you."),
      section("Running", cases.running, 2, "Nothing is running."),
      section("Closed lately", cases.closed, 3, "Nothing has closed lately."),
    ],
    whenShortened: "Shortened to fit.",
  });
  return { type: "home", blocks };
}

export function caseListMessage(cases: ListedCase[], title = "Cases"): Message {
  const items = caseItems(cases, 1, "There are no cases in the channels that you can read.");
  return fitMessage({
    groups: [{ title: [bold(title)], items, most: CASES_PER_LIST }],
    whenShortened: "Shortened to fit.",
  });
}

function caseItems(cases: ListedCase[], rank: number, whenEmpty: string): Item[] {
  if (cases.length === 0) return [item("line", ESSENTIAL, italic(whenEmpty))];
  return cases.map((each, index) => caseItem(each, rankAt(rank, index)));
}

function caseItem(listed: ListedCase, rank: number): Item {
  const name = bold(`Case ${listed.id}`);
  const linked = listed.link !== null && LINK.test(listed.link) ? { ...name, url: listed.link } : name;
  const { colour, label, waitsFor } = signalOf(listed);
  const facts = unique([STATE_WORDS[listed.state], label, utcMinute(listed.updatedAt)]);
  // These are pointers to a thread that has the whole text, so a cut here is not announced.
  const title = inline(listed.alert.title, 120).text;
  const need = waitsFor === "person" ? `\n✋ ${inline(listed.needsPerson ?? "", 160).text}` : "";
  return item(
    "line",
    rank,
    `${EMOJI[colour].character} `,
    linked,
    ` ${title}\n`,
    italic(facts.join(" · ")),
    need,
  );
}
