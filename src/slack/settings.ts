export interface SlackSettings {
  botToken: string;
  transport: { mode: "socket"; appToken: string } | { mode: "http"; signingSecret: string };
  /** Another Web API base, such as GovSlack's or a stand-in's. */
  apiUrl: string | null;
  /** The user or user group that escalations mention. */
  onCall: string | null;
  /** Where people reach the dashboard. With none, the status card has no link. */
  publicUrl?: string | null;
  /** A conclusion offers to file a ticket. */
  hasJira?: boolean;
}
