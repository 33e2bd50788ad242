// What fixed rules can tell about a reply, for when no model reads it.

const COURTESIES = new Set(
  (
    "thanks thank you thx ty ta cheers ok okay k great good nice cool perfect got it ack noted lgtm looks " +
    "sounds makes sense a lot very much many work job bot team all agreed yes yep will do for the " +
    "this that help sure right hm hmm oh ah alright fine kk np understood agree sorry on looking one sec brb"
  ).split(" "),
);

/** It says nothing about the case, as "ok, thanks" does. */
export function isCourtesy(text: string): boolean {
  const words =
    text
      .toLowerCase()
      .replace(/:[\w+-]{1,40}:|\+1\b/g, " ")
      .match(/[\p{L}\p{N}?]+/gu) ?? [];
  return words.every((word) => COURTESIES.has(word));
}

const LEAD_IN = /^(?:(?:(?:can|could) (?:you|I)|please|hey|hi|ok|thanks|and|also|so)[,!]? +)+/i;
const REQUEST = /^(?:show|see the|list|(?:give|tell) me|export|which|who|how (?:many|often))\b/i;
/** In chat the question mark is often left out, so the order of the words counts too. */
const INVERTED = /^(?:did\b|has any|(?:what|when|where|why|how)(?: \w+)? (?:did|does|do|has|have|else)\b)/i;
/** Its first clause ends in a question mark, or it opens with a word that asks. */
const MARKED =
  /^(?:(?:what|when|where|why|how|does|do|has|have|is|are|was|were)\b.*|(?:[^,.;!\n]|\.\b)*)\?/is;
const NEW_LEAD = /^(?:(?:what|how) (?:about|if)|check|look|try)\b/i;
const DOUBT = /n['’]t\b|\b(?:you|we(?! see| have| know)|not|sure|maybe|could|should)\b/i;

/** It asks for data or an explanation. */
export function isQuestion(text: string): boolean {
  const asked = text.trim().replace(LEAD_IN, "");
  const steers = NEW_LEAD.test(asked) || DOUBT.test(asked);
  return REQUEST.test(asked) || (!steers && (INVERTED.test(asked) || MARKED.test(asked)));
}

export function asksForRows(text: string): boolean {
  return /\b(?:show|list|give|export|see)\b.{0,30}\b(?:rows|records|evidence|logs|events)\b/i.test(text);
}
