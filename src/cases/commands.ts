// Carries out a command that came through the inbox: a reply, a mention or `/investigate`.
import { helpSections } from "../domain/commands.js";
import type { InboundOf } from "../domain/inbound.js";
import { readCommand, type Command } from "../domain/read-command.js";
import { actInChat } from "./acts.js";
import { forget, remember } from "./facts.js";
import { startHunt } from "./questions.js";
import type { Asker, CaseServices } from "./services.js";

export async function takeCommand(services: CaseServices, event: InboundOf<"command">): Promise<void> {
  const command = readCommand(event.text, "channel");
  if (command) await obey(services, { ...event, threadTs: null }, command);
}

/** `from.ts` is the message that gave the command, and `threadCase` the case in whose thread it is. */
export async function obey(
  services: CaseServices,
  from: Asker & { ts?: string },
  command: Command,
  threadCase?: number,
): Promise<void> {
  const tell = (text: string): Promise<void> => services.chat.whisper(from, text);
  if (command.name === "hint") return tell(command.text);
  const caseId = command.caseId ?? threadCase;
  const isInThread = caseId !== undefined && caseId === threadCase;
  const pointToSlash = (): Promise<void> =>
    tell(
      `Type "${`/investigate ${command.name} ${command.caseId ?? ""}`.trim()}" in the channel to see that.`,
    );

  switch (command.name) {
    case "help":
      return tell(helpText());
    case "list":
    case "handover":
    case "precedents":
    case "standing":
    case "dashboard":
    case "facts":
      return pointToSlash();
    case "remember":
      return remember(services, from, command.text, threadCase);
    case "forget":
      return forget(services, from, command.fact);
    case "approve":
    case "reject": {
      if (caseId === undefined) return;
      const posted = await services.cases.postedConclusions(caseId);
      const seen = posted.filter(({ ts }) => Number(ts) < Number(from.ts)).map(({ version }) => version);
      // Away from the thread, nothing shows that they have read a later version unless they name it.
      const meant = command.version ?? (isInThread ? seen.at(-1) : 1);
      const version = seen.find((each) => each === meant) ?? null;
      return actInChat(services, caseId, { ...from, isInThread }, { name: command.name, version });
    }
    default: {
      if (command.name === "status" && !isInThread) return pointToSlash();
      if (caseId === undefined)
        return command.name === "ask" ? startHunt(services, from, command.text) : undefined;
      const act =
        command.name === "reopen" || command.name === "vouch" ? { ...command, ts: from.ts ?? "" } : command;
      return actInChat(services, caseId, { ...from, isInThread }, act);
    }
  }
}

function helpText(): string {
  const lines = helpSections().flatMap(([title, entries]) => [
    `${title}:`,
    ...entries.map(([typed, does]) => `• "${typed}" ${does}`),
  ]);
  return lines.join("\n");
}
