import type { SlackStandIn } from "./slack/index.js";

export interface SampleAlert {
  id: string;
  title: string;
  /** What the person on call would know, and no more. */
  description: string;
  /** What the alerting tool posts to Slack. */
  message: { text: string; blocks?: readonly unknown[]; attachments?: readonly unknown[]; username: string };
  /** More alerts of the same intrusion, which follow one by one. */
  later?: SampleAlert["message"][];
}

export interface Sandbox {
  slack: SlackStandIn;
  samples: readonly SampleAlert[];
  /** One line shown at the top of the page, such as which model is in use. */
  note: string;
}
