import type { ErrorRequestHandler } from "express";
import { z } from "zod";
import { InputError, messageOf } from "../domain/errors.js";
import type { Logger } from "../domain/logger.js";

/** A refusal whose message is for the client. */
export class HttpError extends Error {
  override readonly name = "HttpError";
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

export function notFound(message: string): never {
  throw new HttpError(404, message);
}

/** As Express and its middleware throw. */
const clientFault = z.object({ status: z.number().min(400).max(499) });

function refusalIn(error: unknown): HttpError | null {
  if (error instanceof HttpError) return error;
  if (error instanceof InputError) return new HttpError(400, error.message);
  const status = clientFault.safeParse(error).data?.status;
  if (status === undefined) return null;
  if (error instanceof URIError) return new HttpError(status, "The path has a broken percent-encoding.");
  // Their messages can hold a file's path or a piece of the body.
  return new HttpError(
    status,
    status === 404 ? "There is nothing at this path." : "The request is not valid.",
  );
}

/** Every failure is JSON with an `error`. The cause of one of our own goes only to the log. */
export function explainErrors(logger: Logger, isOutage: (error: unknown) => boolean): ErrorRequestHandler {
  return (error: unknown, request, response, _next) => {
    const refusal = refusalIn(error);
    if (!refusal) logger.error({ method: request.method, error: messageOf(error) }, "A request failed");
    if (response.headersSent) return void response.destroy();

    const { status, message } =
      refusal ??
      (isOutage(error)
        ? new HttpError(503, "The database is not answering. Try again shortly.")
        : new HttpError(500, "Casethread failed to answer. Its log has the cause."));
    if (status === 503) response.set("retry-after", "5");
    response.status(status).type("json").json({ error: message });
  };
}
