import type { ReactNode } from "react";
import { CHECKS } from "../../../domain/checks.js";
import { findingLabel, isBlindSpot, type CheckedCitation, type Finding } from "../../../domain/findings.js";
import { clip } from "../../../domain/text.js";
import { findingGrade } from "../../../report/wording.js";
import { bandClass } from "../parts/badges.js";
import { DrawerLink, EvidenceChips, evidenceQuery, type OfCase, type Target } from "./links.js";

type OfFinding = OfCase & { finding: Finding };

const BASIS: Record<CheckedCitation["basis"], string> = {
  primary: "",
  derived: "computed by the query",
  absence: "the whole result",
  failed: "failed the check",
};

export function Grade({ finding }: { finding: Finding }): ReactNode {
  // Neither says anything with its score: one is not credible whatever it scored, and the other is a warning.
  if (isBlindSpot(finding)) return <span className="grade warning">Blind spot</span>;
  if (finding.injection) return <span className="grade danger">Text aimed at the investigator</span>;
  return <span className={`grade ${bandClass(findingLabel(finding.score))}`}>{findingGrade(finding)}</span>;
}

export function Findings({ file, findings }: OfCase & { findings: Finding[] }): ReactNode {
  return findings.map((finding) => <FindingItem key={finding.id} file={file} finding={finding} />);
}

function FindingItem({ file, finding }: OfFinding): ReactNode {
  return (
    <article
      id={finding.id}
      className={`finding ${finding.verified ? "" : "dropped"}`}
      aria-label={`Finding ${finding.id}`}
    >
      <p className="meta">
        <Grade finding={finding} />
        <span>{finding.id}</span>
        {finding.kind === "absence" && <span>Looked for, not found</span>}
        {finding.expert === "critic" && <span>Missed by the Experts</span>}
      </p>
      <p className="claim">{finding.claim}</p>
      <Quotes file={file} finding={finding} citations={finding.citations} />
      {finding.control && (
        <p className="small">
          <strong>{finding.control.proven ? "Proven negative:" : "Not proven:"}</strong>{" "}
          {finding.control.text} <EvidenceChips file={file} ids={finding.control.evidenceIds} />
        </p>
      )}
      {finding.verified ? (
        finding.reason && (
          <p className="small muted">
            {finding.expert !== CHECKS && "Critic: "}
            {finding.reason}
          </p>
        )
      ) : (
        <p className="small error">Dropped by the citation check: {finding.problems.join("; ")}</p>
      )}
    </article>
  );
}

interface QuotesProps extends OfFinding {
  citations: readonly CheckedCitation[];
  /** What a citation opens, if not its own finding's quotes. */
  target?: Target;
}

export function Quotes({ file, finding, citations, target }: QuotesProps): ReactNode {
  return (
    <ul className="quotes wrap">
      {citations.map((citation, index) => {
        const { evidenceId, quote, basis, outsider, rows } = citation;
        const to = evidenceQuery({
          ...(target ?? { evidence: evidenceId, findings: [finding.id] }),
          row: rows[0],
        });
        const note = outsider ? "an outsider could have written this" : BASIS[basis];
        const words = (
          <>
            <b>{evidenceId}</b> {quote && <code className={basis}>{clip(quote, 240)}</code>}{" "}
            {note && <i className="muted">{note}</i>}
          </>
        );
        const exists = file.evidence.some(({ id }) => id === evidenceId);
        return (
          <li key={index}>{exists ? <DrawerLink to={to}>{words}</DrawerLink> : <span>{words}</span>}</li>
        );
      })}
    </ul>
  );
}
