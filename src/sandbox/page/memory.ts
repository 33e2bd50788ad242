// Who the visitor is and where, across a reload. It is kept for each tab, so two tabs can be two people.
import { z } from "zod";
import { parseJson } from "../../domain/json.js";
import { keyOf, PEOPLE } from "../protocol.js";
import { IDS } from "../slack/directory.js";
import type { Message } from "../slack/records.js";

const KEY = "casethread-sandbox";

const memorySchema = z.object({
  user: z.enum(PEOPLE),
  place: z.string(),
  /** `newest` stands until there is an alert to open, so that a newcomer sees an investigation at once. */
  opened: z.union([z.literal("newest"), z.object({ channel: z.string(), ts: z.string() })]).optional(),
});
type Memory = z.infer<typeof memorySchema>;

export function recall(messages: Message[]): Memory {
  try {
    const memory = memorySchema.parse(parseJson(sessionStorage.getItem(KEY) ?? ""));
    const { opened } = memory;
    const isGone = typeof opened === "object" && !messages.map(keyOf).includes(keyOf(opened));
    return isGone ? { ...memory, opened: undefined } : memory;
  } catch {
    return { user: IDS.maya, place: IDS.alerts, opened: "newest" };
  }
}

export function remember(memory: Memory): void {
  try {
    sessionStorage.setItem(KEY, JSON.stringify(memory));
  } catch {
    // The page works without it in a browser that blocks storage.
  }
}
