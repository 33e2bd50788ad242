import type { Directory } from "../domain/chat.js";

/** Each of these costs a call to Slack. With more, a channel counts as unreadable. */
const MOST_LOOK_UPS = 80;

/** Those of the channels that everybody who can read `here` can read too. Throws when a look-up fails. */
export async function readableFrom(
  directory: Directory,
  here: string,
  channels: readonly string[],
): Promise<string[]> {
  const readable: string[] = [];
  for (const there of channels)
    if (there === here || (await mayShow(directory, here, there))) readable.push(there);
  return readable;
}

async function mayShow(directory: Directory, here: string, there: string): Promise<boolean> {
  const [shownIn, origin] = await Promise.all([directory.channel(here), directory.channel(there)]);
  if (!shownIn || !origin || shownIn.isExternal || (origin.isPrivate && !shownIn.isPrivate)) return false;
  const [readers, members] = await Promise.all([directory.members(here), directory.members(there)]);
  const others = [...readers].filter((user) => !members.has(user));
  if (others.length > MOST_LOOK_UPS) return false;
  for (const user of others) {
    const { standing } = await directory.profile(user);
    // A full member can read any public channel, and a guest only their own.
    if (standing === "member" ? origin.isPrivate : standing === "guest" || standing === "outsider")
      return false;
  }
  return true;
}
