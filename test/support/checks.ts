// Checks for the incident in incident.ts, and scripts that name them.
import { CRON_JOB } from "./incident.js";
import { conclusion, final, type Call, type Script } from "./scripted-team.js";

export const aCheck = (changes: object = {}) => ({
  text: "anything was uploaded from {{host}}",
  expect: "none",
  expert: "endpoint",
  source: null,
  terms: ["curl"],
  exclude: [],
  where: [{ field: "host", equals: "{{host}}" }],
  fromMinutes: -5,
  toMinutes: 60,
  ...changes,
});

export const NO_UPLOAD = aCheck();
export const JOB_RAN = aCheck({
  text: "the backup job had not just started on {{host}}",
  expect: "some",
  terms: [CRON_JOB],
  toMinutes: 1,
});

/** The Director names these checks in its draft and its conclusion. */
export const naming = (...wrongIf: object[]): Script => ({
  draft: (call: Call) => ({ journal: [], conclusion: conclusion(call, { wrongIf }) }),
  finalise: (call: Call) => final(call, {}, { wrongIf }),
});
