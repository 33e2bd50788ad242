import type { ReactNode } from "react";
import { z } from "zod";
import { REMOVED, type Evidence, type EvidenceSummary } from "../../../domain/evidence.js";
import type { CheckedCitation } from "../../../domain/findings.js";
import { QUESTION_ROUND } from "../../../domain/questions.js";
import { expertTitle } from "../../../domain/round.js";
import { resultWords } from "../case/calls.js";
import { Grade, Quotes } from "../case/finding.js";
import type { OfCase, Target } from "../case/links.js";
import { duration, moment } from "../format.js";
import { LoadState } from "../parts/frame.js";
import { parsed, useRecord } from "../server.js";
import { Dialog } from "../shared/dialog.js";
import { markText } from "./quote-marks.js";
import { Marked, Rows } from "./rows.js";

const namedArguments = z.record(z.string(), z.unknown());

type Props = OfCase & { target: Target; onClose: () => void };

export function EvidenceDrawer({ file, target, onClose }: Props): ReactNode {
  const id = target.evidence;
  const loaded = useRecord<Evidence>(`cases/${file.id}/evidence/${encodeURIComponent(id)}`);
  const call = file.evidence.find((one) => one.id === id);
  const claims = file.findings
    .filter((finding) => target.findings?.includes(finding.id) ?? true)
    .map((finding) => ({
      finding,
      citations: finding.citations.filter(({ evidenceId }) => evidenceId === id),
    }))
    .filter(({ citations }) => citations.length > 0);

  return (
    <Dialog className="drawer" title={call ? `Evidence ${id}: ${call.tool}` : "Evidence"} onClose={onClose}>
      {call && (
        <div className="context" tabIndex={0}>
          <Query call={call} />
          {claims.map(({ finding, citations }) => (
            <div key={finding.id} className={`finding ${finding.verified ? "" : "dropped"}`}>
              <p>
                <Grade finding={finding} /> <span className="claim">{finding.claim}</span>
              </p>
              <Quotes file={file} finding={finding} citations={citations} target={target} />
            </div>
          ))}
        </div>
      )}
      <div className="drawer-body">
        <LoadState of={loaded} />
        {loaded.data && (
          <Result
            evidence={loaded.data}
            cited={claims.flatMap(({ citations }) => citations)}
            row={target.row}
          />
        )}
      </div>
    </Dialog>
  );
}

/** Text arguments, such as SQL, are shown as they were written and not as JSON strings. */
function Query({ call }: { call: EvidenceSummary }): ReactNode {
  const named = Object.entries(namedArguments.safeParse(parsed(call.arguments)).data ?? {});
  const lines = named.map(
    ([name, value]) => `${name}: ${typeof value === "string" ? value : JSON.stringify(value)}`,
  );
  return (
    <>
      <p className="meta">
        <strong className={call.code === null ? "" : "error"}>{resultWords(call)}</strong>
        <span>
          {expertTitle(call.role)}, {call.round === QUESTION_ROUND ? "for a question" : `round ${call.round}`}
        </span>
        {call.toolset && <span>from {call.toolset}</span>}
        <span>{moment(call.at)}</span>
        <span>{duration(call.durationMs)}</span>
      </p>
      <pre className="text" role="group" aria-label="Query">
        {lines.join("\n") || call.arguments}
      </pre>
    </>
  );
}

interface ResultProps {
  evidence: Evidence;
  cited: CheckedCitation[];
  row: number | undefined;
}

function Result({ evidence, cited, row }: ResultProps): ReactNode {
  const { rows, notes, rowCount, truncated } = evidence;
  if (rows.length < rowCount || (rows.length === 0 && notes[0] === REMOVED)) {
    return <p className="callout">{REMOVED} The query and its quotes are kept.</p>;
  }

  const quotes = new Map<number, string[]>();
  for (const { quote, rows: positions } of cited) {
    for (const position of positions) quotes.set(position, [...(quotes.get(position) ?? []), quote]);
  }
  const inNotes = cited
    .filter((one) => one.basis === "derived" && one.rows.length === 0)
    .map(({ quote }) => quote);
  const firsts = cited.flatMap((citation) => citation.rows[0] ?? []);
  return (
    <>
      {notes.map((note, index) => (
        <p key={index} className="small muted written">
          <Marked cell={markText(note, inNotes)} />
        </p>
      ))}
      {truncated && <p className="callout warning">This result is not complete, so it shows no absence.</p>}
      {evidence.status === "empty" && !truncated && (
        <p className="empty">The source answered, and holds no match.</p>
      )}
      <Rows rows={rows} quotes={quotes} opened={rows.length === 1 ? [0] : firsts} goal={row ?? firsts[0]} />
    </>
  );
}
