import type { SlackStandIn } from "./slack/index.js";

export interface SampleAlert {
  id: string;
  title: string;
  description: string;
  message: { text: string; blocks?: readonly unknown[]; attachments?: readonly unknown[]; username: string };
}

export interface Sandbox {
  slack: SlackStandIn;
  samples: readonly SampleAlert[];
  /** One line shown at the top of the page, such as which model is in use. */
  note: string;
}
