// Our own log lines hold no secrets, but they quote errors, and a vendor's error may quote anything.
import { unescape } from "node:querystring";
import type { Logger } from "../../domain/logger.js";
import { formsOf, SHORTEST_SECRET } from "../../domain/secrets.js";
import { redactText } from "../../redaction/scan.js";
import { modelsIn } from "../config/models.js";
import type { Settings } from "../config/settings.js";

const MARK = "[REDACTED]";
export const SECRET_NAME = /token|secret|key|pass|auth|cookie|credential/i;

/** Takes the configured secrets, and whatever else looks like one, out of every line. */
export function secretFree(logger: Logger, settings: Settings): Logger {
  const secrets = secretsIn(settings)
    .filter((secret) => secret.length >= SHORTEST_SECRET)
    .sort((a, b) => b.length - a.length);

  function clean(text: string): string {
    const withoutOurs = secrets.reduce((rest, secret) => rest.replaceAll(secret, MARK), text);
    return redactText(withoutOurs, () => MARK);
  }

  function cleaned(details: object): object {
    return Object.fromEntries(Object.entries(details).map(([name, value]) => [name, cleanValue(value)]));
  }

  function cleanValue(value: unknown): unknown {
    if (typeof value === "string") return clean(value);
    if (value instanceof Error) return clean(value.message);
    if (Array.isArray(value)) return value.map(cleanValue);
    return typeof value === "object" && value !== null && !(value instanceof Date) ? cleaned(value) : value;
  }

  const at = (level: keyof Logger) => (details: object, message: string) =>
    logger[level](cleaned(details), clean(message));
  return { debug: at("debug"), info: at("info"), warn: at("warn"), error: at("error") };
}

function secretsIn(settings: Settings): string[] {
  const { network, slack, models, cloudVariables, toolsets, databaseUrl, apiToken, redactionKey } = settings;
  const outside = [settings.webhook, settings.pagerduty, settings.jira, settings.actions];
  const own = { apiToken, redactionKey };
  const named = secretsByName([network, slack, outside, modelsIn(models), cloudVariables, toolsets, own]);
  // A gateway may take its key under any name.
  const headers = modelsIn(models).flatMap((model) => Object.values(model.headers).flatMap(formsOf));
  return [...named, ...headers, ...passwordsIn(databaseUrl ?? "")];
}

/** By the name of the setting, so that a new toolset's password is covered without being listed here. */
function secretsByName(value: unknown, name = ""): string[] {
  if (typeof value === "string") return SECRET_NAME.test(name) ? formsOf(value) : [];
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) => secretsByName(inner, key));
}

/** As written and as decoded. `URL` refuses some addresses that Postgres takes. */
function passwordsIn(databaseUrl: string): string[] {
  const written = [/^[^:]+:\/\/[^:]*:(.*)@/, /[?&]password=([^&]*)/].flatMap(
    (place) => place.exec(databaseUrl)?.[1] ?? [],
  );
  return written.flatMap((password) => [password, unescape(password)]);
}
