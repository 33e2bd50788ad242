// One HTTP request to an outside service, and what its failure means.
import { connectionTrouble, reasonOf } from "../domain/connection.js";
import { codeOf } from "../domain/errors.js";
import { clip, oneLine } from "../domain/text.js";
import { retryAfterMs } from "../domain/timing.js";
import { boundedResponse } from "../toolsets/http.js";

const TIMEOUT_MS = 10_000;
const LARGEST_ANSWER_MB = 1;
/** Besides 5xx, the statuses that say "not now". */
const NOT_NOW = [407, 408, 409, 425, 429];
const NEVER_CONNECTED = ["ECONNREFUSED", "ENOTFOUND", "EAI_AGAIN", "UND_ERR_CONNECT_TIMEOUT"];

/** The message holds no secret. */
export class CallFailure extends Error {
  override readonly name = "CallFailure";

  constructor(
    message: string,
    /** `busy`: it had no effect, and may pass later. `unclear`: it may have had its effect. */
    readonly result: "refused" | "busy" | "unclear",
    /** The service's `Retry-After`, or 0. */
    readonly afterMs = 0,
  ) {
    super(message);
  }
}

export interface Request {
  method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  url: string;
  headers?: Record<string, string>;
  /** JSON, unless a header says otherwise. */
  body?: string;
  /** What a refusal might quote. Without them, the answer's body is never read. */
  secrets?: string[];
}

/** Gives the answer whatever its status, and throws a `CallFailure` if none came. It follows no redirect. */
export async function exchange(sent: Request): Promise<{ response: Response; text: string }> {
  const { method, url, body, secrets } = sent;
  const headers = { "content-type": "application/json", ...sent.headers };
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  try {
    const response = await fetch(url, { method, headers, body, redirect: "manual", signal });
    if (secrets) return { response, text: await boundedResponse(response, LARGEST_ANSWER_MB).text() };
    await response.body?.cancel();
    return { response, text: "" };
  } catch (error) {
    throw new CallFailure(reasonOf(error), wasNeverSent(error) ? "busy" : "unclear");
  }
}

/** For a status other than 2xx. */
export function resultOf(status: number): CallFailure["result"] {
  return status >= 500 ? "unclear" : NOT_NOW.includes(status) ? "busy" : "refused";
}

/** Gives the body of a 2xx, and throws a `CallFailure` for anything else. */
export async function request(sent: Request): Promise<string> {
  const { response, text } = await exchange(sent);
  if (response.ok) return text;

  const { status } = response;
  const isJson = /json/.test(response.headers.get("content-type") ?? "");
  const said = (sent.secrets ?? []).reduce(
    (rest, secret) => rest.replaceAll(secret, "[REDACTED]"),
    isJson ? text : "",
  );
  const reason = clip(oneLine(`HTTP ${status} ${said}`), 300);
  throw new CallFailure(reason, resultOf(status), retryAfterMs(response.headers.get("retry-after")));
}

function wasNeverSent(error: unknown): boolean {
  const code = error instanceof Error ? codeOf(error.cause) : undefined;
  return connectionTrouble(error) !== null || NEVER_CONNECTED.includes(code ?? "");
}
