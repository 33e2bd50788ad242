import { isRunning, usageOf, type CaseFile } from "../domain/case.js";
import type { Conclusion } from "../domain/conclusion.js";
import { count } from "../domain/text.js";
import { writeDocument, type Entry, type Part } from "./document.js";
import { crediblePart, droppedPart, weakPart } from "./markdown-findings.js";
import { sectionPart } from "./markdown-sections.js";
import { code, prose } from "./markdown-text.js";
import { RANK } from "./ranks.js";
import { precedentSection, sectionsOf } from "./sections.js";
import { signalOf, verdictLabel } from "./signal.js";
import { standingOf } from "./standing.js";
import {
  NO_MODEL,
  STATE_WORDS,
  approvalText,
  capitalised,
  costText,
  scannedText,
  cutAlertNote,
  escalationOf,
  utcMinute,
} from "./wording.js";

/** The report for people. Addresses, paths and names are verbatim, so it is not safe to post undefanged. */
export function reportMarkdown(file: CaseFile, version = file.version): string {
  const conclusion = file.conclusions.find((each) => each.version === version);
  const sections = [...sectionsOf(file, conclusion), precedentSection(file)];
  return writeDocument(`Case ${file.id}: ${prose(file.alert.title, 160)}`, [
    opening(file, conclusion),
    ...sections.map((section) => sectionPart(file, section)),
    crediblePart(file, conclusion),
    weakPart(file),
    droppedPart(file),
    {
      title: "Alert",
      entries: [
        {
          rank: RANK.alert,
          markdown: `It read: ${code(file.alert.text.trim().replace(/\n+/g, " | "), 500)}`,
        },
      ],
    },
    { title: "Usage", entries: [{ rank: RANK.verdict, markdown: usage(file) }] },
  ]);
}

function opening(file: CaseFile, conclusion: Conclusion | undefined): Part {
  const entry = (markdown: string): Entry => ({ rank: RANK.verdict, markdown });
  const entries = conclusion
    ? [
        entry(verdict(file, conclusion)),
        { ...entry(prose(conclusion.summary, 2000)), says: conclusion.summary },
      ]
    : progress(file).map(entry);

  const notes = [
    conclusion && standingOf(file, conclusion).warning,
    signalOf(file).waitsFor === "person" && `Needs a person: ${prose(file.needsPerson ?? "", 400)}`,
    file.endReason !== null && `Why it ended: ${prose(file.endReason, 400)}`,
    (conclusion ?? file).mode === "sweep" && NO_MODEL,
    file.alert.cut > 0 && cutAlertNote(file.alert),
    standing(file, conclusion),
  ];
  return {
    title: null,
    entries: [...entries, ...notes.filter((note) => typeof note === "string").map(entry)],
  };
}

function verdict(file: CaseFile, conclusion: Conclusion): string {
  const { headline, escalate, setBy } = conclusion;
  const words = prose(headline, 200);
  const parts = [
    `**Verdict: ${verdictLabel(file, conclusion).toLowerCase()}**${words === "" ? "" : ` · ${words}`}`,
  ];
  if (escalate) parts.push(`**${escalationOf({ ...file, escalate })}**`);
  if (setBy) parts.push(`set by ${prose(setBy.name, 80)}`);
  return parts.join(" · ");
}

function progress(file: CaseFile): string[] {
  const { label } = signalOf(file);
  if (!isRunning(file.state)) return [`**${label}, with no verdict.**`];
  const leaning = file.leaning === null ? "" : ` Leaning: ${prose(file.leaning, 200)}`;
  return [`**${label}.** Phase: ${capitalised(file.phase)}.${leaning}`];
}

function standing(file: CaseFile, conclusion: Conclusion | undefined): string {
  const state = `State as of ${utcMinute(file.updatedAt)}: ${STATE_WORDS[file.state].toLowerCase()}.`;
  const version = conclusion ? [`This is version ${conclusion.version}.`] : [];
  const earlier = file.conclusions
    .filter((other) => other.version < (conclusion ?? file).version)
    .slice(-3)
    .map((other) => `Version ${other.version} said ${other.verdict}.`);
  const decisions = file.approvals.slice(-3).map((approval) => prose(approvalText(approval), 200));
  return [state, ...version, ...earlier, ...decisions].join(" ");
}

function usage(file: CaseFile): string {
  const { modelCalls, inputTokens, outputTokens } = usageOf(file);
  const work = [count(file.rounds.length, "round"), count(file.evidence.length, "tool call")];
  const tokens = `${count(inputTokens, "token")} in and ${outputTokens.toLocaleString("en-US")} out`;
  const scanned = scannedText(file);
  const spend = [modelCalls > 0 && tokens, scanned && `${scanned} scanned`, costText(file)].filter(Boolean);
  return `${[...work, count(modelCalls, "model call"), ...spend].join(", ")}.`;
}
