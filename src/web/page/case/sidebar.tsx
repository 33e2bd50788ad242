import type { ReactNode } from "react";
import { usageOf } from "../../../domain/case.js";
import { isCredible } from "../../../domain/findings.js";
import { costText, cutAlertNote, replyOutcome, replyVerb, scannedText } from "../../../report/wording.js";
import { clock, duration, whole } from "../format.js";
import { Facts, Panel } from "../parts/frame.js";
import type { OfCase } from "./links.js";

export function Sidebar({ file }: OfCase): ReactNode {
  return (
    <aside className="stack">
      <Panel title="Alert">
        <p className="alert-text written" tabIndex={0}>
          {withLabels(file.alert.text)}
        </p>
        {file.alert.cut > 0 && <p className="callout warning">{cutAlertNote(file.alert)}</p>}
      </Panel>
      <Work file={file} />
      <Replies file={file} />
    </aside>
  );
}

/** A heading or label that opens a line in Slack's bold, such as `*Severity*`. Any other star is left alone. */
const LABEL = /^\*(\p{L}[^*\n]{0,200})\*(?=$|:|(?<=:\*) )/mu;

function withLabels(text: string): ReactNode {
  return text
    .split(LABEL)
    .map((piece, index) => (index % 2 === 0 ? piece : <strong key={index}>{piece}</strong>));
}

function Work({ file }: OfCase): ReactNode {
  const usage = usageOf(file);
  const first = file.conclusions.find(({ setBy }) => setBy === null);
  const dropped = file.findings.filter(({ verified }) => !verified).length;
  return (
    <Panel title="Work done">
      <Facts
        of={{
          "Investigated by": file.mode === "sweep" ? "The sweep" : usage.inputTokens > 0 && "The team",
          "Time to verdict":
            first && duration(Math.max(0, Date.parse(first.at) - Date.parse(file.createdAt))),
          "Credible findings": `${file.findings.filter(isCredible).length} of ${file.findings.length}`,
          "Failed the citation check": dropped,
          "Tokens in": usage.modelCalls > 0 && whole(usage.inputTokens),
          "Tokens out": usage.modelCalls > 0 && whole(usage.outputTokens),
          Scanned: scannedText(file),
          Cost: costText(file)?.replace(/^cost /, ""),
        }}
      />
    </Panel>
  );
}

function Replies({ file }: OfCase): ReactNode {
  if (file.replies.length === 0) return null;
  return (
    <Panel title="Replies">
      {file.replies.map((reply) => (
        <div key={reply.number} className="reply">
          <p className="small muted">
            <strong>{reply.author.name}</strong> {reply.approver?.vouches ? "vouched" : replyVerb(reply)} at{" "}
            {clock(reply.at)}
          </p>
          {reply.text && <blockquote>{reply.text}</blockquote>}
          <p className="small muted">{replyOutcome(reply)}</p>
        </div>
      ))}
    </Panel>
  );
}
