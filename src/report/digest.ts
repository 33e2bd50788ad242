// The digest's sections, in the order that it shows them. One with nothing to say is left out.
import type { CaseReader } from "../domain/case-reader.js";
import { currentApproval, type Case } from "../domain/case.js";
import type { Digest, DigestFigures, DigestLine, DigestScope, ReadDigest } from "../domain/digest.js";
import { clip, count, dollars } from "../domain/text.js";
import { DAY_MS } from "../domain/time/stamp.js";
import { glanceAt } from "./queue.js";
import { signalOf } from "./signal.js";
import { capitalised } from "./wording.js";

export interface DigestSources {
  cases: CaseReader;
  figures: DigestFigures;
  /** A sentence for each source that has stopped or is down. */
  silences: (waitMs: number) => Promise<string[]>;
}

type Content = Omit<Digest["sections"][number], "title">;
type Section = (from: DigestSources, scope: DigestScope) => Promise<Content>;

const MOST_LINES = 5;
const MOST_RULES = 3;

const SECTIONS: [title: string, read: Section][] = [
  ["Needs someone", fromQueue("waiting", MOST_LINES)],
  ["Steps left", fromQueue("steps", MOST_LINES)],
  ["Open incidents", openIncidents],
  ["Stopped with no verdict", fromQueue("stopped", 2)],
  ["Approved in advance", approvedInAdvance],
  ["Retracted", retractions],
  ["Silent sources", silentSources],
  ["Noisiest rules", noisiestRules],
  ["Spend", spend],
];

export function digestReader(from: DigestSources): ReadDigest {
  return async (asked) => {
    const scope = { ...asked, since: asked.since ?? new Date(Date.now() - DAY_MS) };
    const sections = await Promise.all(
      SECTIONS.map(async ([title, read]) => ({ title, ...(await read(from, scope)) })),
    );
    return { since: scope.since, sections: sections.filter(({ lines }) => lines.length > 0) };
  };
}

function caseLine(shown: Case): DigestLine {
  const { name, thread, label, work } = glanceAt(shown);
  const facts = [
    clip(shown.alert.title, 80),
    label,
    signalOf(shown).waitsFor === "person" && "needs a person",
    ...work,
  ];
  return { link: { text: name, thread }, text: facts.filter(Boolean).join(" · ") };
}

function fromQueue(list: "waiting" | "steps" | "stopped", size: number): Section {
  return async ({ cases }, { channels }) => {
    const [page] = await cases.queue({ channels, sizes: { [list]: size } });
    return { total: page?.total, lines: page?.cases.map(caseLine) ?? [] };
  };
}

async function openIncidents({ cases }: DigestSources, { channels }: DigestScope): Promise<Content> {
  const sizes = { waiting: MOST_LINES, steps: MOST_LINES, running: MOST_LINES };
  const pages = await cases.queue({ channels, sizes, onlyIncidents: true });
  return {
    total: pages.reduce((sum, { total }) => sum + total, 0),
    lines: pages.flatMap((page) => page.cases.map(caseLine)).slice(0, MOST_LINES),
  };
}

async function approvedInAdvance({ cases, figures }: DigestSources, scope: DigestScope): Promise<Content> {
  const rules = await figures.approvedInAdvance(scope);
  const lines = rules.slice(0, MOST_LINES).map(async (rule): Promise<DigestLine[]> => {
    const file = await cases.read(rule.latestId);
    const by = file && currentApproval(file)?.by;
    const link = { text: count(rule.cases, "case"), thread: file?.thread ?? null };
    return by ? [{ link, text: `${clip(file.alert.title, 80)} · by ${by.name}` }] : [];
  });
  return {
    total: rules.reduce((sum, rule) => sum + rule.cases, 0),
    lines: (await Promise.all(lines)).flat(),
  };
}

async function retractions({ cases, figures }: DigestSources, scope: DigestScope): Promise<Content> {
  const ids = await figures.retracted(scope);
  const files = await Promise.all(ids.slice(0, MOST_LINES).map((id) => cases.read(id)));
  return { total: ids.length, lines: files.flatMap((file) => (file ? caseLine(file) : [])) };
}

async function silentSources({ silences }: DigestSources, { waitMs }: DigestScope): Promise<Content> {
  const all = await silences(waitMs);
  return { total: all.length, lines: all.slice(0, MOST_LINES).map((text) => ({ text })) };
}

async function noisiestRules({ cases, figures }: DigestSources, scope: DigestScope): Promise<Content> {
  const rules = (await figures.noisiestRules(scope)).filter(({ alerts }) => alerts > 1).slice(0, MOST_RULES);
  const lines = rules.map(async (rule): Promise<DigestLine> => {
    const thread = (await cases.read(rule.firstCaseId))?.thread ?? null;
    const text = `${clip(rule.title, 80)} · ${rule.benign} of ${count(rule.cases, "case")} benign`;
    return { link: { text: count(rule.alerts, "alert"), thread }, text };
  });
  return { lines: await Promise.all(lines) };
}

async function spend({ figures }: DigestSources, scope: DigestScope): Promise<Content> {
  const { totalUsd, unpricedCases } = await figures.spending(scope);
  const parts = [
    totalUsd > 0 && `${capitalised(dollars(totalUsd))} on new cases and hunts.`,
    unpricedCases > 0 && `${count(unpricedCases, "case")} used a model whose price is not known.`,
  ];
  return { lines: parts.flatMap((text) => (text ? { text } : [])) };
}
