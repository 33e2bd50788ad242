/** The two joiners stay, since Persian, Indic scripts and emoji need them. */
const HIDDEN = /(?![\n\r\t\u200c\u200d])[\p{Cc}\p{Cf}\p{Cs}]/gu;

/** Spells out characters that hide or reorder text. In a log they may be the very thing to notice. */
export function reveal(text: string): string {
  return text.replace(HIDDEN, (character) => {
    const code = (character.codePointAt(0) ?? 0).toString(16).toUpperCase();
    return `‹U+${code.padStart(4, "0")}›`;
  });
}

/** For text that was copied from the page. */
export function unreveal(text: string): string {
  return text.replace(/‹U\+([\dA-F]{4,5})›/g, (_spelt, code: string) =>
    String.fromCodePoint(parseInt(code, 16)),
  );
}
