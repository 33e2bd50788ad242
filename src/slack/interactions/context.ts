import type { WebClient } from "@slack/web-api";
import type { CaseReader } from "../../domain/case-reader.js";
import type { Access, Chat } from "../../domain/chat.js";
import type { Inbox } from "../../domain/inbound.js";
import type { Logger } from "../../domain/logger.js";
import type { Installation } from "../identity.js";

/** What every handler of a command, form, shortcut, button or tab works with. */
export interface Context {
  us: Installation;
  client: WebClient;
  chat: Chat;
  inbox: Inbox;
  cases: CaseReader;
  access: Access;
  logger: Logger;
}
