// The made-up company that the samples happen in. Addresses and domains are those reserved for documentation.

export const ACCOUNT = "111122223333";
export const REGION = "eu-west-1";

/** The logs run from this midnight for `DAYS` days. Every incident falls on the last. */
export const START = Date.UTC(2026, 2, 9);
export const DAYS = 4;

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export interface Employee {
  name: string;
  address: string;
  devbox: string;
}

export const PRIYA: Employee = { name: "priya", address: "198.51.100.23", devbox: "devbox-07" };
export const TOMAS: Employee = { name: "tomas", address: "198.51.100.41", devbox: "devbox-03" };
export const EMPLOYEES: Employee[] = [
  PRIYA,
  TOMAS,
  { name: "amara", address: "198.51.100.57", devbox: "devbox-11" },
  { name: "jonas", address: "198.51.100.88", devbox: "devbox-12" },
];
export const SERVERS = ["web-1", "web-2", "reports-1", "build-4"];

export const DEPLOY_KEY = "AKIAEXAMPLE7DEPLOY42";
export const BUILD_ADDRESS = "192.0.2.40";
export const LISTED_ADDRESS = "203.0.113.66";

/** Not a real token. It is put together here so that secret scanners do not flag the source. */
export const SAMPLE_SECRET = ["ghp", "Sample0Not1Real2Token3For4Casethread"].join("_");

/** When the activity behind each alert happened. */
export const KEY_ALERT_AT = Date.UTC(2026, 2, 12, 2, 16, 41);
export const WHOAMI_AT = Date.UTC(2026, 2, 12, 6, 30, 3);
export const HOOK_AT = Date.UTC(2026, 2, 12, 14, 7, 52);
export const WHOAMI_PID = 48_213;
export const HOOK_PID = 31_877;
