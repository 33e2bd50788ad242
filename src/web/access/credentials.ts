import { createHash, createHmac, timingSafeEqual } from "node:crypto";

export const SESSION_MS = 7 * 24 * 3_600_000;

/** Compares hashes, so that the time it takes gives away neither content nor length. */
export function isSame(given: string, expected: string): boolean {
  const digest = (text: string): Buffer => createHash("sha256").update(text).digest();
  return timingSafeEqual(digest(given), digest(expected));
}

/** An expiry, signed with the token. Every server with the token accepts it, and none once the token changes. */
export function newSession(token: string, now: number): string {
  return sessionUntil(token, now + SESSION_MS);
}

export function isSession(given: string, token: string, now: number): boolean {
  const until = Number(given.split(".")[0]);
  return until > now && isSame(given, sessionUntil(token, until));
}

function sessionUntil(token: string, until: number): string {
  return `${until}.${createHmac("sha256", token).update(`casethread session ${until}`).digest("base64url")}`;
}
