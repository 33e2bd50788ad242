import type { ModalView } from "@slack/types";
import type { CaseFile } from "../../domain/case.js";
import { sectionsOf } from "../../report/sections.js";
import { standingOf } from "../../report/standing.js";
import { ESSENTIAL, item } from "./layout.js";
import { messageModal, modal } from "./modals.js";
import { sectionGroup } from "./sections.js";
import { bold, inline } from "./spans.js";

/** A conclusion in full. What its message leaves out comes first. */
export function detailsModal(file: CaseFile, version: number): ModalView {
  const conclusion = file.conclusions.find((each) => each.version === version);
  if (!conclusion) return messageModal("Details", `Version ${version} is not on record.`);
  const { title, warning, needsPerson } = standingOf(file, conclusion);
  const opening = [
    bold(inline(title, 200)),
    bold(warning ?? ""),
    inline(needsPerson ? `Needs a person: ${needsPerson}` : "", 900),
    inline(conclusion.summary, 2000),
  ];
  const sections = sectionsOf(file, conclusion).toSorted(
    (a, b) => Number(a.inMessage !== undefined) - Number(b.inMessage !== undefined),
  );
  return modal("Details", {
    about: file,
    groups: [
      { items: opening.map((span) => item("line", ESSENTIAL, span)) },
      ...sections.map((section) => sectionGroup(section)),
    ],
    whenShortened: `Shortened to fit. "casethread show ${file.id} --json" prints all of it.`,
  });
}
