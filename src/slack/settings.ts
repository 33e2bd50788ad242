export interface SlackSettings {
  botToken: string;
  transport: { mode: "socket"; appToken: string } | { mode: "http"; signingSecret: string };
  /** Another Web API base, such as GovSlack's or a stand-in's. */
  apiUrl: string | null;
  /** The user or user group that escalations mention. */
  onCall: string | null;
}
