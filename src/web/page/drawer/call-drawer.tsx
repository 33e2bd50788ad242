import type { ReactNode } from "react";
import type { Exchange } from "../../../domain/dashboard.js";
import type { ModelMessage, ModelRequest, ToolCall } from "../../../domain/model.js";
import { count, dollars } from "../../../domain/text.js";
import { callTitle, outcomeWords } from "../case/calls.js";
import { DrawerLink, type OfCase } from "../case/links.js";
import { duration, indented, moment, whole } from "../format.js";
import { Facts, LoadState } from "../parts/frame.js";
import { useRecord } from "../server.js";
import { Dialog } from "../shared/dialog.js";

export function CallDrawer({
  file,
  number,
  onClose,
}: OfCase & { number: number; onClose: () => void }): ReactNode {
  const loaded = useRecord<Exchange>(`cases/${file.id}/calls/${number}`);
  const exchange = loaded.data;
  const call = file.modelCalls[number - 1];
  const usage = exchange?.reply.usage;
  const step = (words: string, to: number): ReactNode => {
    const exists = to >= 1 && to <= file.modelCalls.length;
    return (
      <DrawerLink className="button" aria-disabled={!exists} to={{ call: exists ? to : number }}>
        {words}
      </DrawerLink>
    );
  };

  return (
    <Dialog
      className="drawer"
      title={call ? `Call ${number} · ${callTitle(call)}` : "Model call"}
      onClose={onClose}
    >
      <div key={number} className="drawer-body" tabIndex={0}>
        {call && (
          <Facts
            of={{
              Model: call.model,
              "Tokens in": whole(call.inputTokens),
              "Of those, cached": usage?.cacheReadTokens ? whole(usage.cacheReadTokens) : null,
              "Tokens out": whole(call.outputTokens),
              Cost: call.costUsd === null ? "Price not known" : dollars(call.costUsd, 4),
              Time: duration(call.durationMs),
              Started: moment(call.startedAt),
              Outcome: outcomeWords(call),
            }}
          />
        )}
        <LoadState of={loaded} />
        {exchange && <Transcript exchange={exchange} />}
      </div>
      <footer>
        {step("Previous call", number - 1)}
        {step("Next call", number + 1)}
      </footer>
    </Dialog>
  );
}

function Transcript({ exchange: { request, reply } }: { exchange: Exchange }): ReactNode {
  return (
    <>
      <h3>Answer</h3>
      {reply.outcome === "ok" ? (
        <pre className="text answer" tabIndex={0}>
          {said(reply)}
        </pre>
      ) : (
        <p className="callout warning">{reply.detail || "The model gave no answer."}</p>
      )}
      <h3>Prompt</h3>
      {request ? (
        <Prompt request={request} />
      ) : (
        <p className="callout">This prompt was removed after the retention period.</p>
      )}
    </>
  );
}

function said({ text, toolCalls }: { text: string; toolCalls: ToolCall[] }): string {
  const calls = toolCalls.map((call) => `Calls ${call.name} ${indented(call.arguments)}`);
  return [indented(text), ...calls].filter(Boolean).join("\n\n");
}

function partOf(message: ModelMessage): { title: string; text: string } {
  if (message.role === "user") return { title: "User", text: message.text };
  if (message.role === "assistant") return { title: "Model", text: said(message) };
  return { title: "Tool results", text: message.results.map(({ text }) => text).join("\n\n") };
}

function Prompt({ request: { system, messages, tools, output } }: { request: ModelRequest }): ReactNode {
  const offered = tools.map(({ name, description }) => `${name}: ${description}`).join("\n\n");
  return (
    <>
      <Part title="System" text={system} />
      {tools.length > 0 && <Part title="Tools offered" text={offered} />}
      {output && <Part title="Schema of the answer" text={JSON.stringify(output.schema, null, 2)} />}
      {messages.map((message, index) => (
        <Part key={index} {...partOf(message)} startsOpen />
      ))}
    </>
  );
}

function Part({ title, text, startsOpen }: { title: string; text: string; startsOpen?: boolean }): ReactNode {
  return (
    <details open={startsOpen}>
      <summary>
        {title} <span className="small muted">{count(text.length, "character")}</span>
      </summary>
      <pre className="text">{text}</pre>
    </details>
  );
}
