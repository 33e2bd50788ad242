import { z } from "zod";

/**
 * Rows: one record per list entry that matches, with the fields `indicator` (as listed), `list` and any
 * others that the list gives, and computed `asked` (the value that matched it).
 */
export const checkIndicators = {
  name: "check_indicators",
  description: "Look up addresses, domains, URLs, e-mail addresses and hashes in the threat lists.",
  input: z.strictObject({ values: z.array(z.string().trim().min(1).max(2000)).min(1).max(200) }),
};
