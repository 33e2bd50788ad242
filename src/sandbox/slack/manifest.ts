import { readFileSync } from "node:fs";
import { parse } from "yaml";
import { z } from "zod";
import { packagePath } from "../../domain/paths.js";

const manifestSchema = z.object({
  features: z.object({
    app_home: z.object({ messages_tab_enabled: z.boolean() }),
    slash_commands: z.array(z.object({ command: z.string(), should_escape: z.boolean().default(false) })),
    shortcuts: z.array(z.object({ type: z.string(), callback_id: z.string() })),
  }),
  oauth_config: z.object({ scopes: z.object({ bot: z.array(z.string()) }) }),
  settings: z.object({ event_subscriptions: z.object({ bot_events: z.array(z.string()) }) }),
});

/** What the app was installed with. */
export interface Installation {
  scopes: readonly string[];
  events: readonly string[];
  commands: { command: string; should_escape: boolean }[];
  messageShortcuts: string[];
  messagesTab: boolean;
}

export function readManifest(): Installation {
  const manifest = manifestSchema.parse(parse(readFileSync(packagePath("manifest.yml"), "utf8")));
  const { app_home, slash_commands, shortcuts } = manifest.features;
  return {
    scopes: manifest.oauth_config.scopes.bot,
    events: manifest.settings.event_subscriptions.bot_events,
    commands: slash_commands,
    messagesTab: app_home.messages_tab_enabled,
    messageShortcuts: shortcuts
      .filter(({ type }) => type === "message")
      .map(({ callback_id }) => callback_id),
  };
}
