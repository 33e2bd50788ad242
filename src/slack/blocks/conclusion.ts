import type { Button } from "@slack/types";
import type { CaseFile } from "../../domain/case.js";
import { precedentHolds } from "../../domain/checks.js";
import type { Conclusion } from "../../domain/conclusion.js";
import { withoutIds } from "../../domain/ids.js";
import { foldedLineOf } from "../../report/folded.js";
import { openProposal } from "../../report/people.js";
import { MESSAGE_RANK } from "../../report/ranks.js";
import { messageSections, type Section } from "../../report/sections.js";
import { rankAt } from "../../report/shed.js";
import { standingOf, type Standing } from "../../report/standing.js";
import { sentencesIn } from "../../report/visible.js";
import { NO_MODEL, cutAlertNote, escalationOf } from "../../report/wording.js";
import { ACTIONS, buttonRow, decisionButtons, detailsButton, versionButton } from "./actions.js";
import { escaped } from "./draw.js";
import { EMOJI } from "./emoji.js";
import { fitMessage, type Message } from "./fit.js";
import { lineMessage } from "./folded.js";
import { ESSENTIAL, item, type Group, type Item } from "./layout.js";
import { LIMITS } from "./limits.js";
import { mentionOf } from "./mention.js";
import { askButton } from "./people.js";
import { sectionGroup } from "./sections.js";
import { bold, brief, inline, textOf } from "./spans.js";

/** Besides the steps. With the buttons' labels, that is within 150. */
const MOST_WORDS = 145;
/** The header, the call for a person and the first reason for holding back are so short that they always fit. */
const WORDS = { header: 15, needsPerson: 20, summary: 55, point: 25 };
/** What the steps may take of a message's top-level text. */
const STEPS_BYTES = 2_800;

export function conclusionMessage(
  file: CaseFile,
  conclusion: Conclusion,
  onCall: string | null,
  summaryUrl?: string | null,
  hasJira = false,
): Message {
  const { version } = conclusion;
  const standing = standingOf(file, conclusion);
  const line = foldedLineOf(file, conclusion);
  const proposal = line ? null : openProposal(file, conclusion);
  const offersTicket = hasJira && !line && version === file.version && !file.links.ticket;
  const button = (label: string, action: string): Button => versionButton(label, action, file.id, version);
  const buttons = [
    ...((line ?? standing).canBeDecided ? decisionButtons(file.id, version) : []),
    ...(proposal ? [askButton(file.id, version, proposal)] : []),
    ...(offersTicket ? [button("File ticket", ACTIONS.ticket)] : []),
    detailsButton(file.id, version),
    ...(file.folded ? [button("Rounds", ACTIONS.rounds)] : []),
    button("Evidence", ACTIONS.evidence),
  ];
  if (line) return lineMessage(file, line, buttons, onCall, summaryUrl);
  return fitMessage({
    about: file,
    header: brief(`${EMOJI[standing.colour].character} ${standing.title}`, WORDS.header, LIMITS.header),
    mention: mentionOf(onCall),
    groups: [
      opening(conclusion, standing),
      ...messageSections(file, conclusion).map((section) =>
        section.name === "nextSteps" ? stepsGroup(section, file) : pointsGroup(section),
      ),
      closing(file, conclusion, standing),
    ],
    controls: [buttonRow(buttons)],
    mostWords: MOST_WORDS - (proposal ? 2 : 0) - (offersTicket ? 2 : 0) - (file.folded ? 1 : 0),
    whenShortened: "Details has the rest.",
  });
}

function opening({ summary }: Conclusion, { warning, needsPerson }: Standing): Group {
  const person = needsPerson ? [bold("✋ Needs a person: "), brief(needsPerson, WORDS.needsPerson, 300)] : [];
  const why = brief(summary, WORDS.summary, 700);
  const sentences = sentencesIn(why.untrusted?.text ?? "").map((sentence, index) => {
    const rank = index === 0 ? MESSAGE_RANK.why : rankAt(MESSAGE_RANK.restOfWhy, index);
    return item("sentence", rank, { ...inline(sentence, 700), cut: why.cut });
  });
  return {
    items: [item("line", ESSENTIAL, bold(warning ?? "")), item("line", ESSENTIAL, ...person), ...sentences],
  };
}

function pointsGroup(section: Section): Group {
  const { title, items } = sectionGroup(section, (text) => brief(text, WORDS.point, 400));
  // Not the order shown: the newest replies come last, and are kept longest.
  const order = items.toSorted((a, b) => a.rank - b.rank);
  const rankOf = (each: Item): number =>
    (section.inMessage ?? 0) + order.indexOf(each) * MESSAGE_RANK.eachFurther;
  return { title, items: items.map((each) => ({ ...each, rank: rankOf(each) })) };
}

/** No step is left out. If Slack has no room for them whole, the longest are cut. */
function stepsGroup(section: Section, file: CaseFile): Group {
  for (let most = 900; ; most = Math.floor(most * 0.7)) {
    const { title, items } = sectionGroup(section, (text) => inline(withoutIds(text, file), most));
    const lines = items.map(({ spans }) => `10. ${escaped(textOf(spans))}`);
    if (Buffer.byteLength(JSON.stringify(lines)) <= STEPS_BYTES || most < 30)
      return { title, items: items.map((each) => ({ ...each, rank: MESSAGE_RANK.steps })) };
  }
}

function closing(file: CaseFile, conclusion: Conclusion, { decisions, approving }: Standing): Group {
  const { setBy } = conclusion;
  const decided = setBy ? `Verdict set by ${setBy.name}, so it needs no approval.` : (decisions.at(-1) ?? "");
  const notes = [
    `Case ${file.id}, version ${conclusion.version}`,
    escalationOf({ ...file, escalate: conclusion.escalate }),
    file.precedent && precedentHolds(file) && `precedent: case ${file.precedent.caseId}`,
    conclusion.mode === "sweep" && !setBy && NO_MODEL,
    file.alert.cut > 0 && cutAlertNote(file.alert),
  ];
  return {
    items: [
      item("small", MESSAGE_RANK.deciding, inline(decided, 240)),
      item("small", MESSAGE_RANK.deciding, approving ?? ""),
      item("small", MESSAGE_RANK.deciding, notes.filter(Boolean).join(" · ")),
    ],
  };
}
