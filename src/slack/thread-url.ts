import type { Thread } from "../domain/case.js";

/** `site` is the workspace's address. Slack is not asked, so this costs no call and works in an outage. */
export function threadUrl({ channel, ts }: Thread, site: string | null): string {
  const message = ts ? `/p${ts.replace(".", "")}` : "";
  return new URL(`/archives/${channel}${message}`, site ?? "https://slack.com").href;
}
