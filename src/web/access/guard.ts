import { Router, type CookieOptions, type NextFunction, type Request, type Response } from "express";
import type { Logger } from "../../domain/logger.js";
import { readForm } from "../body.js";
import { HttpError } from "../errors.js";
import { isSame, isSession, newSession, SESSION_MS } from "./credentials.js";
import { SIGN_IN_POLICY, signInPage } from "./sign-in-page.js";

export const COOKIE = "casethread_session";
const LARGEST_FORM = 16_384;
const HOME = "/dashboard";
const WRONG_TOKEN = "That is not the token.";
const NO_TOKEN = 'This needs the API token. Send it in the header "Authorization: Bearer <token>".';

export interface Lock {
  token: string;
  /** Our origin as a browser sees it, when a proxy changes the Host header. */
  publicUrl: string | null;
}

/** Lets no request past without the token, or the cookie that a browser gets for it. */
export function guard({ token, publicUrl }: Lock, logger: Logger): Router {
  async function signIn(request: Request, response: Response): Promise<void> {
    const form = await readForm(request, LARGEST_FORM).catch(() => new URLSearchParams());
    const next = ownPath(form.get("next"));
    if (!isSame(form.get("token")?.trim() ?? "", token)) {
      logger.warn({ peer: request.socket.remoteAddress }, "A sign-in was refused");
      return refuse(request, response, { next, problem: WRONG_TOKEN });
    }
    requireOwnPage(request, publicUrl);
    response.cookie(COOKIE, newSession(token, Date.now()), { ...cookieOptions(request), maxAge: SESSION_MS });
    response.redirect(303, next);
  }

  function check(request: Request, response: Response, next: NextFunction): void {
    const bearer = /^Bearer +(.+)$/i.exec(request.get("authorization") ?? "")?.[1];
    if (bearer !== undefined && isSame(bearer, token)) return next();
    if (!sessionsIn(request).some((session) => isSession(session, token, Date.now()))) {
      const problem = bearer === undefined ? null : WRONG_TOKEN;
      // Signing in ends in a GET, which cannot take up any other request.
      const path = request.method === "GET" ? request.originalUrl : null;
      return refuse(request, response, { next: ownPath(path), problem });
    }
    if (request.method !== "GET" && request.method !== "HEAD") requireOwnPage(request, publicUrl);
    next();
  }

  return Router()
    .post("/sign-in", signIn)
    .use(check)
    .get(["/sign-in", "/sign-out"], (_request, response) => response.redirect(HOME))
    .post("/sign-out", (request, response) => {
      response.clearCookie(COOKIE, cookieOptions(request)).redirect(303, HOME);
    });
}

/** Lax, because with Strict every link from Slack would ask for the token again. */
function cookieOptions(request: Request): CookieOptions {
  return { httpOnly: true, sameSite: "lax", secure: request.get("origin")?.startsWith("https:") };
}

function sessionsIn(request: Request): string[] {
  const cookies = (request.get("cookie") ?? "").split(";").map((cookie) => cookie.trim());
  return cookies
    .filter((cookie) => cookie.startsWith(`${COOKIE}=`))
    .map((cookie) => cookie.slice(COOKIE.length + 1));
}

/** A browser also sends the cookie for pages on other ports and sibling domains. */
function requireOwnPage(request: Request, publicUrl: string | null): void {
  const { host, origin, "sec-fetch-site": site } = request.headers;
  // Browsers send Sec-Fetch-Site only over HTTPS and to localhost.
  const isOwn = site
    ? site === "same-origin"
    : origin !== undefined && [publicUrl, `http://${host}`, `https://${host}`].includes(origin);
  if (!isOwn) throw new HttpError(403, "A browser may send this only from Casethread's own pages.");
}

/** Where to go after signing in. To a browser, `//host` and `/\host` are other sites. */
function ownPath(path: string | null): string {
  return path !== null && /^\/(?![/\\])[!-~]*$/.test(path) ? path : HOME;
}

function refuse(request: Request, response: Response, form: { next: string; problem: string | null }): void {
  response.status(401).set({ "www-authenticate": 'Bearer realm="Casethread"', "cache-control": "no-store" });
  if (request.accepts(["json", "html"]) === "html")
    response.set("content-security-policy", SIGN_IN_POLICY).send(signInPage(form));
  else response.json({ error: form.problem ?? NO_TOKEN });
}
