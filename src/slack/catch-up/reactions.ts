// History shows who has a reaction on a message now, but not since when. So it is compared with the inbox.
import type { Heard, Ruling } from "../../domain/catch-up.js";
import type { MessageRef } from "../../domain/inbound.js";
import { canonicalName, decisionOf, reactionTs } from "../inbound/reaction-events.js";
import type { Context } from "./context.js";
import { timeOf, type PastMessage, type Reading } from "./history.js";

const FROM_HISTORY = "reaction_read:";

export async function takeReactions(
  context: Context,
  conclusion: MessageRef,
  reading: Reading,
): Promise<void> {
  const shown = reading.messages.find(({ ts }) => ts === conclusion.ts)?.reactions;
  if (shown === undefined) return;
  await context.inTurn(conclusion, async () => {
    const heard = await context.store.heard(conclusion.channel, [conclusion.ts]);
    const standing = decisionsIn(shown, conclusion).filter(({ user }) => user !== context.us.botUserId);
    // The order of the reactions is unknown, and the first decision stands, so caution goes first.
    const candidates = [
      ...takenBack(heard, shown, standing),
      ...standing.filter((event) => !isApproval(event)),
      ...standing.filter(isApproval),
    ];
    for (const event of candidates) {
      const earlier = heard.filter((one) => isSameReaction(one, event));
      const last = earlier.at(-1);
      if (last && (last.event.kind === event.kind || last.ageMs <= reading.ageMs())) continue;
      // Every process that sees the same difference makes the same key.
      const key = `${FROM_HISTORY}${[event.channel, event.ts, event.user, event.emoji, earlier.length].join(":")}`;
      await context.inbox.accept(key, event);
      context.logger.info({ key, kind: event.kind }, "Read a missed event from history");
    }
  });
}

/** True for a late delivery of a reaction whose outcome has since been read from history. */
export async function isOvertaken({ store }: Context, key: string, event: Ruling): Promise<boolean> {
  if (event.emoji === null) return false;
  const happened = timeOf(reactionTs(key));
  return (await store.heard(event.channel, [event.ts])).some(
    (one) => one.key.startsWith(FROM_HISTORY) && isSameReaction(one, event) && one.at.getTime() > happened,
  );
}

export function isApproval(event: Ruling): boolean {
  return event.kind === "decision" && event.decision === "approved";
}

function isSameReaction({ event }: Heard, { user, emoji }: Ruling): boolean {
  return "emoji" in event && event.user === user && event.emoji === emoji;
}

function decisionsIn(shown: PastMessage["reactions"], { channel, ts }: MessageRef): Ruling[] {
  return shown.flatMap(({ name, users }) => {
    const emoji = canonicalName(name);
    const decision = decisionOf(emoji);
    return decision
      ? users.map((user): Ruling => ({ kind: "decision", channel, ts, user, decision, emoji }))
      : [];
  });
}

function takenBack(heard: Heard[], shown: PastMessage["reactions"], standing: Ruling[]): Ruling[] {
  // Slack may name only some of those who reacted.
  const partial = shown
    .filter(({ users, count }) => users.length < count)
    .map(({ name }) => canonicalName(name));
  return heard.flatMap((one): Ruling[] => {
    const { event } = one;
    if (event.kind !== "decision" || event.emoji === null) return [];
    if (partial.includes(event.emoji) || standing.some((reaction) => isSameReaction(one, reaction)))
      return [];
    return [
      { kind: "retraction", channel: event.channel, ts: event.ts, user: event.user, emoji: event.emoji },
    ];
  });
}
