import { z } from "zod";
import type { Identity } from "../identity.js";
import type { Keyed } from "./keyed.js";
import { readChanged, readDeleted, readPosted } from "./message-events.js";
import { readReaction } from "./reaction-events.js";

const kindSchema = z.object({ type: z.string(), subtype: z.string().nullish() });

/** What an Events API event means to us, if anything. Throws a ZodError if it lacks what its type needs. */
export function readEvent(event: unknown, us: Identity): Keyed | null {
  const { type, subtype } = kindSchema.parse(event);
  switch (type) {
    case "message":
      if (subtype === "message_changed") return readChanged(event, us);
      if (subtype === "message_deleted") return readDeleted(event, us);
      return readPosted(event, us);
    case "app_mention":
      return readPosted(event, us);
    case "reaction_added":
    case "reaction_removed":
      return readReaction(event, us);
    default:
      return null;
  }
}
