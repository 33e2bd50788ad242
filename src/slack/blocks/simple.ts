import type { CaseFile } from "../../domain/case.js";
import { helpSections } from "../../domain/commands.js";
import { repeatLineOf } from "../../report/card.js";
import { EMOJI } from "./emoji.js";
import { fitMessage, type Message } from "./fit.js";
import { ESSENTIAL, bullets, item, type Group } from "./layout.js";
import { LIMITS } from "./limits.js";
import { bold, inline, mono, multiline, type Span } from "./spans.js";

export function textMessage(text: string, about?: CaseFile): Message {
  const items = [item("line", ESSENTIAL, passage(text, LIMITS.textObject))];
  return fitMessage({ about, groups: [{ items }] });
}

/** The link and the lines must be our own. */
export function linkMessage(link: Span, lines: readonly string[]): Message {
  const items = [link, ...lines].map((line) => item("line", ESSENTIAL, line));
  return fitMessage({ groups: [{ items }] });
}

/** The message that a case or a hunt started with `/investigate` hangs from. */
export function rootMessage(file: CaseFile): Message {
  const starter = file.startedBy ? [" · started by ", inline(file.startedBy.name, 80)] : [];
  const items = [
    item("line", ESSENTIAL, bold(`${file.isHunt ? "Hunt" : "Case"} ${file.id}`), ...starter),
    item("quote", 1, passage(file.alert.text, 1500)),
    ...(file.isHunt ? [item("small", 1, "The answer comes in this thread. Reply there to ask more.")] : []),
  ];
  return fitMessage({
    about: file,
    groups: [{ items }],
    whenShortened: "Only the start of the alert is shown here.",
  });
}

/** One line under a message that said the same as the case's alert. */
export function repeatMessage(file: CaseFile, link: string | null): Message {
  const name: Span = { text: `case ${file.id}`, ...(link !== null && { url: link }) };
  const { colour, text } = repeatLineOf(file);
  const words = inline(text, 160);
  const items = [item("line", ESSENTIAL, "Repeat of ", name, ` · ${EMOJI[colour].character} `, words)];
  return fitMessage({ about: file, groups: [{ items }], whenShortened: "The case has the rest." });
}

function passage(text: string, max: number): Span {
  const span = multiline(text, max);
  return span.text === "" ? { text: "(no text)" } : span;
}

export function helpMessage(): Message {
  const usage = (title: string, entries: [string, string][]): Group => {
    const lines = entries.map(([words, meaning]) => [mono(words), ` ${meaning}`]);
    return { title: [bold(title)], items: bullets(1, lines) };
  };
  const groups = [
    { items: [item("line", ESSENTIAL, "Casethread investigates security alerts in their threads.")] },
    ...helpSections().map(([title, entries]) => usage(title, entries)),
    {
      items: [
        item(
          "line",
          1,
          "To start on an existing message, use its Investigate shortcut or mention me under it.",
        ),
        item("line", 1, "On a conclusion, react with a check mark ✅ to approve or a cross ❌ to reject."),
      ],
    },
  ];
  return fitMessage({ groups });
}
