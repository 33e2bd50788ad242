import type { ReactNode } from "react";
import { count } from "../../../domain/text.js";
import { moment } from "../format.js";
import { EscalationBadge, IncidentLink, SeverityMark, StateBadge, StepsLeft } from "../parts/badges.js";
import { PageTitle } from "../parts/frame.js";
import type { OfCase } from "./links.js";

export function CaseHead({ file }: OfCase): ReactNode {
  return (
    <div className="case-head">
      <PageTitle title={`Case ${file.id}: ${file.alert.title}`}>
        <span className="muted">Case {file.id}</span> {file.alert.title}
      </PageTitle>
      <p className="meta">
        <span role="status">
          <StateBadge state={file.state} />
        </span>
        <StepsLeft of={file} />
        <EscalationBadge of={file} />
        <SeverityMark severity={file.alert.severity} />
        <IncidentLink id={file.incidentId} />
        {file.owner && <strong>Taken by {file.owner.name}</strong>}
        <span>Opened {moment(file.createdAt)}</span>
        {file.startedBy && <span>by {file.startedBy.name}</span>}
        {file.repeats > 0 && <span>{count(file.repeats, "repeat")}</span>}
      </p>
    </div>
  );
}

export function SectionLinks({ file }: OfCase): ReactNode {
  const sections: [id: string, title: string, size?: number][] = [
    ["verdict", "Verdict"],
    ["questions", "Questions", file.questions.length],
    ["timeline", "Timeline"],
    ["rounds", "Rounds", file.rounds.length],
    ["checks", "Checks", file.checkRuns.length],
    ["journal", "Journal", file.journal.length],
    ["evidence", "Evidence", file.evidence.length],
    ["calls", "Model calls", file.modelCalls.length],
  ];
  return (
    <nav className="sections" aria-label="Sections">
      {sections
        .filter(([id, , size]) => !["checks", "questions"].includes(id) || size !== 0)
        .map(([id, title, size]) => (
          <a key={id} href={`#${id}`}>
            {title} {size !== undefined && <span className="tally">{size}</span>}
          </a>
        ))}
    </nav>
  );
}
