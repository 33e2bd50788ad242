import type { CaseFile } from "../../domain/case.js";
import type { Delivery, OutboxItem } from "../../domain/outbox.js";
import type { RenderedPost } from "../blocks/index.js";
import { nullOn, refusalOf } from "../client.js";
import type { Destination } from "./destination.js";
import { ROOT_GONE } from "./failure.js";
import { isSamePost, metadataFor, type Metadata } from "./metadata.js";
import { findInChannel, findInThread, type Posted } from "./search.js";
import { edit, post } from "./send.js";

/** Posts or edits one message, so that it shows once however often it is tried. */
export async function deliverMessage(
  to: Destination,
  item: OutboxItem,
  file: CaseFile,
  message: RenderedPost,
): Promise<Delivery> {
  const metadata = metadataFor(item, file);
  if (item.editTs !== null && (await edit(to, item.editTs, message, metadata))) return sent(item.editTs);

  const earlier = item.attempts > 0 ? await findEarlier(to, item, file, metadata) : null;
  if (earlier === "root gone") return ROOT_GONE;
  if (earlier !== null) {
    const canBeStale = item.post.kind === "status" || item.post.kind === "round";
    if (!canBeStale || (await edit(to, earlier.ts, message, metadata))) return sent(earlier.ts);
  }

  const { ts, isStray } = await post(to, message, metadata);
  if (!isStray) return sent(ts);
  await remove(to, ts);
  return ROOT_GONE;
}

function sent(ts: string): Delivery {
  return { status: "sent", ts };
}

/** What an earlier try left. If the root is gone, a reply astray in the channel is removed. */
async function findEarlier(
  to: Destination,
  item: OutboxItem,
  file: CaseFile,
  metadata: Metadata,
): Promise<{ ts: string } | "root gone" | null> {
  const isIt = (message: Posted): boolean =>
    message.bot_id === to.botId && message.ts !== item.editTs && isSamePost(metadata, message.metadata);
  const inChannel = (): Promise<string | null> => findInChannel(to, file.createdAt, isIt);
  try {
    // Without the scope to look, a post that shows twice is better than one that is lost.
    const ts = await nullOn(
      ["missing_scope"],
      to.rootTs === null ? inChannel() : findInThread(to, to.rootTs, isIt),
    );
    return ts === null ? null : { ts };
  } catch (error) {
    if (refusalOf(error) !== "thread_not_found") throw error;
    const stray = await inChannel();
    if (stray !== null) await remove(to, stray);
    return "root gone";
  }
}

export async function remove({ client, channel }: Destination, ts: string): Promise<void> {
  await nullOn(["message_not_found", "cant_delete_message"], client.chat.delete({ channel, ts }));
}
