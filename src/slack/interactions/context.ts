import type { WebClient } from "@slack/web-api";
import type { CaseReader } from "../../domain/case-reader.js";
import type { Access, Chat } from "../../domain/chat.js";
import type { ReadDigest } from "../../domain/digest.js";
import type { Inbox } from "../../domain/inbound.js";
import type { Logger } from "../../domain/logger.js";
import type { PerList } from "../../domain/queue.js";
import type { Sessions } from "../../domain/sessions.js";
import type { CaseFinder } from "../../domain/store.js";
import type { Installation } from "../identity.js";
import type { SlackSettings } from "../settings.js";

/** What it takes to show cases to a person. */
export interface Showing {
  us: Installation;
  client: WebClient;
  cases: CaseReader;
  access: Access;
  logger: Logger;
}

/** What every handler of a command, form, shortcut, button or tab works with. */
export interface Context extends Showing {
  cases: CaseFinder;
  chat: Chat;
  inbox: Inbox;
  sessions: Pick<Sessions, "newLink">;
  settings: Pick<SlackSettings, "publicUrl">;
  /** Has the person's App Home drawn, and kept up to date for a while. `pages` turns its pages. */
  onHomeOpened(user: string, pages?: PerList): Promise<void>;
  digest: ReadDigest;
}
