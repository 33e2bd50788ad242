import { z } from "zod";
import { GAP_KINDS } from "../../domain/timeline.js";
import { findingSchema } from "../expert/index.js";
import { choice } from "../model/structured.js";

// A score on another scale must be repaired, not clamped: 4 out of 10 would become Trustworthy.
const score = z.number().min(0).max(1);
const reason = z.string().default("");

export const review = z.object({
  scores: z.array(z.object({ findingId: z.string(), reason, score })),
  missed: z.array(findingSchema.extend({ reason, score })),
  injections: findingSchema.shape.citations.default([]),
  packets: z.array(
    z.object({
      expert: z.string().trim().toLowerCase(),
      issues: z.array(z.string()),
      assign: choice(["worker", "stop", "human"]),
      evidenceIds: z.array(z.string()).default([]),
    }),
  ),
  summary: z.string(),
});

export const timeline = z.object({
  events: z.array(
    z.object({
      at: z.string().describe("ISO 8601 UTC"),
      text: z.string(),
      findingIds: z.array(z.string()),
      isAlert: z.boolean(),
    }),
  ),
  clocks: z
    .array(
      z.object({
        name: z.string().describe("A host or a log source"),
        secondsAhead: z.number().describe("Negative if it is behind"),
        findingIds: z.array(z.string()),
      }),
    )
    .default([]),
  gaps: z.array(z.object({ kind: choice(GAP_KINDS), text: z.string() })),
  summary: z.string().describe("One short sentence"),
  score,
});

export const challenge = z.object({
  objections: z.array(z.string()),
  directives: z.array(z.string()).describe("At most five"),
});
