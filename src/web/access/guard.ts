import { createHash, timingSafeEqual } from "node:crypto";
import { Router, type NextFunction, type Request, type Response } from "express";
import type { Logger } from "../../domain/logger.js";
import { LINK_PATH, type Sessions } from "../../domain/sessions.js";
import { readForm } from "../body.js";
import { HttpError } from "../errors.js";
import { countAttempts, WINDOW_S } from "./attempts.js";
import { COOKIE, cookieOptions, HOME, ownPath, requireOwnPage, secretsIn } from "./browser.js";
import type { People } from "./people.js";
import { scope } from "./scope.js";
import { LINK_PAGE, SIGN_IN_POLICY, signInPage } from "./sign-in-page.js";
import { admit, TOKEN_HOLDER } from "./viewer.js";

const LARGEST_FORM = 16_384;
const LIFE_MS = { person: 12 * 3_600_000, token: 7 * 24 * 3_600_000 };

const NO_TOKEN = new HttpError(
  401,
  'This needs the API token. Send it in the header "Authorization: Bearer <token>".',
);
const WRONG_TOKEN = new HttpError(401, "That is not the token.");
const WRONG_LINK = new HttpError(401, "That link has been used, or has expired. Get a new one in Slack.");
const TOO_MANY = new HttpError(429, "Too many wrong tries have come from your address. Wait a minute.");
const NO_SLACK = new HttpError(403, "This server has no Slack, so it cannot check your access.");

export interface Lock {
  /** Null in a sandbox that has none, where whoever has not signed in is taken to hold it. */
  token: string | null;
  /** Our origin as a browser sees it, when a proxy changes the Host header. */
  publicUrl: string | null;
  sessions: Sessions;
  /** Null with no Slack. */
  people: People | null;
}

/** Lets no request past without the token or a session, and a person's only as far as `scope` allows. */
export function guard({ token, publicUrl, sessions, people }: Lock, logger: Logger): Router {
  const isTooMany = countAttempts();

  /** Null if it is accepted. */
  async function tokenRefusal(request: Request, given: string): Promise<HttpError | null> {
    const isRight = token !== null && isSame(given, token);
    if (await isTooMany(request, isRight ? null : given)) return TOO_MANY;
    return isRight ? null : WRONG_TOKEN;
  }

  /** Whose the form's link is, or null for the token. Nobody can guess a link, so a right one works. */
  async function holderOf(request: Request, form: URLSearchParams): Promise<string | null | HttpError> {
    const link = form.get("link");
    if (link === null) return tokenRefusal(request, form.get("token")?.trim() ?? "");
    return (await sessions.useLink(link)) ?? ((await isTooMany(request, link)) ? TOO_MANY : WRONG_LINK);
  }

  async function signIn(request: Request, response: Response): Promise<void> {
    const form = await readForm(request, LARGEST_FORM).catch(() => new URLSearchParams());
    const next = ownPath(form.get("next"));
    const user = await holderOf(request, form);
    if (user instanceof HttpError) {
      if (user !== TOO_MANY) logger.warn({ peer: request.socket.remoteAddress }, "A sign-in was refused");
      return refuse(request, response, next, user);
    }
    await sessions.end(secretsIn(request), token);
    const maxAge = user === null ? LIFE_MS.token : LIFE_MS.person;
    const secret = await sessions.open({ user }, token, maxAge);
    if (user !== null) logger.info({ user }, "A person signed in to the dashboard");
    response.cookie(COOKIE, secret, { ...cookieOptions(request), maxAge }).redirect(303, next);
  }

  async function signOut(request: Request, response: Response): Promise<void> {
    await sessions.end(secretsIn(request), token);
    response.clearCookie(COOKIE, cookieOptions(request)).redirect(303, HOME);
  }

  async function check(request: Request, response: Response, next: NextFunction): Promise<void> {
    const bearer = /^Bearer +(.+)$/i.exec(request.get("authorization") ?? "")?.[1];
    const refusal = bearer === undefined || token === null ? NO_TOKEN : await tokenRefusal(request, bearer);
    const find = (): ReturnType<Sessions["find"]> => sessions.find(secretsIn(request), token);
    const session = refusal && (await find());
    // Signing in ends in a GET, which cannot take up any other request.
    const path = ownPath(request.method === "GET" ? request.originalUrl : null);
    if (!session) {
      if (refusal && token !== null) return refuse(request, response, path, refusal);
      admit(request, TOKEN_HOLDER);
      return next();
    }

    if (request.method !== "GET" && request.method !== "HEAD") requireOwnPage(request, publicUrl);
    const viewer = session.user === null ? TOKEN_HOLDER : ((await people?.(session.user)) ?? NO_SLACK);
    if (viewer instanceof HttpError) return refuse(request, response, path, viewer);
    admit(request, { ...viewer, hasSignedOut: async () => !(await find()) });
    next();
  }

  /** Every browser gives its origin in a POST. Without one it is a program, and not another site. */
  function notFromElsewhere(request: Request, _response: Response, next: NextFunction): void {
    if (request.get("origin") !== undefined) requireOwnPage(request, publicUrl);
    next();
  }

  return Router()
    .get(LINK_PATH, (_request, response) => sendPage(response, LINK_PAGE))
    .post("/sign-in", notFromElsewhere, signIn)
    .post("/sign-out", notFromElsewhere, signOut)
    .use(check)
    .get(["/sign-in", "/sign-out"], (_request, response) => response.redirect(HOME))
    .use(scope());
}

/** Compares hashes, so that the time it takes gives away neither content nor length. */
function isSame(given: string, expected: string): boolean {
  const digest = (text: string): Buffer => createHash("sha256").update(text).digest();
  return timingSafeEqual(digest(given), digest(expected));
}

function refuse(request: Request, response: Response, next: string, refusal: HttpError): void {
  response.status(refusal.status);
  response.set({ "www-authenticate": 'Bearer realm="Casethread"', "cache-control": "no-store" });
  if (refusal === TOO_MANY) response.set("retry-after", String(WINDOW_S));
  if (request.accepts(["json", "html"]) !== "html") response.json({ error: refusal.message });
  else sendPage(response, signInPage(next, refusal === NO_TOKEN ? undefined : refusal.message));
}

function sendPage(response: Response, page: string): void {
  response.set("content-security-policy", SIGN_IN_POLICY).send(page);
}
