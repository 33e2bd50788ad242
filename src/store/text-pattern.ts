// Postgres's `lower` and `~*` follow the server's locale: some know only ASCII, and Turkish ones lower I to ı.
// So a search spells out each form of each letter, and asks nothing of the locale or the encoding.
import { grouped, unique } from "../domain/text.js";

const LAST_CASED_LETTER = 0x1e943;
/** A letter with its accents, a gap, or the two letters that ß stands for. */
const PIECE = /\s+|ss|.\p{M}*/gisu;
/** Marks of bold and code, which are not in text that was copied from the screen. */
const MARKUP = "[*`]?";

let forms: Map<string, string[]> | undefined;

/** The same for a letter in any case. Greek capitals drop their accents, and the capital of i may be İ. */
function fold(piece: string): string {
  const lower = piece.toLowerCase().toUpperCase().toLowerCase().normalize("NFD");
  return lower.replace(/(?<=\p{sc=Greek})\p{M}+|(?<=i)\u0307/gu, "").replace(/\s+/, " ");
}

function formsOf(piece: string): string[] {
  forms ??= grouped(
    Array.from({ length: LAST_CASED_LETTER + 1 }, (_, code) => String.fromCodePoint(code)).filter((letter) =>
      /[\p{Changes_When_Casemapped}\s]/u.test(letter),
    ),
    fold,
  );
  const all = unique([piece, ...(forms.get(fold(piece)) ?? [])]);
  return all.map((form) => form.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
}

const anyOf = (patterns: string[]): string => `(?:${patterns.join("|")})`;

function piecePattern(piece: string): string {
  if (piece.trim() === "") return `${anyOf(formsOf(" "))}+`;
  const letters = Array.from(fold(piece), (letter) => anyOf(formsOf(letter)));
  return anyOf([...formsOf(piece), ...(letters.length > 1 ? [letters.join("")] : [])]);
}

/** For `~`. It finds the text in any letter case and with any white space, and no character of it has a meaning. */
export function textPattern(text: string): string {
  return (text.match(PIECE) ?? []).map(piecePattern).join(MARKUP);
}
