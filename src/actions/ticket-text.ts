// What a Jira issue says. Untrusted text is defanged, and goes only in text nodes, which Jira never parses.
import { currentConclusion, latestTimeline, type CaseFile } from "../domain/case.js";
import type { Incident } from "../domain/incident.js";
import { cardOf } from "../report/card.js";
import { newsOf } from "../report/changed-calls.js";
import { summaryOf } from "../report/incident.js";
import { signalOf } from "../report/signal.js";
import { STATE_WORDS, utcMinute } from "../report/wording.js";
import { inline } from "../slack/blocks/spans.js";
import type { IssueFields } from "./jira.js";
import type { Link } from "./links.js";

/** These keep the summary within Jira's 255 characters, and the description within its 32,767. */
const MOST = { characters: 240, lines: 10, summary: 1000 };
const OURS = "Casethread rewrites this description as the case changes. Put your own notes in comments.";

/** `lead` is the case that has the incident's verdict. `incident` is null if it is in none. */
export function ticketText(lead: CaseFile, incident: Incident | null, links: readonly Link[]): IssueFields {
  const { summary, steps, entities } = newsOf(lead, currentConclusion(lead));
  const whole = incident && summaryOf(incident);
  const events = whole?.events ?? latestTimeline(lead).events;
  const title = whole?.title ?? `Case ${lead.id}: ${signalOf(lead).label.toLowerCase()}`;
  return issueOf(`${title} · ${lead.alert.title}`, [
    ...list(title, whole?.lines ?? []),
    ...list(
      `Case ${lead.id}: ${STATE_WORDS[lead.state]}`,
      cardOf(lead).lines.map(({ lead = "", text }) => lead + text),
    ),
    paragraph(summary, MOST.summary),
    ...list("Next steps", steps, "orderedList"),
    ...list("Cases", whole?.cases ?? []),
    ...list(
      "Entities",
      entities.map(({ kind, value }) => `${kind}: ${value}`),
    ),
    ...list(
      "Timeline",
      events.map(({ at, text }) => `${utcMinute(at)} ${text}`),
    ),
    ...links.map(linkParagraph),
    paragraph(OURS),
  ]);
}

/** For an issue whose case has joined an incident with an older one. */
export function mergedText(caseId: number, kept: Link): IssueFields {
  const text = `Case ${caseId} is now part of the incident in ${kept.text}`;
  return issueOf(text, [paragraph(text), linkParagraph(kept)]);
}

function issueOf(summary: string, content: object[]): IssueFields {
  return {
    summary: inline(summary, MOST.characters).text,
    description: { type: "doc", version: 1, content },
  };
}

/** A text node may not be empty. */
function paragraph(untrusted: string, most = MOST.characters): { type: string; content: object[] } {
  const { text } = inline(untrusted, most);
  return { type: "paragraph", content: text === "" ? [] : [{ type: "text", text }] };
}

function linkParagraph({ text, href }: Link): object {
  return { type: "paragraph", content: [{ type: "text", text, marks: [{ type: "link", attrs: { href } }] }] };
}

function list(title: string, lines: readonly string[], type = "bulletList"): object[] {
  const more = lines.length > MOST.lines ? [`And ${lines.length - MOST.lines} more.`] : [];
  const items = [...lines.slice(0, MOST.lines), ...more].map((line) => ({
    type: "listItem",
    content: [paragraph(line)],
  }));
  const heading = { ...paragraph(title), type: "heading", attrs: { level: 3 } };
  return items.length > 0 ? [heading, { type, content: items }] : [];
}
