// The lists of what approvers have put in force: precedents, standing approvals and facts.
import type { Precedent } from "../../domain/checks.js";
import type { Fact } from "../../domain/people.js";
import type { Counted } from "../../domain/standing-approval.js";
import { count } from "../../domain/text.js";
import { factText } from "../../report/people.js";
import { rankAt } from "../../report/shed.js";
import { utcMinute } from "../../report/wording.js";
import { fitMessage, type Message } from "./fit.js";
import { ESSENTIAL, bullets, item, type Group } from "./layout.js";
import { bold, inline, italic } from "./spans.js";

const MOST_PRECEDENTS = 20;

export function precedentListMessage(precedents: readonly Precedent[]): Message {
  const items = precedents.map((precedent, index) => {
    const { caseId, rule, headline, checks, approvedBy, expiresAt } = precedent;
    const day = expiresAt.slice(0, 10);
    const facts = `${count(checks.length, "check")} · approved by ${approvedBy.name} · until ${day}`;
    const what = inline(`${rule}: ${headline}`, 200).text;
    return item("line", rankAt(1, index), bold(`Case ${caseId}`), ` ${what}\n`, italic(inline(facts, 160)));
  });
  const advice =
    items.length > 0
      ? "An approver can end one with /investigate revoke <case number>."
      : "There are no precedents in the channels that you can read.";
  return listMessage({ title: [bold("Precedents")], items, most: MOST_PRECEDENTS }, advice);
}

export function standingListMessage(all: readonly Counted[]): Message {
  const items = all.map(({ caseId, rule, by, expiresAt, covered, hasChecks, endReason }, index) => {
    const idle = hasChecks ? "" : ", but idle until a person approves new checks";
    const term = endReason === null ? `until ${utcMinute(expiresAt)}${idle}` : `ended: ${endReason}`;
    const facts = inline(`by ${by.name} · ${count(covered, "case")} approved · ${term}`, 240);
    const what = inline(rule, 120).text;
    return item("line", rankAt(1, index), bold(`Case ${caseId}`), ` ${what}\n`, italic(facts));
  });
  const advice =
    items.length > 0
      ? "An approver can end one with /investigate preapprove <case number> off."
      : "There are no standing approvals in the channels that you can read.";
  return listMessage({ title: [bold("Standing approvals")], items }, advice);
}

export function factListMessage(facts: readonly Fact[]): Message {
  const lines = facts.map((fact) => [inline(factText(fact), 700)]);
  const advice =
    facts.length > 0
      ? "An approver can end one with /investigate forget <number>."
      : "There are none in the channels that you can read. An approver adds one with /investigate remember.";
  const list = { title: [bold("Facts")], items: bullets(1, lines) };
  return listMessage(list, advice, "/investigate facts <word> finds the others.");
}

function listMessage(list: Group, advice: string, whenShortened?: string): Message {
  return fitMessage({ groups: [list, { items: [item("small", ESSENTIAL, advice)] }], whenShortened });
}
