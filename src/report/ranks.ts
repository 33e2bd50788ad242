/** What a message or the report keeps when it runs out of room: the lowest first. */
export const RANK = {
  verdict: 0,
  limits: 1,
  concerns: 1,
  facts: 2,
  nextSteps: 1,
  precedent: 3,
  gaps: 3,
  replies: 3,
  notSeen: 3.5,
  timeline: 4,
  findings: 4,
  dropped: 5,
  revisions: 5,
  objections: 6,
  alert: 6,
  weak: 8,
} as const;

/** The same for a conclusion's message, which runs out of words. Ranks up to `steps` always fit. */
export const MESSAGE_RANK = {
  heldBack: 0,
  steps: 0.1,
  why: 0.2,
  concerns: 0.3,
  people: 0.35,
  deciding: 0.4,
  caveats: 0.5,
  checks: 0.6,
  replies: 0.7,
  restOfWhy: 0.8,
  doubt: 3,
  /** Added for each of a section's later points, so that every section has its first before any has its second. */
  eachFurther: 1,
} as const;
