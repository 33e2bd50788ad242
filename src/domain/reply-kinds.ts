// What fixed rules can tell about a reply, for when no model reads it.

const COURTESIES = new Set(
  (
    "thanks thank you thx ty ta cheers ok okay k great good nice cool perfect got it ack noted lgtm looks " +
    "sounds makes sense a lot very much many work job bot team all agreed yes yep will do for the " +
    "this that help sure right hm hmm oh ah"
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

const REQUEST = /^(?:show|list|give me|export|which|who|how (?:many|often))\b/i;
const QUERY = /^(?:what|when|where|why|how|did|does|do|has|have|is|are|was|were|any)\b.*\?$/is;
/** A new lead, or a doubt about the work. */
const STEERING = /^(?:what|how) (?:about|if)\b|\b(?:you|we)\b/i;

/** It asks for data or an explanation. */
export function isQuestion(text: string): boolean {
  const asked = text.trim().replace(/^(?:(?:can|could) you |please,? )+/i, "");
  return REQUEST.test(asked) || (QUERY.test(asked) && !STEERING.test(asked));
}

export function asksForRows(text: string): boolean {
  return /\b(?:show|list|give|export|see)\b.{0,30}\b(?:rows|records|evidence|logs|events)\b/i.test(text);
}
