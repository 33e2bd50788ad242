// The question to the employee, and what the thread shows of their answer.
import type { Button } from "@slack/types";
import type { CaseFile } from "../../domain/case.js";
import {
  ANSWER_WORDS,
  ANSWERS,
  awaitsAcceptance,
  denialOf,
  detailsText,
  type EmployeeQuestion,
  type Proposal,
} from "../../domain/people.js";
import { loginOf } from "../../domain/subject.js";
import { clip } from "../../domain/text.js";
import { employeeText } from "../../report/people.js";
import { ACTIONS, button, buttonRow, versionButton } from "./actions.js";
import { plainText } from "./draw.js";
import { EMOJI } from "./emoji.js";
import { fitMessage, type Message } from "./fit.js";
import { bullets, ESSENTIAL, item, type Item, type Layout } from "./layout.js";
import { mentionOf } from "./mention.js";
import { bold, inline } from "./spans.js";

export function askButton(caseId: number, version: number, proposal: Proposal): Button {
  const label = `Ask ${clip(loginOf(proposal.email), 30)}`;
  const text =
    `They get a direct message: "Was this you? ${detailsText(proposal)}" ` +
    "An intruder in their account would see it too.";
  return {
    ...versionButton(label, ACTIONS.askEmployee, caseId, version),
    confirm: {
      title: plainText(`Ask ${clip(proposal.email, 90)}?`),
      text: plainText(text),
      confirm: plainText("Send"),
      deny: plainText("Cancel"),
    },
  };
}

/** A fixed template. Nothing in it leads to the case. */
export function employeeMessage(file: CaseFile, { details, token, answer }: EmployeeQuestion): Message {
  const open = ANSWERS.filter((each) => answer === null || (each === "no" && answer !== "no"));
  const buttons = open.map((each) => button(ANSWER_WORDS[each], ACTIONS[each], token));
  const next = answer === "no" ? "The security team has been alerted." : "If it was not you, press No.";
  const closing = answer
    ? `Thank you. You answered ${ANSWER_WORDS[answer]}. ${next}`
    : "Just press a button. We will never ask here for a password or a code.";
  const lines = details.map(([label, value]) => [bold(`${label}: `), inline(value, 100)]);
  return message(
    file,
    [
      item("line", ESSENTIAL, "The security team is checking this activity."),
      ...bullets(ESSENTIAL, lines),
      item("line", ESSENTIAL, closing),
    ],
    { header: { text: "Was this you?" }, controls: buttons.length > 0 ? [buttonRow(buttons)] : [] },
  );
}

export function yesMessage(file: CaseFile): Message {
  const items = employeeText(file).map((text) => item("line", ESSENTIAL, inline(text, 400)));
  if (!awaitsAcceptance(file)) return message(file, items);
  const caution = "A stolen session can press Yes too. Accepting makes it your word, and reopens the case.";
  const accept = versionButton("Accept", ACTIONS.acceptYes, file.id, file.version);
  return message(file, [...items, item("small", ESSENTIAL, caution)], { controls: [buttonRow([accept])] });
}

export function denialMessage(file: CaseFile, onCall: string | null): Message {
  const items = [
    item("line", ESSENTIAL, `Case ${file.id}: `, inline(file.alert.title, 200)),
    item("line", ESSENTIAL, inline(file.employee ? detailsText(file.employee) : "", 300)),
    item("line", ESSENTIAL, "Treat the account as stolen until you know otherwise."),
  ];
  const header = inline(`${EMOJI.red.character} ${denialOf(file)}`, 140);
  return message(file, items, { header, mention: mentionOf(onCall) });
}

function message(file: CaseFile, items: Item[], more: Partial<Layout> = {}): Message {
  return fitMessage({ about: file, groups: [{ items }], ...more });
}
