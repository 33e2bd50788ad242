// Sends a request that people have confirmed, and records its answer. The loop runs it at most once.
import { z } from "zod";
import { allowed, recordAnswer } from "../cases/actions.js";
import type { Result } from "../domain/actions.js";
import { messageOf } from "../domain/errors.js";
import { parseJson } from "../domain/json.js";
import type { Call } from "../domain/outbound.js";
import type { Redactor } from "../domain/redactor.js";
import { clip, oneLine } from "../domain/text.js";
import { MINUTE_MS } from "../domain/time/stamp.js";
import type { Store } from "../store/index.js";
import { callOnce } from "../toolsets/mcp/server.js";
import { filled, hidden, type ActionSettings, type Definition, type Template } from "./definition.js";
import type { Service } from "./handler.js";
import { CallFailure, exchange, resultOf } from "./request.js";

/** After a longer outage, whoever confirmed it may have dealt with it some other way. */
const LONGEST_WAIT_MINUTES = 15;
const LONGEST_ANSWER = 300;
const PRETEND = "This action is pretend. Nothing was called.";

interface Answer {
  result: Result;
  text: string;
}

const tokenAnswer = z.object({ access_token: z.string().regex(/^[!-~]+$/) });

/** `envOf` gives the whole environment of an MCP server's process. */
export function actionService(
  { cases, writer }: Pick<Store, "cases" | "writer">,
  rules: readonly Definition[],
  redactor: Redactor,
  envOf: (own?: Record<string, string>) => Record<string, string>,
): Service {
  async function send(settings: ActionSettings, request: Template, secrets: string[]): Promise<Answer> {
    const { server } = settings;
    if ("url" in request) return overHttp(settings, request, secrets);
    if (!server) return { result: "done", text: PRETEND };
    return callOnce(server.command ? { ...server, env: envOf(server.env) } : server, request, redactor);
  }

  async function answerTo({ caseId, payload }: Call): Promise<Answer> {
    const file = await cases.read(caseId);
    const found =
      file && payload.type === "action.send" ? allowed(file, payload, rules) : "Its case is gone.";
    if (typeof found === "string") return notSent(found);
    const { action, request, rule } = found;
    const waitedMs = Date.now() - Date.parse(request.confirmations.at(-1)?.at ?? "");
    if (request.state !== "confirmed" || waitedMs > LONGEST_WAIT_MINUTES * MINUTE_MS)
      return notSent(`It was not confirmed in the last ${LONGEST_WAIT_MINUTES} minutes.`);

    const { settings } = rule;
    const { variables, headers, oauth } = settings;
    const secrets = [...Object.values(variables), ...Object.values(headers), oauth?.clientSecret ?? ""];
    const toSend = filled((request.isUndo && settings.undo) || settings.request, action.targets);
    const { result, text } = await send(settings, toSend, secrets);
    const marks = secrets.map((secret): [string, string] => [secret, "[REDACTED]"]);
    const safe = await redactor.text(hidden(text, marks), { addDecoded: false });
    return { result, text: clip(oneLine(safe), LONGEST_ANSWER) };
  }

  async function record({ caseId, payload }: Call, answer: Answer): Promise<void> {
    if (payload.type === "action.send")
      await writer.change(caseId, (edit) => recordAnswer(edit, payload, answer, rules));
  }

  return {
    kind: "action",
    types: [],
    async perform(call) {
      const answer = await answerTo(call);
      if (answer.result !== "done")
        throw new CallFailure(answer.text, answer.result === "failed" ? "refused" : "unclear");
      await record(call, answer);
      return true;
    },
    giveUp: (call, { message, result }) =>
      record(call, { result: result === "unclear" ? result : "failed", text: message }),
  };
}

function notSent(why: string): Answer {
  return { result: "failed", text: `Nothing was sent. ${why}` };
}

/** It adds the token that it gets to `secrets`. */
async function overHttp(
  { headers: own, oauth }: ActionSettings,
  { method, url, body }: Extract<Template, { url: string }>,
  secrets: string[],
): Promise<Answer> {
  const headers = { ...own };
  try {
    if (oauth) headers.authorization = `Bearer ${await tokenFor(oauth)}`;
  } catch (error) {
    return notSent(`No token could be had: ${messageOf(error)}`);
  }
  secrets.push(headers.authorization ?? "");
  try {
    const { response, text } = await exchange({ method, url, headers, body: JSON.stringify(body), secrets });
    // A redirect can be how a service says that it has acted.
    const isUnclear = response.status < 400 || resultOf(response.status) === "unclear";
    return {
      result: response.ok ? "done" : isUnclear ? "unclear" : "failed",
      text: `HTTP ${response.status} ${text}`,
    };
  } catch (error) {
    const wasNeverSent = error instanceof CallFailure && error.result === "busy";
    return wasNeverSent ? notSent(messageOf(error)) : { result: "unclear", text: messageOf(error) };
  }
}

/** The client credentials grant. Only a refusal's status is given, since its body may quote the secret. */
async function tokenFor(oauth: NonNullable<ActionSettings["oauth"]>): Promise<string> {
  const { tokenUrl: url, clientId, clientSecret, scope } = oauth;
  const form = { grant_type: "client_credentials", client_id: clientId, client_secret: clientSecret };
  const body = new URLSearchParams({ ...form, ...(scope && { scope }) }).toString();
  const headers = { "content-type": "application/x-www-form-urlencoded" };
  const { response, text } = await exchange({ method: "POST", url, headers, body, secrets: [clientSecret] });
  const token = tokenAnswer.safeParse(parseJson(text)).data?.access_token;
  if (!response.ok || !token)
    throw new Error(`oauth.tokenUrl answered HTTP ${response.status}, with no token.`);
  return token;
}
