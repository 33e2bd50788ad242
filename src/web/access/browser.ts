// What a browser says of itself: its cookie, and which page it is sending from.
import type { CookieOptions, Request } from "express";
import { HttpError } from "../errors.js";

export const HOME = "/dashboard";
export const COOKIE = "casethread_session";
const SECRET = new RegExp(`(?<=(?:^|;)\\s?${COOKIE}=)[0-9a-f]{64}`, "g");

/** Lax, because with Strict every link from Slack would ask for a sign-in again. */
export function cookieOptions(request: Request): CookieOptions {
  return { httpOnly: true, sameSite: "lax", secure: request.get("origin")?.startsWith("https:") };
}

/** A browser may hold several cookies of one name. */
export function secretsIn(request: Request): string[] {
  return request.get("cookie")?.match(SECRET) ?? [];
}

/** A browser also sends the cookie for pages on other ports and sibling domains. */
export function requireOwnPage(request: Request, publicUrl: string | null): void {
  const { host, origin, "sec-fetch-site": site } = request.headers;
  // Browsers send Sec-Fetch-Site only over HTTPS and to localhost.
  const isOwn = site
    ? site === "same-origin"
    : origin !== undefined && [publicUrl, `http://${host}`, `https://${host}`].includes(origin);
  if (!isOwn) throw new HttpError(403, "A browser may send this only from Casethread's own pages.");
}

/** Where to go after signing in. To a browser, `//host` and `/\host` are other sites. */
export function ownPath(path: string | null): string {
  return path !== null && /^\/(?![/\\])[!-~]*$/.test(path) ? path : HOME;
}
