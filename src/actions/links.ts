import type { News } from "../domain/outbound.js";
import { threadUrl } from "../slack/thread-url.js";

/** The addresses of the Slack workspace and the dashboard, where they are known. */
export interface Places {
  slack: string | null;
  dashboard: string | null;
}

export interface Link {
  href: string;
  text: string;
}

/** The best comes first. */
export function linksTo(
  { caseId, thread }: Pick<News, "caseId" | "thread">,
  { slack, dashboard }: Places,
): Link[] {
  return [
    thread && { href: threadUrl(thread, slack), text: "Open in Slack" },
    dashboard && { href: `${dashboard}/dashboard/cases/${caseId}`, text: "Open in the dashboard" },
  ].flatMap((link) => link || []);
}
