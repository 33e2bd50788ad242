// The one way in which a person acts on a case, from Slack or anywhere else. The case needs no thread.
import { isTicking, noSuchCase, whyNot, type Act, type Regrouping, type Ticking } from "../domain/acts.js";
import type { CaseChange } from "../domain/change.js";
import { rightFor, type Right } from "../domain/commands.js";
import { verdictOf } from "../domain/incident.js";
import type { Person } from "../domain/journal.js";
import { confirmAction } from "./actions.js";
import { approve, disownReaction, reject, REPLY_ON_ITS_WAY } from "./approval.js";
import { tick } from "./checklist.js";
import { reopenOnRequest, setVerdict, stop, tellStatus } from "./control.js";
import { askEmployee } from "./employee.js";
import { regrouping } from "./incidents/correct.js";
import { release, take } from "./owner.js";
import { revoke } from "./precedents.js";
import { ask } from "./questions.js";
import { accountsOf, judged, type ActServices, type Asker, type CaseServices } from "./services.js";
import { endPreapproval, preapprove } from "./standing-approvals.js";
import { steer, type NewReply } from "./steering.js";
import { acceptYes, vouch } from "./testimony.js";
import { askForTicket } from "./ticket.js";

export interface Actor {
  /** The person, if they have this right in the case's channel, which may be none. Otherwise why not. */
  identify(right: Right, channel: string | null): Promise<Person | string>;
  /** They are in the case's thread, so what the change has to tell them alone is whispered there. */
  isInThread?: boolean;
  /** Where they are, if not in Slack, such as "the dashboard". */
  place?: string;
  /** The same for a request that is sent again, which then counts once. */
  key?: string;
}

export interface Outcome {
  /** `denied`: there is no such case, or the person may not. `refused`: the case's state rules it out. */
  status: "done" | "denied" | "refused";
  /** What happened, or why nothing did. */
  text: string;
}

export async function actOn(services: ActServices, caseId: number, actor: Actor, act: Act): Promise<Outcome> {
  const file = await services.cases.read(caseId);
  const channel = file?.thread?.channel ?? null;
  const by = file ? await actor.identify(rightFor(act), channel) : noSuchCase(caseId);
  if (typeof by === "string") return { status: "denied", text: by };

  const accounts = await accountsOf(services, by);
  const vouches = act.name === "vouch" || act.name === "acceptYes";
  const isOpenToAll = ["steer", "reopen", "release"].includes(act.name);
  const isApprovers =
    vouches || (isOpenToAll && typeof (await actor.identify("mayApprove", channel)) !== "string");
  const approver = isApprovers ? { accounts, vouches } : null;
  const said = { kind: "reply", author: by, approver, text: "", ts: actor.key ?? "", ...act } as const;
  const attempt = { actor, act, said, accounts };

  const { writer } = services;
  if (isTicking(act))
    return writer.changeWide(caseId, (change) =>
      settle(change, attempt, () => tick(change, act, by, accounts)),
    );
  if (act.name !== "merge" && act.name !== "split")
    return writer.change(caseId, (change) =>
      settle(change, attempt, () => perform(change, said, act, services)),
    );
  const regroup = await regrouping(services, channel, act, by, accounts);
  return writer.changeWide(caseId, (change) => settle(change, attempt, () => regroup(change)));
}

/** Calls `doIt`, which gives any refusal, unless the locked case rules the act out or has had it already. */
async function settle(
  change: CaseChange,
  { actor, act, said, accounts }: { actor: Actor; act: Act; said: NewReply; accounts: string[] },
  doIt: () => Promise<string | null>,
): Promise<Outcome> {
  const { place, key } = actor;
  const { file } = change;
  const by = said.author;
  // In Slack, the inbox keeps an approval behind the replies that came before it.
  const wouldOvertake = place !== undefined && act.name === "approve" && file.hasReplyInInbox;
  const ruledOut = whyNot(file, act, accounts) ?? (wouldOvertake ? REPLY_ON_ITS_WAY : null);
  if (ruledOut === null && key && !(await change.claimKeys([`act ${file.id} ${by.id} ${key}`])))
    return { status: "done", text: "That had already been sent." };

  const refusal = ruledOut ?? (await doIt());
  const told = change.posts.flatMap((post) => ("text" in post ? post.text : [])).join(" ");
  if (place !== undefined && ruledOut === null) relay(change, said, act, place);
  if (refusal === null) return { status: "done", text: told || "Done." };

  if (actor.isInThread) change.post({ kind: "whisper", user: by.id, text: refusal });
  if (act.name === "approve" && act.emoji) await disownReaction(change, by, act.version);
  return { status: "refused", text: refusal };
}

/** Somebody outside Slack needs no whisper, and the thread has not seen their words. */
function relay(change: CaseChange, { author, text }: NewReply, { name }: Act, place: string): void {
  const posts = change.posts.splice(0).filter(({ kind }) => kind !== "whisper");
  // An answer shows its question, and a verdict its reason.
  if (text !== "" && name !== "ask" && name !== "verdict")
    change.post({ kind: "notice", text: `${author.name} wrote in ${place}: ${text}` });
  change.post(...posts);
}

/** Gives the reason if it is refused, and otherwise null. */
async function perform(
  change: CaseChange,
  said: NewReply,
  act: Exclude<Act, Regrouping | Ticking>,
  services: ActServices,
): Promise<string | null> {
  const by = said.author;
  switch (act.name) {
    case "approve":
      if (act.together && (await change.peers()).some((peer) => verdictOf(peer) !== "benign"))
        return "Not all of its incident is benign, so it must be approved by itself or with the incident.";
      await approve(change, by, act.emoji ?? null, services);
      // One message in the channel tells of them all.
      if (act.together) change.posts.push(...change.posts.splice(0).filter(({ kind }) => kind !== "notice"));
      return null;
    case "reject":
      await reject(change, by, act.emoji ?? null, said.text !== "");
      return said.text === "" ? null : steer(change, said, services).then(() => null);
    case "steer":
      return steer(change, said, services).then(() => null);
    case "ask":
      return ask(change, said);
    case "reopen":
      return reopenOnRequest(change, said, services);
    case "verdict":
      return setVerdict(change, { by, verdict: act.verdict, why: act.text }, services);
    case "vouch":
      return vouch(change, said, services);
    case "askEmployee":
      return askEmployee(change, by, act);
    case "acceptYes":
      return acceptYes(change, said, services);
    case "stop":
      return stop(change, by);
    case "status":
      return tellStatus(change);
    case "revoke":
      return revoke(change, by);
    case "preapprove":
      return preapprove(change, by, act.term);
    case "endPreapproval":
      return endPreapproval(change, by);
    case "ticket":
      return askForTicket(change, by, services.hasJira);
    case "confirmAction":
      return confirmAction(change, by, act, services.actions);
    case "take":
      return take(change, by);
    case "release":
      return release(change, by, Boolean(said.approver));
  }
}

/** For somebody in Slack, who alone is told why not, or what came of it in another thread. */
export async function actInChat(
  services: CaseServices,
  caseId: number,
  asker: Asker & { isInThread: boolean },
  act: Act,
): Promise<void> {
  const { status, text } = await actOn(services, caseId, chatActor(services, caseId, asker), act);
  if (!asker.isInThread || status === "denied") await services.chat.whisper(asker, text);
}

export function chatActor(
  services: CaseServices,
  caseId: number,
  { user, isInThread }: { user: string; isInThread?: boolean },
): Actor {
  const identify: Actor["identify"] = async (right, channel) => {
    const isSeen = channel !== null && (isInThread || (await services.access.mayRead(user, channel)));
    return isSeen ? judged(services, right, user, channel) : noSuchCase(caseId);
  };
  return { identify, isInThread };
}
