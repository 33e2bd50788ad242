// The one way in which a person acts on a case, from Slack or anywhere else. The case needs no thread.
import { noSuchCase, whyNot, type Act } from "../domain/acts.js";
import type { CaseChange } from "../domain/change.js";
import { rightFor, type Right } from "../domain/commands.js";
import type { Person } from "../domain/journal.js";
import { approve, reject } from "./approval.js";
import { reopenOnRequest, setVerdict, stop, tellStatus } from "./control.js";
import { revoke } from "./precedents.js";
import { ask } from "./questions.js";
import { judged, type ActServices, type Asker, type CaseServices } from "./services.js";
import { steer } from "./steering.js";

export interface Actor {
  /** The person, if they have this right in the case's channel, which may be none. Otherwise why not. */
  identify(right: Right, channel: string | null): Promise<Person | string>;
  /** They are in the case's thread, so what the change has to tell them alone is whispered there. */
  isInThread?: boolean;
}

export interface Outcome {
  /** `denied`: there is no such case, or the person may not. `refused`: the case's state rules it out. */
  status: "done" | "denied" | "refused";
  /** What happened, or why nothing did. */
  text: string;
}

export async function actOn(services: ActServices, caseId: number, actor: Actor, act: Act): Promise<Outcome> {
  const file = await services.cases.read(caseId);
  const by = file ? await actor.identify(rightFor(act), file.thread?.channel ?? null) : noSuchCase(caseId);
  if (typeof by === "string") return { status: "denied", text: by };

  return services.writer.change(caseId, async (change): Promise<Outcome> => {
    const refusal = whyNot(change.file, act) ?? (await perform(change, by, act, services));
    if (refusal === null) {
      const said = change.posts.flatMap((post) => ("text" in post ? post.text : []));
      return { status: "done", text: said.join(" ") || "Done." };
    }
    if (actor.isInThread) change.post({ kind: "whisper", user: by.id, text: refusal });
    return { status: "refused", text: refusal };
  });
}

/** Gives the reason if it is refused, and otherwise null. */
async function perform(
  change: CaseChange,
  by: Person,
  act: Act,
  services: ActServices,
): Promise<string | null> {
  const said = { kind: "reply", author: by, text: "", ts: "", ...act } as const;
  switch (act.name) {
    case "approve":
      return approve(change, by, act.emoji ?? null, services).then(() => null);
    case "reject":
      return reject(change, by, act.emoji ?? null).then(() => null);
    case "steer":
      return steer(change, said, services).then(() => null);
    case "ask":
      return ask(change, said);
    case "reopen":
      return reopenOnRequest(change, said, services);
    case "verdict":
      return setVerdict(change, { by, verdict: act.verdict, why: act.text }, services);
    case "stop":
      return stop(change, by);
    case "status":
      return tellStatus(change);
    case "revoke":
      return revoke(change, by);
  }
}

/** For somebody in Slack, who alone is told why not, or what came of it in another thread. */
export async function actInChat(
  services: CaseServices,
  caseId: number,
  asker: Asker & { isInThread: boolean },
  act: Act,
): Promise<void> {
  const { user, isInThread } = asker;
  const identify: Actor["identify"] = async (right, channel) => {
    const isSeen = channel !== null && (isInThread || (await services.access.mayRead(user, channel)));
    return isSeen ? judged(services, right, user, channel) : noSuchCase(caseId);
  };
  const { status, text } = await actOn(services, caseId, { identify, isInThread }, act);
  if (!isInThread || status === "denied") await services.chat.whisper(asker, text);
}
