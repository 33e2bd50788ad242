import type { Quantity } from "../../domain/alert.js";
import { withoutEventIds } from "./ids.js";
import { withoutLinkIds } from "./links.js";
import { ASIDE } from "./patterns.js";
import { type Piece, piecesOf } from "./pieces.js";
import { takeQuantities } from "./quantities.js";
import { withoutStatedTimes, withoutTimes } from "./times.js";

/** The whole text, less what differs between one firing of an alert and the next. */
export function steadyText(text: string): string {
  return piecesOf(text)
    .map((line) => line.map(steadyPiece).join(""))
    .join("\n");
}

/** The counts, sizes and durations in the text, and not those in a labelled command or a tool's link. */
export function quantitiesOf(text: string): Quantity[] {
  return piecesOf(text)
    .flat()
    .filter(({ kind }) => kind !== "command" && kind !== "tool_link")
    .flatMap((piece) => takeQuantities(withoutEventIds(withoutTimes(piece.text))).quantities);
}

function steadyPiece({ kind, text }: Piece): string {
  if (kind === "prose") return takeQuantities(withoutEventIds(withoutTimes(text))).rest;
  if (kind === "unsure") return withoutStatedTimes(text);
  if (kind === "tool_link") return withoutLinkIds(text);
  const isQuotedTime = kind === "exact" && withoutTimes(text.slice(1, -1)) === ASIDE && text.startsWith("`");
  return isQuotedTime ? ASIDE : text;
}
