import { messageOf } from "./errors.js";

type LogMethod = (details: object, message: string) => void;

/** The part of pino that we use. Never pass it alert, log or model text. */
export interface Logger {
  debug: LogMethod;
  info: LogMethod;
  warn: LogMethod;
  error: LogMethod;
}

const ignore: LogMethod = () => undefined;
export const silentLogger: Logger = { debug: ignore, info: ignore, warn: ignore, error: ignore };

/** An error handler that only logs. */
export function warning(logger: Logger, message: string): (error: unknown) => void {
  return (error) => logger.warn({ error: messageOf(error) }, message);
}
