import type { NextFunction, Request, Response } from "express";

const LOOPBACK_HOST = /^(localhost|127\.0\.0\.1|\[::1\])(:\d{1,5})?$/i;
const LOOPBACK_PEER = /^(::1$|(::ffff:)?127\.)/;

/**
 * The sandbox has no sign-in, yet it shows what is in the logs. The peer check keeps other machines out, the
 * Host check stops DNS rebinding, and the Origin check stops other sites' pages, local ones included.
 */
export function loopbackOnly(request: Request, response: Response, next: NextFunction): void {
  const { host = "", origin } = request.headers;
  const isLocal = LOOPBACK_PEER.test(request.socket.remoteAddress ?? "") && LOOPBACK_HOST.test(host);
  const isOwnPage = origin === undefined || origin === `http://${host}`;
  if (isLocal && isOwnPage) next();
  else
    response.status(403).json({ error: "The sandbox answers only its own page, on localhost or 127.0.0.1." });
}
