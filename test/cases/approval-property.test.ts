// Random replies, reactions and redeliveries through the real inbox and rules. The test decides when the
// worker runs, so the seed fixes the whole order.
import fc from "fast-check";
import { expect, it } from "vitest";
import { createAccess } from "../../src/cases/access.js";
import { currentApproval, type CaseFile } from "../../src/domain/case.js";
import type { Chat } from "../../src/domain/chat.js";
import type { Inbound } from "../../src/domain/inbound.js";
import { silentLogger } from "../../src/domain/logger.js";
import type { Director, Team } from "../../src/domain/team.js";
import { investigate } from "../../src/investigation/loop.js";
import { sweepTeam } from "../../src/sweep/index.js";
import { deliverHandler, type Courier } from "../../src/workers/deliver.js";
import { inboxHandler } from "../../src/workers/inbox.js";
import { emptyTables, useDatabase } from "../support/database.js";
import { ALERT } from "../support/incident.js";
import { aJob } from "../support/job.js";
import { openCase } from "../support/run-case.js";

const database = useDatabase();
const APPROVERS = ["UANN", "UBOB"];
const MOST_REOPENS = 3;
const channel = "C1";
const root = { channel, ts: "1.0" };

const chat: Chat = {
  profile: async (id) => ({ id, name: id, accounts: [id], standing: id === "UGUEST" ? "guest" : "member" }),
  channel: async (id) => ({ id, name: id, isPrivate: false, isExternal: false, hasBot: true }),
  channelIds: async (ids) => [...ids],
  isInChannel: async () => true,
  isInGroup: async () => false,
  findEmployee: async () => "Nobody has that address.",
  readMessage: async () => null,
  whisper: async () => {},
};

const user = fc.constantFrom(...APPROVERS, ...APPROVERS, "UEVE", "UGUEST");
const versionsBack = fc.constantFrom(0, 0, 0, 1);
const step = fc.oneof(
  { weight: 4, arbitrary: fc.record({ kind: fc.constant("approve"), user, versionsBack }) },
  { weight: 2, arbitrary: fc.record({ kind: fc.constantFrom("reject", "unreact"), user, versionsBack }) },
  {
    weight: 3,
    arbitrary: fc.record({
      kind: fc.constant("reply"),
      user,
      text: fc.constantFrom("thanks", "look again", "reopen", "stop", "verdict benign known"),
    }),
  },
  { weight: 2, arbitrary: fc.record({ kind: fc.constant("redeliver"), index: fc.nat() }) },
  { weight: 3, arbitrary: fc.record({ kind: fc.constant("work") }) },
);
type Step = typeof step extends fc.Arbitrary<infer Made> ? Made : never;

it("keeps at most one approval in force, on the current version, by an approver, with no unread reply before it", async () => {
  const opened = await openCase(database(), { script: null });
  const { store } = opened;
  const followUp: Director["followUp"] = async ({ view }) => {
    const isAsked = view.file.replies.some(({ read, text }) => !read && text === "look again");
    return { journal: [], action: isAsked ? "reopen" : "ignore", text: "" };
  };
  const sweep: Team = { ...sweepTeam, director: { ...sweepTeam.director, followUp } };
  const investigator = { ...opened.investigator, experts: [], sweep };
  const access = createAccess(chat, {
    alertChannels: [channel],
    approvers: APPROVERS,
    investigators: [],
    sharedChannels: [],
  });
  const services = {
    cases: store.cases,
    chat,
    access,
    redactor: investigator.redactor,
    alertChannels: [channel],
    mode: "sweep",
    maxReopens: MOST_REOPENS,
    mayWeighReplies: () => true,
    groupWindowMs: 0,
    incidentWindowMs: 0,
    incidents: store.incidents,
    webhookKeyPrefix: null,
    precedentDays: 30,
  } as const;
  const inbox = inboxHandler(store.inbox, services, silentLogger);
  const courier: Courier = {
    deliver: async ({ post }) => ({
      status: "sent",
      ts: post.kind === "conclusion" ? `v${post.version}` : null,
    }),
  };
  const deliver = deliverHandler(store, courier, silentLogger);
  const { signal } = new AbortController();
  const seen = { approvals: 0, withdrawn: 0, versions: 0 };

  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 6, maxLength: 14 }), async (steps) => {
      await emptyTables(database());
      const sent: [string, Inbound][] = [];
      const send = (event: Inbound) =>
        store.inbox.accept(...sent[sent.push([`key-${sent.length}`, event]) - 1]!);
      const work = async () => investigate(investigator, await store.claim(1), signal);
      async function settle() {
        await inbox.run(aJob(channel));
        await deliver.run(aJob(channel));
        return (await store.cases.read(1))!;
      }
      await send({ kind: "alert", ...root, text: ALERT });
      await settle();
      await work();
      let file = await settle();

      for (const next of steps) {
        const before = file;
        if ("versionsBack" in next) {
          const on = {
            channel,
            ts: `v${file.conclusions.length - next.versionsBack}`,
            user: next.user,
            emoji: "+1",
          };
          const decision = next.kind === "approve" ? "approved" : "rejected";
          await send(
            next.kind === "unreact" ? { kind: "retraction", ...on } : { kind: "decision", decision, ...on },
          );
        } else if ("text" in next) {
          await send({
            kind: "reply",
            channel,
            ts: `r${sent.length}`,
            threadTs: root.ts,
            user: next.user,
            text: next.text,
            mentionsBot: false,
          });
        } else if ("index" in next) await store.inbox.accept(...sent[next.index % sent.length]!);
        else await work();

        file = await settle();
        checkApprovals(before, file);
        expect(standingOf(file)).toEqual(expectedAfter(next, before));
      }

      const steering = sent.filter(
        ([, event]) => event.kind === "reply" && event.user !== "UGUEST" && /thanks|again/.test(event.text),
      );
      expect(file.replies).toHaveLength(steering.length);
      seen.approvals += file.approvals.length;
      seen.withdrawn += file.approvals.filter(({ withdrawnAt }) => withdrawnAt).length;
      seen.versions += file.conclusions.length - 1;
    }),
    { seed: 20261225, numRuns: 25 },
  );
  // The sequences must reach the states that matter, or the property holds for nothing.
  expect(Math.min(...Object.values(seen))).toBeGreaterThan(3);
}, 180_000);

function standingOf(file: CaseFile) {
  return {
    state: file.state,
    version: file.version,
    approver: currentApproval(file)?.by.id,
    replies: file.replies.length,
  };
}

/** The rules of docs/thread.md, written out again. */
function expectedAfter(next: Step, before: CaseFile) {
  const was = standingOf(before);
  const { state, version } = was;
  const unread = before.replies.filter(({ read }) => !read).map(({ text }) => text);
  const isRunning = state === "queued";
  const isConcluded = before.conclusions.length === version;
  const mayReopen = !isConcluded || before.conclusions.filter(({ setBy }) => !setBy).length <= MOST_REOPENS;
  const nextVersion = isConcluded ? version + 1 : version;
  const reopened = mayReopen ? { ...was, state: "queued", version: nextVersion, approver: undefined } : was;

  if (next.kind === "work") {
    const isAsked =
      ["awaiting_approval", "approved"].includes(state) && unread.includes("look again") && mayReopen;
    return isRunning || isAsked ? { ...reopened, state: "awaiting_approval" } : was;
  }
  if (!("user" in next) || next.user === "UGUEST") return was;
  const isApprover = APPROVERS.includes(next.user);

  if ("versionsBack" in next) {
    if (!isApprover || before.conclusions.length - next.versionsBack !== version) return was;
    if (next.kind === "unreact") {
      const isOwnReaction = was.approver === next.user && currentApproval(before)?.emoji === "+1";
      const isOwnRejection = state === "rejected" && before.approvals.at(-1)?.by.id === next.user;
      return isOwnReaction || isOwnRejection
        ? { ...was, state: "awaiting_approval", approver: undefined }
        : was;
    }
    if (state !== "awaiting_approval") return was;
    if (next.kind === "reject") return { ...was, state: "rejected" };
    return unread.length === 0 ? { ...was, state: "approved", approver: next.user } : was;
  }

  if (next.text === "reopen") return isRunning ? was : reopened;
  if (next.text === "stop") return isApprover && isRunning ? { ...was, state: "stopped" } : was;
  if (next.text.startsWith("verdict"))
    return isApprover ? { ...was, state: "approved", version: nextVersion, approver: next.user } : was;
  const rejections = before.approvals.filter(
    ({ decision, withdrawnAt }) => decision === "rejected" && !withdrawnAt,
  );
  const isReason = state === "rejected" && rejections.at(-1)?.by.id === next.user && next.text !== "thanks";
  return { ...(isReason && rejections.length < 2 ? reopened : was), replies: was.replies + 1 };
}

function checkApprovals(before: CaseFile, file: CaseFile) {
  const standing = file.approvals.filter(
    ({ decision, withdrawnAt }) => decision === "approved" && !withdrawnAt,
  );
  expect(standing).toHaveLength(file.state === "approved" ? 1 : 0);
  expect(file.approvals.filter(({ by }) => !APPROVERS.includes(by.id))).toEqual([]);
  expect(standing.filter(({ version }) => version !== file.version)).toEqual([]);
  const isNew = currentApproval(file) !== undefined && file.approvals.length > before.approvals.length;
  expect(isNew ? file.replies.filter(({ read }) => !read) : []).toEqual([]);
}
