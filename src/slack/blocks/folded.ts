// What a folded case shows in place of its thread.
import type { Button, ModalView } from "@slack/types";
import type { CaseFile } from "../../domain/case.js";
import { cardOf } from "../../report/card.js";
import type { FoldedLine } from "../../report/folded.js";
import { buttonRow } from "./actions.js";
import { EMOJI } from "./emoji.js";
import { fitMessage, type Message } from "./fit.js";
import { summaryLink } from "./incident.js";
import { ESSENTIAL, item } from "./layout.js";
import { mentionOf } from "./mention.js";
import { modal } from "./modals.js";
import { roundGroups } from "./round.js";
import { bold, inline } from "./spans.js";

export function lineMessage(
  file: CaseFile,
  line: FoldedLine,
  buttons: Button[],
  onCall: string | null,
  summaryUrl?: string | null,
): Message {
  const title = [`${EMOJI[line.colour].character} Case ${file.id} · `, bold(inline(line.title, 160))];
  return fitMessage({
    about: file,
    mention: mentionOf(onCall),
    groups: [
      {
        items: [
          item("line", ESSENTIAL, ...title, " · ", inline(line.notes.join(" "), 400)),
          ...summaryLink(file, summaryUrl),
        ],
      },
    ],
    controls: [buttonRow(buttons)],
    whenShortened: "Details has the rest.",
  });
}

/** Every round, with all of its findings. With Details, that is what the report holds. */
export function roundsModal(file: CaseFile): ModalView {
  const { stage, facts } = cardOf(file);
  const opening = [
    item("small", ESSENTIAL, [`Case ${file.id}`, stage, ...facts].join(" · ")),
    item("line", ESSENTIAL, inline(file.alert.growth ?? "", 300)),
  ];
  const rounds = file.rounds.flatMap((round) =>
    roundGroups(file, round).map(({ title, items }, index) => ({ title, items, ruled: index === 0 })),
  );
  return modal("Rounds", {
    about: file,
    groups: [{ items: opening }, ...rounds],
    whenShortened: `Some of it is shortened. "casethread show ${file.id} --json" prints all of it.`,
  });
}
