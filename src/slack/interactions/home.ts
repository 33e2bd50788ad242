import type { App } from "@slack/bolt";
import type { HomeView } from "@slack/types";
import { z } from "zod";
import { hashOf } from "../../domain/hash.js";
import type { HomeState, PerList } from "../../domain/queue.js";
import { homeView, textMessage } from "../blocks/index.js";
import { COULD_NOT_READ, orElse } from "./answer.js";
import type { Context, Showing } from "./context.js";
import { approvableChannels, visibleChannels, waitingElsewhere } from "./visible-cases.js";

const SIZES: PerList = { yours: 5, waiting: 15, steps: 10, running: 10, stopped: 5, closed: 10 };
/** A failure replaces the old view too, which may list cases that the person can no longer read. */
const FAILED = noticeView(COULD_NOT_READ);

const openedSchema = z.object({ user: z.string(), tab: z.string().default("home") });

export function handleHome(app: App, context: Context): void {
  app.event("app_home_opened", async ({ event }) => {
    const { user, tab } = openedSchema.parse(event);
    if (tab !== "home") return;
    const isNoted = await orElse(
      context,
      context.onHomeOpened(user).then(() => true),
      false,
    );
    if (!isNoted) await context.client.views.publish({ user_id: user, view: FAILED });
  });
}

/** Publishes the person's Home unless Slack has it already. Gives its hash. */
export async function publishHome(context: Showing, user: string, shown: HomeState): Promise<string> {
  const view = await orElse(context, homeFor(context, user, shown.pages), FAILED);
  const hash = hashOf(view);
  if (hash !== shown.hash) await context.client.views.publish({ user_id: user, view });
  return hash;
}

async function homeFor(context: Showing, user: string, pages: PerList): Promise<HomeView> {
  const visible = await visibleChannels(context, user);
  if (!visible.allowed) return noticeView(visible.reason);
  const { channels } = visible;
  const lists = await context.cases.queue({ channels, user, sizes: SIZES, pages });
  const batches = await context.cases.batches({
    channels: await approvableChannels(context, user, channels),
    user,
  });
  return homeView(lists, batches, context.us.url, await waitingElsewhere(context, user, channels));
}

function noticeView(text: string): HomeView {
  return { type: "home", blocks: textMessage(text).blocks };
}
