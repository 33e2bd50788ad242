// Events API v2. An event can be sent twice with no harm, so each is sent first and noted afterwards.
import { isClosed, type Call, type Cause, type Escalation } from "../domain/outbound.js";
import { HOUR_MS } from "../domain/time/stamp.js";
import { capitalised } from "../report/wording.js";
import { inline } from "../slack/blocks/spans.js";
import type { OpenPage, PageStore } from "../store/pages.js";
import type { Service } from "./handler.js";
import { linksTo, type Places } from "./links.js";
import { request } from "./request.js";

export interface PagerDutySettings {
  routingKey: string;
  url: string;
}

export function pagerDutyService(
  { routingKey, url }: PagerDutySettings,
  pages: PageStore,
  places: Places,
): Service {
  function send(action: "trigger" | "resolve", key: string, more?: object): Promise<string> {
    const body = JSON.stringify({ routing_key: routingKey, event_action: action, dedup_key: key, ...more });
    return request({ method: "POST", url, body, secrets: [routingKey] });
  }

  /** PagerDuty wakes nobody for a key that is open, so each page has a key of its own. */
  async function trigger(call: Call, news: Escalation): Promise<boolean> {
    const key = `casethread-${call.key}`;
    const { members, pages: open } = await pages.around(call.caseId);
    const [newest] = open;
    if (newest && !pagesAgain(news.cause, newest, members.length)) {
      await pages.share(call.caseId, newest.key);
      // An earlier try may have landed, unnoted, before the case joined an incident that has a page.
      const mayBeStray = call.attempts > 1 && open.every((page) => page.key !== key);
      if (mayBeStray) await send("resolve", key);
      return mayBeStray || newest.key === key;
    }
    await send("trigger", key, {
      payload: payloadOf(news),
      client: "Casethread",
      links: linksTo(news, places),
    });
    await pages.open(call.caseId, key, news.cause);
    return true;
  }

  /** An incident keeps its newest page until it is closed. */
  async function review({ caseId }: Call): Promise<boolean> {
    const { members, pages: open } = await pages.around(caseId);
    const kept = isClosed(members) ? null : (open[0]?.key ?? null);
    const spare = open.filter(({ key }) => key !== kept);
    for (const { key, isShared } of spare) {
      if (!isShared) await send("resolve", key);
      await pages.release(caseId, key, kept);
    }
    return spare.some(({ isShared }) => !isShared);
  }

  return {
    kind: "page",
    types: ["page.trigger", "page.review"],
    perform: (call) => (call.payload.type === "page.trigger" ? trigger(call, call.payload) : review(call)),
  };
}

/** One late batch of logs can retract every member of an incident, which is worth one page. */
function pagesAgain(cause: Cause, open: OpenPage, members: number): boolean {
  const isRepeat = members > 1 && open.cause === "retraction" && open.ageMs < HOUR_MS;
  return cause === "denial" || (cause === "retraction" && !isRepeat);
}

/** A summary may have 1,024 characters, and an event 512 KB. Both severities are of high urgency. */
function payloadOf(news: Escalation): object {
  const { caseId, incidentId, verdict, headline, summary, steps, entities, alert } = news;
  const safe = (text: string, most = 300): string => inline(text, most).text;
  const title = verdict ? `${capitalised(verdict)}: ${headline}` : headline;
  return {
    summary: `${safe(title)} (case ${caseId}: ${safe(alert.title, 200)})`,
    source: "Casethread",
    severity:
      verdict === null || verdict === "malicious" || alert.severity === "critical" ? "critical" : "error",
    custom_details: {
      case: caseId,
      incident: incidentId,
      summary: safe(summary, 1500),
      steps: steps.slice(0, 20).map((step) => safe(step)),
      entities: entities.slice(0, 20).map(({ kind, value }) => safe(`${kind}: ${value}`)),
    },
  };
}
