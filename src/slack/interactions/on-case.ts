// `/investigate` with a case's number. Slack is answered at once, and the inbox judges it again, in order.
import { noSuchCase, whyNot, type Act } from "../../domain/acts.js";
import type { CaseFile, Thread } from "../../domain/case.js";
import { rightFor } from "../../domain/commands.js";
import { statusMessage, textMessage, type Message } from "../blocks/index.js";
import type { Context } from "./context.js";

/** The case, if the person may do this to it. Otherwise why not. */
export async function caseFor(
  { cases, access, chat }: Context,
  user: string,
  caseId: number,
  act: Act,
): Promise<{ file: CaseFile; thread: Thread } | string> {
  const file = await cases.read(caseId);
  if (!file?.thread || !(await access.mayRead(user, file.thread.channel))) return noSuchCase(caseId);
  const permission = await access[rightFor(act)](user, file.thread.channel);
  if (!permission.allowed) return permission.reason;
  return whyNot(file, act, (await chat.profile(user)).accounts) ?? { file, thread: file.thread };
}

export async function status(context: Context, user: string, caseId: number): Promise<Message> {
  const found = await caseFor(context, user, caseId, { name: "status" });
  return typeof found === "string" ? textMessage(found) : statusMessage(found.file);
}

export async function commandOnCase(
  context: Context,
  key: string,
  { user, caseId, text }: { user: string; caseId: number; text: string },
  command: Act,
): Promise<Message> {
  // Nothing shows that they have read a later version unless they name it.
  const wanted = "version" in command ? (command.version ?? 1) : null;
  const posted = wanted === null ? [] : await context.cases.postedConclusions(caseId);
  const seen = posted.find(({ version }) => version === wanted);
  const act = "version" in command ? { ...command, version: seen?.version ?? null } : command;
  const found = await caseFor(context, user, caseId, act);
  if (typeof found === "string") return textMessage(found);

  const from = { channel: found.thread.channel, user };
  const decision = act.name === "approve" ? "approved" : "rejected";
  // A decision is a press of that conclusion's button, so it too waits for replies that are on their way.
  await context.inbox.accept(
    key,
    seen
      ? { kind: "decision", ...from, ts: seen.ts, decision, emoji: null }
      : { kind: "command", ...from, text },
  );
  return textMessage(
    `Sent to case ${caseId}: ${found.file.alert.title}. Its thread will say what came of it.`,
  );
}
