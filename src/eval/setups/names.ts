export const SETUPS = ["team", "no-critic", "single", "sweep"] as const;
export type Setup = (typeof SETUPS)[number];
