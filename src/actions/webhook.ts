import { createHmac } from "node:crypto";
import { EXTRA_EVENTS, type News, type Payload } from "../domain/outbound.js";
import type { Service } from "./handler.js";
import { linksTo, type Places } from "./links.js";
import { CallFailure, request } from "./request.js";

export interface WebhookSettings {
  url: string;
  secret: string;
  /** What the receiver wants besides approvals and retractions. */
  events: Payload["type"][];
}

export function webhookService({ url, secret, events }: WebhookSettings, places: Places): Service {
  return {
    kind: "webhook",
    types: events,
    async perform({ id, key, payload }) {
      const link = isExtra(payload) ? (linksTo(payload, places)[0]?.href ?? null) : undefined;
      const body = JSON.stringify({ ...payload, link });
      const timestamp = String(Math.floor(Date.now() / 1000));
      const signature = createHmac("sha256", secret).update(`${timestamp}.${body}`).digest("hex");
      // A receiver that hears of an approval's end must not take the version's next approval for a copy.
      const mayRecur = payload.type === "case.approved" && events.includes("case.approval_ended");
      const headers = {
        "idempotency-key": mayRecur ? `${key}-${id}` : key,
        "x-casethread-timestamp": timestamp,
        "x-casethread-signature": `v1=${signature}`,
      };
      await request({ method: "POST", url, headers, body }).catch((error: unknown) => {
        // An approval or a retraction is never given up, whatever the answer.
        const goesOn = error instanceof CallFailure && error.result === "refused" && !isExtra(payload);
        throw goesOn ? new CallFailure(error.message, "busy", error.afterMs) : error;
      });
      return true;
    },
  };
}

function isExtra(payload: Payload): payload is Payload & News {
  return EXTRA_EVENTS.some((type) => type === payload.type);
}
