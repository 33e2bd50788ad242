import { CHECKS } from "../../domain/checks.js";
import type { Evidence } from "../../domain/evidence.js";
import { citedIds, type Finding } from "../../domain/findings.js";
import { askedIn } from "../../domain/round.js";
import type { ReviewTask } from "../../domain/team.js";
import { oneLine, unique } from "../../domain/text.js";
import { callLine } from "../../evidence/page.js";
import { alertSection, journalSection, outsiderWarning } from "../prompt/channels.js";
import { dataSection, promptOf } from "../prompt/layout.js";
import { citedRows } from "../prompt/rows.js";

/** `cited` holds the results that the findings quote. Their rows are shown, which saves the Critic most calls. */
export function reviewPrompt({ view: { file }, findings }: ReviewTask, cited: readonly Evidence[]): string {
  const round = file.rounds.at(-1);
  const questions = round ? askedIn(round) : [];
  const asked = unique(questions.map(({ text }) => text)).map((text) => {
    const experts = questions.filter((question) => question.text === text).map(({ expert }) => expert);
    return `${experts.join(", ")}: ${oneLine(text)}`;
  });
  const failures = (round?.answers ?? []).flatMap(({ failure }) => failure ?? []);
  const sentBack = (round?.packets ?? [])
    .filter(({ assign }) => assign === "worker")
    .map(({ expert, attempt, issues }) => `${expert}, attempt ${attempt}: ${issues.join(" ")}`);
  const calls = file.evidence
    .filter((call) => call.round === round?.number && !["critic", "director", CHECKS].includes(call.role))
    .filter((call) => !cited.some(({ id }) => id === call.id))
    .map((call) => `${call.role}: ${callLine(call)}`);

  return promptOf(
    alertSection(file),
    journalSection(file),
    dataSection("Who was asked what", "questions", [...asked, ...failures]),
    dataSection("Issues that you already sent back", "issues", sentBack),
    dataSection("Findings", "findings", findings.map(findingText)),
    dataSection(
      "The cited calls, with the row of each quote and what lies behind counts and absences. (+) ends a shortened row",
      "rows",
      citedRows(findings, cited),
    ),
    dataSection("The Experts' other calls", "calls", calls),
  );
}

function findingText(finding: Finding): string {
  const { id, expert, kind, claim, citations, verified, problems, control, opening } = finding;
  if (opening && verified && kind === "positive")
    return `${id} (opening, passed; ${citedIds([finding]).join(", ")}${outsiderWarning(finding)}) ${claim}`;
  const check = verified ? "passed" : `FAILED the citation check: ${problems.join("; ")}`;
  const quotes = citations.map(({ evidenceId, basis, quote, outsider, rows }) => {
    const spread = rows.length > 1 ? `, in ${rows.length} rows` : "";
    return `  ${evidenceId} (${outsider ? "text that an outsider can write" : basis}${spread}) ${oneLine(quote)}`;
  });
  return [
    `${id} (${opening ? "opening" : expert}, ${kind}, ${check}) ${claim}`,
    ...quotes,
    ...(control ? [`  Control: ${control.text}`] : []),
  ].join("\n");
}
