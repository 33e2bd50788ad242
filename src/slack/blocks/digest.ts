import type { Digest } from "../../domain/digest.js";
import { utcMinute } from "../../report/wording.js";
import { noThread, threadLink } from "./case-lists.js";
import { fitMessage, type Message } from "./fit.js";
import { ESSENTIAL, bullets, item, type Group } from "./layout.js";
import { bold, inline } from "./spans.js";

const NOTES = {
  Handover: "/investigate list has the whole queue.",
  "Daily digest":
    "This shows only cases that everyone here can read. /investigate handover shows all of yours.",
};

export function digestMessage(
  kind: keyof typeof NOTES,
  digest: Digest,
  site: string | null,
  elsewhere = 0,
): Message {
  const sections = digest.sections.map(({ title, total, lines }): Group => {
    const entries = lines.map(({ link, text }) => [
      ...(link ? [threadLink({ text: link.text }, link.thread, site), " "] : []),
      inline(text, 200).text,
    ]);
    const counted = total === undefined ? title : `${title} (${total.toLocaleString("en-US")})`;
    return { title: [bold(counted)], items: bullets(1, entries) };
  });
  const head = [
    item("line", ESSENTIAL, bold(kind), ` · since ${utcMinute(digest.since.toISOString())}`),
    ...noThread(elsewhere),
    ...(sections.length + elsewhere === 0 ? [item("line", ESSENTIAL, "Nothing to report.")] : []),
  ];
  return fitMessage({
    groups: [{ items: head }, ...sections, { items: [item("small", ESSENTIAL, NOTES[kind])] }],
  });
}
