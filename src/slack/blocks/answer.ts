import type { TableBlock } from "@slack/types";
import type { CaseFile } from "../../domain/case.js";
import { citedIds } from "../../domain/findings.js";
import { askedFor } from "../../domain/log-queries.js";
import type { AskedQuestion, CitedAnswer } from "../../domain/questions.js";
import { count, grouped, oneLine, unique } from "../../domain/text.js";
import { utcMinute } from "../../report/wording.js";
import { fitMessage, type Message } from "./fit.js";
import { ESSENTIAL, item, type Item } from "./layout.js";
import { bold, exact, inline, italic, mono, richElements } from "./spans.js";

const WIDEST_CELL = 48;

export function answerMessage(file: CaseFile, { author, text }: AskedQuestion, answer: CitedAnswer): Message {
  const { statements, notes, contradicts, table, mode, rowCount } = answer;
  const said = statements.flatMap(({ claim, citations }, index): Item[] => {
    const quote = mode === "team" ? citations.find((cited) => cited.quote !== "") : undefined;
    const origin = [
      quote?.times.length === 1 && `logged ${utcMinute(quote.times[0] ?? "")}`,
      quote?.basis === "derived" && "worked out by the query",
      quote?.outsider && "text that an outsider can write",
    ].flatMap((fact) => (fact ? ` · ${fact}` : []));
    return [
      item("line", index === 0 ? ESSENTIAL : 1, inline(claim, 900)),
      ...(quote ? [item("quote", 3, mono(exact(quote.quote, 160)), ...origin.map(italic))] : []),
    ];
  });
  const isEmpty = statements.length === 0 && rowCount === 0;
  const warning = `This goes against the verdict of ${contradicts}. Say "reopen" to look again.`;
  const shown = table.length - 1 < rowCount ? `The table shows ${table.length - 1} of ` : "";
  const items = [
    item("line", ESSENTIAL, bold(inline(author.name, 80)), bold(" asked: "), inline(text, 200)),
    ...said,
    ...(isEmpty ? [item("line", ESSENTIAL, "I could not answer that.")] : []),
    ...(contradicts ? [item("line", ESSENTIAL, bold(warning))] : []),
    ...(rowCount > 0 ? [item("line", ESSENTIAL, `${shown}${count(rowCount, "row")}, attached as CSV.`)] : []),
    ...notes.map((note) => item("line", 1, italic(inline(note, 400)))),
    ...queries(file, answer),
    ...(mode === "sweep" ? [item("small", 2, "Answered by fixed rules, with no model.")] : []),
  ];
  const controls = table.length > 1 ? [tableBlock(table)] : [];
  return fitMessage({ about: file, groups: [{ items }], controls });
}

/** What was searched for, and where. */
function queries({ evidence }: CaseFile, { statements, evidenceIds }: CitedAnswer): Item[] {
  const ids = statements.length > 0 ? citedIds(statements) : evidenceIds;
  const calls = evidence.filter(({ id }) => ids.includes(id));
  const bySource = grouped(calls, ({ toolset }) => (toolset ?? "").replaceAll("_", " "));
  const lines = [...bySource].map(([source, own]) => {
    const values = unique(own.flatMap((call) => askedFor(call.arguments).sought));
    return values.length > 0 ? `${source} for ${values.join(", ")}` : source;
  });
  return lines.length > 0 ? [item("small", 2, "Searched ", inline(lines.join("; "), 500))] : [];
}

function tableBlock(table: string[][]): TableBlock {
  return {
    type: "table",
    column_settings: (table[0] ?? []).map(() => ({ is_wrapped: true })),
    rows: table.map((row) => row.map(cell)),
  };
}

/** A value that would be defanged is set as code instead, so that it pastes as it is and still is no link. */
function cell(value: string): TableBlock["rows"][number][number] {
  const asIs = exact(oneLine(value), WIDEST_CELL);
  if (inline(value, WIDEST_CELL).text === asIs.text) return { type: "raw_text", text: asIs.text || "–" };
  return {
    type: "rich_text",
    elements: [{ type: "rich_text_section", elements: richElements([mono(asIs)]) }],
  };
}
