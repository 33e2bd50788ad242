/** What the report keeps when it runs out of room: the lowest first. */
export const RANK = {
  verdict: 0,
  limits: 1,
  concerns: 1,
  facts: 2,
  nextSteps: 3,
  gaps: 3,
  replies: 3,
  timeline: 4,
  findings: 4,
  notSeen: 4,
  dropped: 5,
  challenge: 6,
  alert: 6,
  weak: 8,
} as const;
