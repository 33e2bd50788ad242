import type { Button, HomeView, KnownBlock, ModalView } from "@slack/types";
import { isSevere, type Severity } from "../../domain/alert.js";
import type { Case, Thread } from "../../domain/case.js";
import { CLOSED_DAYS, type Batch, type ListName, type PerList, type QueuePage } from "../../domain/queue.js";
import { count, unique } from "../../domain/text.js";
import { glanceAt, itemCount } from "../../report/queue.js";
import { signalOf } from "../../report/signal.js";
import { utcMinute } from "../../report/wording.js";
import { rankAt } from "../../report/shed.js";
import { threadUrl } from "../thread-url.js";
import { button, buttonRow } from "./actions.js";
import { plainText } from "./draw.js";
import { EMOJI } from "./emoji.js";
import { fitMessage, fitView, type Message } from "./fit.js";
import { ESSENTIAL, bullets, item, type Group, type Item } from "./layout.js";
import { modal } from "./modals.js";
import { bold, inline, italic, type Span } from "./spans.js";

export const QUEUE_ACTIONS = {
  first: "casethread_page_first",
  previous: "casethread_page_previous",
  next: "casethread_page_next",
  take: "casethread_take",
  release: "casethread_release",
  approveAll: "casethread_approve_all",
} as const;

/** The address of the workspace, from which links to threads are made. Null if Slack gave none. */
type Site = string | null;

const TITLES: Record<ListName, string> = {
  yours: "Yours",
  waiting: "Needs someone",
  steps: "Steps left",
  running: "Running",
  stopped: "Stopped with no verdict",
  closed: `Closed in the last ${CLOSED_DAYS} days`,
};
const NO_CASES = "There are no cases, open or closed lately, in the channels that you can read.";
const ABOUT_HOME =
  "Start a case with /investigate. For more, /investigate help. This page updates for an hour after you open it.";

export function homeView(lists: QueuePage[], batches: Batch[], site: Site, elsewhere = 0): HomeView {
  const offers = batches.flatMap(({ total, cases }): Group[] => {
    const [first] = cases;
    if (!first || total < 2) return [];
    const items = [
      item("line", 1, bold(count(total, "benign case")), " like ", inline(first.title, 120).text),
    ];
    const label = total > cases.length ? `Approve the oldest ${cases.length}…` : `Approve all ${total}…`;
    return [{ items, ruled: true, controls: [buttonRow([press(label, "approveAll", first.id)])] }];
  });
  const blocks = fitView({
    header: { text: "Casethread" },
    groups: [
      { items: [item("small", ESSENTIAL, ABOUT_HOME), ...noThread(elsewhere)] },
      ...listGroups(lists, site, offers),
    ],
  });
  return { type: "home", blocks };
}

export function queueMessage(lists: QueuePage[], site: Site, elsewhere = 0): Message {
  const groups = [...listGroups(lists, site), { items: noThread(elsewhere) }];
  return fitMessage({ groups });
}

/** A line for the waiting cases that are in no list, since they are in no channel. */
export function noThread(total: number): Item[] {
  const text = `Waiting in the dashboard, with no thread: ${count(total, "case")}. /investigate dashboard opens it.`;
  return total > 0 ? [item("line", ESSENTIAL, text)] : [];
}

export function caseMessage(title: string, shown: Case, site: Site): Message {
  const groups = [{ title: [bold(title)], items: [caseItem(shown, 1, site)] }];
  return fitMessage({ groups });
}

/** Submitting it approves what its metadata names. Its texts are short enough that every one of those is drawn. */
export function batchModal({ channel, total, cases }: Batch, site: Site): ModalView {
  const lines = cases.map(({ id, version, title, severity, headline, ts }) => [
    threadLink(bold(`Case ${id}`), { channel, ts }, site),
    ` ${[`v${version}`, ...severityOf(severity), inline(title, 70).text].join(" · ")}\n`,
    inline(headline, 100).text,
  ]);
  const which =
    total > cases.length ? `the oldest ${cases.length} of ${count(total, "case")}` : "these cases";
  const about =
    `You approve ${which} as benign, each at the version shown. One that changes first is skipped. ` +
    "You are told the result in their channel.";
  const groups = [{ items: [item("line", ESSENTIAL, about), ...bullets(1, lines)] }];
  return {
    ...modal("Approve together", { groups }),
    callback_id: QUEUE_ACTIONS.approveAll,
    private_metadata: JSON.stringify({ channel, shown: cases.map(({ id, version }) => [id, version]) }),
    submit: plainText(`Approve ${cases.length}`),
  };
}

/** Built here, as asking Slack would cost a call for each case. */
export function threadLink(name: Span, thread: Thread | null, site: Site): Span {
  if (!site?.startsWith("http") || !thread?.ts) return name;
  return { ...name, url: threadUrl(thread, site) };
}

/** Only App Home has `offers`, which follow the waiting cases, and room for a button on each case. */
function listGroups(lists: QueuePage[], site: Site, offers?: Group[]): Group[] {
  if (lists.length === 0) return [{ items: [item("line", ESSENTIAL, italic(NO_CASES))] }];
  const pages = Object.fromEntries(lists.flatMap(({ list, page }) => (page > 0 ? [[list, page]] : [])));
  return lists.flatMap((shown, nth): Group[] => {
    const { list, cases } = shown;
    const title = [bold(`${TITLES[list]} (${itemCount(shown)})`)];
    // An earlier list is kept whole before a later one is begun, so that paging passes over none of it.
    const items = cases.map((each, index) => caseItem(each, rankAt(1 + 10 * nth, index), site));
    if (!offers || (list !== "yours" && list !== "waiting"))
      return [{ title, items, ruled: offers !== undefined }, ...pager(shown, pages)];
    const rows = cases.map((each, index): Group => {
      const { id } = each;
      const action = list === "yours" ? press("Release", "release", id) : press("Take", "take", id);
      // An approver who owns the steps has taken nothing, and so has nothing to release.
      const isOffered = list === "yours" ? each.owner !== null : glanceAt(each).owners.length === 0;
      const controls = isOffered ? [buttonRow([action])] : [];
      return { ...(index === 0 && { title, ruled: true }), items: items.slice(index, index + 1), controls };
    });
    const isLast = lists[nth + 1]?.list !== "waiting";
    return [...rows, ...pager(shown, pages), ...(isLast ? offers : [])];
  });
}

/** Each button holds the page of every list. */
function pager({ list, page, size, total }: QueuePage, pages: PerList): Group[] {
  const last = Math.ceil(total / size) - 1;
  if (last === 0) return [];
  const to = (wanted: number): PerList => ({ ...pages, [list]: wanted });
  const controls: KnownBlock[] = [
    buttonRow([
      ...(page > 1 ? [press("First", "first", to(0))] : []),
      ...(page > 0 ? [press("Previous", "previous", to(page - 1))] : []),
      ...(page < last ? [press("Next", "next", to(page + 1))] : []),
    ]),
  ];
  return [{ items: [item("small", ESSENTIAL, `Page ${page + 1} of ${last + 1}`)], controls }];
}

function press(label: string, action: keyof typeof QUEUE_ACTIONS, value: number | PerList): Button {
  return button(label, QUEUE_ACTIONS[action], JSON.stringify(value));
}

function severityOf(severity: Severity): string[] {
  return isSevere(severity) ? [`${severity} severity`] : [];
}

function caseItem(listed: Case, rank: number, site: Site): Item {
  const { alert, escalate } = listed;
  const { name, thread, colour, label, state, work } = glanceAt(listed);
  // These are pointers to a thread that has the whole text, so a cut here is not announced.
  const facts = unique([
    state,
    label,
    utcMinute(listed.updatedAt),
    ...(escalate ? ["escalated"] : []),
    ...severityOf(alert.severity),
    ...work.map((fact) => inline(fact, 50).text),
  ]);
  const need =
    signalOf(listed).waitsFor === "person" ? `\n✋ ${inline(listed.needsPerson ?? "", 160).text}` : "";
  return item(
    "line",
    rank,
    `${EMOJI[colour].character} `,
    threadLink(bold(name), thread, site),
    ` ${inline(alert.title, 120).text}\n`,
    italic(facts.join(" · ")),
    need,
  );
}
