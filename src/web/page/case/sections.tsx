import type { ReactNode } from "react";
import type { CaseFile } from "../../../domain/case.js";
import { checklistOf } from "../../../domain/checklist.js";
import type { Conclusion } from "../../../domain/conclusion.js";
import { markText, ownProgress } from "../../../report/checklist.js";
import { sectionsOf, type Point, type Section } from "../../../report/sections.js";
import { Points } from "../parts/frame.js";
import { Run } from "./checks.js";
import { Cited, type OfCase } from "./links.js";

const CLASSES: Partial<Record<Section["name"], string>> = {
  heldBack: "callout warning",
  caveats: "callout",
  concerns: "callout danger",
  checks: "checks",
};

/** The Timeline and the replies have places of their own on the page. */
export function Sections({ file, conclusion }: OfCase & { conclusion?: Conclusion }): ReactNode {
  const checklist = conclusion?.version === file.version && checklistOf(file);
  return sectionsOf(file, conclusion).map(({ name, title, points, note }) => {
    if (name === "timeline" || name === "replies") return null;
    if (name === "nextSteps" && checklist) {
      const steps = checklist.steps.map(({ text, mark }) => `${text} · ${mark ? markText(mark) : "To do"}`);
      return <Points key={name} title="Checklist" items={steps} note={ownProgress(file) ?? ""} />;
    }
    const items = points.map((point) => drawn(file, point));
    const list = <Points key={name} className={CLASSES[name]} title={title} items={items} note={note} />;
    if (name !== "challenge") return list;
    return (
      <details key={name} className="challenge">
        <summary>{title}</summary>
        {list}
      </details>
    );
  });
}

function drawn(file: CaseFile, point: Point): ReactNode {
  if (point.kind === "check") return <Run file={file} run={point.run} />;
  if (point.kind === "revision")
    return (
      <>
        <em>{point.directive}</em> {point.answer}
      </>
    );
  return (
    point.kind === "statement" && (
      <>
        {point.lead && `${point.lead}: `}
        <Cited file={file} statement={point} />
      </>
    )
  );
}
