// A replay's report, for a terminal.
import { clip, count, dollars, grouped, oneLine } from "../domain/text.js";
import type { Figures, Score, ScoredCase } from "../replay/score.js";
import { capitalised, utcMinute } from "../report/wording.js";
import { table } from "./terminal.js";

export function replayText(
  report: Score & { spentUsd: number; problems: string[]; notes: string[] },
): string {
  const { cases, rules, disagreements, alerts, costUsd, spentUsd, problems, notes } = report;
  const rows = rules.map((own) => [
    clip(own.rule, 60),
    ...[own.alerts, own.cases].map(String),
    agreed(own),
    String(own.attacksCalledBenign),
    cost(own.costUsd),
  ]);
  const verdicts = [...grouped(cases, ({ verdict }) => verdict ?? "failed")];
  const totals = [
    ["Replayed", `${count(alerts, "alert")} as ${count(cases.length, "case")}`],
    ["Verdicts", verdicts.map(([verdict, own]) => `${own.length} ${verdict}`).join(", ")],
    ["Agreement", agreed(report)],
    ["Attacks called benign", String(report.attacksCalledBenign)],
    ["Approvals left for people", `${report.approvalsLeft} for ${count(alerts, "alert")}`],
    [
      "Approved in advance",
      `${report.approvedInAdvance}, of which ${report.attacksApprovedInAdvance} labelled an attack`,
    ],
    ["Cost", costUsd === null ? cost(null) : `${dollars(costUsd)} (this run spent ${dollars(spentUsd)})`],
  ];
  const unused = `Left out: ${count(problems.length, "row or label", "rows or labels")}, named at the start.`;
  return [
    table([["RULE", "ALERTS", "CASES", "AGREED", "ATTACKS CALLED BENIGN", "COST"], ...rows]),
    ...[...disagreements, ...cases.filter(({ error }) => error !== null)].map(caseText),
    table(totals),
    [...notes, ...(problems.length > 0 ? [unused] : [])].join("\n"),
  ].join("\n\n");
}

function caseText({ disagreement, title, at, id, link, summary, error, report }: ScoredCase): string {
  return [
    `${capitalised(disagreement ?? "failed")}: ${title}`,
    `${utcMinute(at)} ${link ?? id ?? ""}`,
    clip(error ?? summary ?? "", 300),
    report,
  ]
    .map(oneLine)
    .join("\n  ");
}

function agreed({ agreed: part, labelled, agreement }: Figures): string {
  return agreement === null
    ? "no labels"
    : `${part} of ${labelled} (${Math.floor((100 * part) / labelled)}%)`;
}

function cost(usd: number | null): string {
  return usd === null ? "no price" : dollars(usd);
}
