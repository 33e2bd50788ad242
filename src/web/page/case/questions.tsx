import type { ReactNode } from "react";
import { citedIds } from "../../../domain/findings.js";
import type { CitedAnswer } from "../../../domain/questions.js";
import { count } from "../../../domain/text.js";
import { clock } from "../format.js";
import { Panel } from "../parts/frame.js";
import { Table } from "../parts/table.js";
import { EvidenceChips, type OfCase } from "./links.js";

export function Questions({ file }: OfCase): ReactNode {
  if (file.questions.length === 0) return null;
  return (
    <Panel id="questions" title="Questions">
      {file.questions.map(({ number, author, at, text, answer }) => (
        <div key={number} className="reply asked stack">
          <p className="small muted">
            <strong>{author.name}</strong> asked at {clock(at)}
          </p>
          <blockquote>{text}</blockquote>
          {answer ? (
            <Answer file={file} number={number} answer={answer} />
          ) : (
            <p className="muted">Looking that up…</p>
          )}
        </div>
      ))}
    </Panel>
  );
}

function Answer({ file, number, answer }: OfCase & { number: number; answer: CitedAnswer }): ReactNode {
  const { statements, notes, contradicts, rowCount, mode } = answer;
  const [headings = [], ...rows] = answer.table;
  return (
    <>
      {statements.map((statement, index) => (
        <p key={index}>
          {statement.claim} <EvidenceChips file={file} ids={citedIds([statement])} />
        </p>
      ))}
      {statements.length === 0 && rowCount === 0 && <p>That could not be answered.</p>}
      {contradicts && <p className="callout warning">This goes against the verdict of {contradicts}.</p>}
      {rows.length > 0 && (
        <Table columns={Object.fromEntries(headings.map((name) => [name, ""]))} rows={rows} />
      )}
      {rowCount > 0 && (
        <p>
          {rows.length < rowCount && `The table shows ${rows.length}. `}
          <a href={`/api/dashboard/cases/${file.id}/questions/${number}/rows`} download>
            Download {count(rowCount, "row")} as CSV
          </a>
        </p>
      )}
      <p className="small muted">
        {notes.join(" ")} {mode === "sweep" && "Answered by fixed rules, with no model."}
      </p>
    </>
  );
}
