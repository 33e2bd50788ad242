import type { News } from "../domain/outbound.js";

/** Where people reach Slack and the dashboard, if anywhere. */
export interface Places {
  slack: string | null;
  dashboard: string | null;
}

export interface Link {
  href: string;
  text: string;
}

/** The best comes first. Slack is not asked, so that a page goes out while Slack is down. */
export function linksTo(
  { caseId, thread }: Pick<News, "caseId" | "thread">,
  { slack, dashboard }: Places,
): Link[] {
  const message = thread?.ts ? `/p${thread.ts.replace(".", "")}` : "";
  return [
    slack &&
      thread && { href: new URL(`/archives/${thread.channel}${message}`, slack).href, text: "Open in Slack" },
    dashboard && { href: `${dashboard}/dashboard/cases/${caseId}`, text: "Open in the dashboard" },
  ].flatMap((link) => link || []);
}
