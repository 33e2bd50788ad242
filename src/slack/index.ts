import type { Chat } from "../domain/chat.js";
import type { Logger } from "../domain/logger.js";
import type { HomeState } from "../domain/queue.js";
import { createChat } from "./chat.js";
import { lookUpClient, postingClient } from "./client.js";
import { createDigestDeliverer, type DigestDeliverer } from "./delivery/digest.js";
import { createDeliverer, type Deliverer } from "./delivery/index.js";
import { identify } from "./identity.js";
import { publishHome } from "./interactions/home.js";
import { listen, type ListenDeps, type SlackListener } from "./listen.js";
import { featuresLacking, needsOf } from "./scopes.js";
import type { SlackSettings } from "./settings.js";

export { checkSlack } from "./doctor.js";
export type { SlackListener, SlackSettings };

export interface Slack {
  teamId: string;
  /** The workspace's address. */
  url: string | null;
  chat: Chat;
  deliver: Deliverer;
  deliverDigest: DigestDeliverer;
  publishHome(deps: Pick<ListenDeps, "cases" | "access">, user: string, shown: HomeState): Promise<string>;
  /** Starts taking events. A process that only runs jobs does not call it. */
  listen(deps: ListenDeps): Promise<SlackListener>;
}

/** Throws an InputError that names the setting if Slack refuses the bot token. */
export async function connectSlack(settings: SlackSettings, logger: Logger): Promise<Slack> {
  const client = lookUpClient(settings.botToken, settings, logger);
  const us = await identify(client);
  const lacking = us.scopes === null ? [] : featuresLacking(us.scopes);
  if (lacking.length > 0) {
    const missing = lacking.flatMap(({ scopes }) => scopes);
    logger.warn({ missing, needs: needsOf(lacking) }, "The Slack app lacks scopes; run `casethread doctor`");
  }

  const chat = createChat(client, us, logger);
  const sender = {
    client: postingClient(settings, logger),
    botId: us.botId,
    onCall: settings.onCall,
    publicUrl: settings.publicUrl,
    hasJira: settings.hasJira,
    logger,
  };
  return {
    teamId: us.teamId,
    url: us.url,
    chat,
    deliver: createDeliverer(sender),
    deliverDigest: createDigestDeliverer(sender, us.url),
    publishHome: (deps, user, shown) => publishHome({ ...deps, us, client, logger }, user, shown),
    listen: (deps) => listen({ settings, us, client, chat, logger }, deps),
  };
}
