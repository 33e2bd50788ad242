import { restOfBurst } from "../../domain/burst.js";
import { isSetAside, NO_ANSWER_NEEDED, type CaseFile } from "../../domain/case.js";
import { count, unique } from "../../domain/text.js";
import { fitMessage, type Message } from "./fit.js";
import { ESSENTIAL, item } from "./layout.js";
import { bold, multiline } from "./spans.js";

const MOST_ANSWERS = 10;

/** Stands in for the receipts and answers of a burst's later replies. The newest answers are kept longest. */
export function burstMessage(file: CaseFile, from: number): Message {
  const replies = restOfBurst(file, from).filter((reply) => !isSetAside(reply));
  // An outcome that belongs to a version is shown in its round or its conclusion.
  const answers = unique(
    replies.flatMap(({ outcome }) =>
      outcome?.version === null && outcome.text !== NO_ANSWER_NEEDED ? outcome.text : [],
    ),
  );
  const howMany = count(replies.length, "more reply", "more replies");
  const kept = `Replies are coming fast, so this one message answers them. Kept in the Journal: ${howMany}.`;
  const items = answers.map((text, index) => item("bullet", answers.length - index, multiline(text, 2000)));
  return fitMessage({
    about: file,
    groups: [
      { items: [item("line", ESSENTIAL, kept)] },
      { title: [bold("Answers")], items, most: MOST_ANSWERS },
    ],
    whenShortened: "Shortened to fit. The dashboard has every answer.",
  });
}
