import { LogLevel, type Logger as VendorLogger } from "@slack/web-api";
import type { Logger } from "../domain/logger.js";
import { clip } from "../domain/text.js";

const CREDENTIAL = /\b(?:xox[a-z]|xapp)[-.][\w.-]+|\bwss?:\/\/\S+/g;
/** JSON.parse quotes the text that it could not read. */
const QUOTED_BODY = /SyntaxError.*/s;
const MAX_LENGTH = 300;

/** Passes on the Slack libraries' messages. Their debug lines and extra arguments hold whole payloads. */
export function vendorLogger(logger: Logger): VendorLogger {
  const passOn =
    (level: "info" | "warn" | "error") =>
    (first: unknown): void => {
      const text = first instanceof Error ? first.message : first;
      if (typeof text !== "string") return;
      const safe = text.replace(CREDENTIAL, "[redacted]").replace(QUOTED_BODY, "SyntaxError");
      logger[level]({ source: "slack" }, clip(safe, MAX_LENGTH));
    };
  const ignore = (): void => undefined;
  return {
    debug: ignore,
    info: passOn("info"),
    warn: passOn("warn"),
    error: passOn("error"),
    getLevel: () => LogLevel.INFO,
    setLevel: ignore,
    setName: ignore,
  };
}
