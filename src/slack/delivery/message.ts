import { messageOf } from "../../domain/errors.js";
import { isRedrawn, type Delivery, type OutboxItem } from "../../domain/outbox.js";
import type { RenderedPost } from "../blocks/index.js";
import { nullOn, refusalOf } from "../client.js";
import type { Destination } from "./destination.js";
import { ROOT_GONE, TAKEN_OVER } from "./failure.js";
import { isSamePost, type Metadata } from "./metadata.js";
import { findInChannel, findInThread, type Posted } from "./search.js";
import { edit, post } from "./send.js";

interface Attempt extends Pick<OutboxItem, "attempts" | "editTs">, Partial<Pick<OutboxItem, "post">> {
  metadata: Metadata;
  /** No copy of it is older. */
  since: string;
}

/** Posts or edits one message, so that it shows once however often it is tried. */
export async function showOnce(to: Destination, message: RenderedPost, item: Attempt): Promise<Delivery> {
  const { metadata } = item;
  const update = (ts: string): Promise<boolean> => edit(to, ts, message, metadata, item.attempts);
  const edited = item.editTs !== null && (await update(item.editTs)) ? item.editTs : null;

  const copies = item.attempts > 0 ? await findCopies(to, item) : [];
  if (copies === "root gone") return ROOT_GONE;
  const kept = edited ?? copies.shift();
  await remove(to, copies);
  const sentAs = async (ts: string): Promise<Delivery> => {
    // A conclusion stays, because people's reactions are on it.
    if (item.post?.kind !== "conclusion") await removeReplaced(to, [item.editTs, kept], ts);
    return { status: "sent", ts };
  };
  if (kept !== undefined) {
    const mayBeStale = edited === null && item.post && isRedrawn(item.post);
    if (!mayBeStale || (await update(kept))) return sentAs(kept);
  }

  if (!(await to.isHeld())) return TAKEN_OVER;
  const { ts, isStray } = await post(to, message, metadata);
  if (!isStray) return sentAs(ts);
  await remove(to, [ts]);
  return ROOT_GONE;
}

/** It never throws: the new message must be recorded, or the next try would post another. */
async function removeReplaced(
  to: Destination,
  earlier: (string | null | undefined)[],
  current: string,
): Promise<void> {
  const replaced = earlier.flatMap((ts) => (ts && ts !== current ? ts : []));
  await remove(to, replaced).catch((error: unknown) => {
    to.logger.warn({ replaced, error: messageOf(error) }, "Could not delete a message that was replaced");
  });
}

/** What earlier tries left, besides the message on record. If the root is gone, a reply astray in the channel is removed. */
async function findCopies(
  to: Destination,
  { editTs, metadata, since }: Attempt,
): Promise<string[] | "root gone"> {
  const isIt = (message: Posted): boolean =>
    message.bot_id === to.botId && message.ts !== editTs && isSamePost(metadata, message.metadata);
  const inChannel = (): Promise<string[]> => findInChannel(to, since, isIt);
  try {
    // Without the scope to look, a post that shows twice is better than one that is lost.
    const found = await nullOn(
      ["missing_scope"],
      to.rootTs === null ? inChannel() : findInThread(to, to.rootTs, isIt),
    );
    return found ?? [];
  } catch (error) {
    if (refusalOf(error) !== "thread_not_found") throw error;
    await remove(to, await inChannel());
    return "root gone";
  }
}

export async function remove(
  { client, channel }: Pick<Destination, "client" | "channel">,
  messages: readonly string[],
): Promise<void> {
  for (const ts of messages) {
    await nullOn(["message_not_found", "cant_delete_message"], client.chat.delete({ channel, ts }));
  }
}
