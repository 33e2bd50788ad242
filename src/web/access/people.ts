// What a signed-in person may see and do, by the rules that hold in Slack.
import { createAccess, type AccessSettings } from "../../cases/access.js";
import type { Directory } from "../../domain/chat.js";
import { HttpError } from "../errors.js";
import type { Viewer } from "./viewer.js";

const NO_LIFETIME_MS = 30_000;

export interface CaseChannels {
  /** Every channel that has a case. */
  all(): Promise<string[]>;
  /** Those that a person must be able to read to see this case. Undefined if there is no such case. */
  behind(caseId: number): Promise<string[] | undefined>;
}

/** Gives the refusal if the person has lost their access, or Slack cannot say. */
export type People = (user: string) => Promise<Viewer | HttpError>;

export function createPeople(directory: Directory, settings: AccessSettings, channels: CaseChannels): People {
  const acting = createAccess(directory, settings);
  // The directory asks Slack again after every no. For a page that polls, that would use up the rate limits.
  const reading = createAccess(
    {
      ...directory,
      channel: keepingNo(directory.channel.bind(directory), (info) => !info?.hasBot),
      isInChannel: keepingNo(directory.isInChannel.bind(directory), (isIn) => !isIn),
      isInGroup: keepingNo(directory.isInGroup.bind(directory), (isIn) => !isIn),
    },
    settings,
  );

  return async (user) => {
    const permission = await reading.mayInvestigate(user, null);
    if (!permission.allowed) return new HttpError(permission.unsure ? 503 : 403, permission.reason);
    const person = { id: user, name: (await directory.profile(user)).name };

    const mayUse = async (channel: string | null): Promise<boolean> =>
      (channel === null || (await reading.mayRead(user, channel))) &&
      (await reading.mayInvestigate(user, channel)).allowed;

    return {
      person,
      mayUse,
      async channels() {
        const all = await channels.all();
        const usable = await Promise.all(all.map(mayUse));
        return all.filter((_, index) => usable[index]);
      },
      async maySee(caseId) {
        const behind = await channels.behind(caseId);
        return behind !== undefined && (await Promise.all([null, ...behind].map(mayUse))).every(Boolean);
      },
      async identify(right, channel) {
        const answer = await acting[right](user, channel);
        return answer.allowed ? person : answer.reason;
      },
    };
  };
}

/** A yes is never kept here, so nobody keeps access for longer than they would in Slack. */
function keepingNo<Ids extends string[], Answer>(
  ask: (...ids: Ids) => Promise<Answer>,
  isNo: (answer: Answer) => boolean,
): (...ids: Ids) => Promise<Answer> {
  const kept = new Map<string, { answer: Answer; until: number }>();
  return async (...ids) => {
    const now = Date.now();
    for (const [key, { until }] of kept) if (until <= now) kept.delete(key);
    const known = kept.get(ids.join());
    if (known) return known.answer;
    const answer = await ask(...ids);
    if (isNo(answer)) kept.set(ids.join(), { answer, until: now + NO_LIFETIME_MS });
    return answer;
  };
}
