// Each badge has its words, and each verdict its own shape, so that colour is never the only signal.
import type { ReactNode } from "react";
import { Link } from "wouter";
import type { Severity } from "../../../domain/alert.js";
import { isRunning, type Case, type CaseState } from "../../../domain/case.js";
import { hasStepsLeft, jointChecklist, type Holder } from "../../../domain/checklist.js";
import type { Verdict } from "../../../domain/verdict.js";
import { ownerText, progressText } from "../../../report/checklist.js";
import type { Signal } from "../../../report/signal.js";
import { capitalised, escalationOf, STATE_WORDS } from "../../../report/wording.js";
import { incidentPath } from "../address.js";
import { Icon } from "../shared/icon.js";

/** With a case's signal, it shows the verdict as it stands in that case. */
export function VerdictBadge({ verdict, signal }: { verdict: Verdict; signal?: Signal }): ReactNode {
  const isVoid = signal?.colour === "white";
  return (
    <span className={`badge ${signal?.colour ?? verdict}`}>
      <Icon name={verdict} />
      {isVoid ? <s>{capitalised(verdict)}</s> : (signal?.label ?? capitalised(verdict))}
    </span>
  );
}

export function StateBadge({ state }: { state: CaseState }): ReactNode {
  return (
    <span className={`badge plain ${isRunning(state) ? "running" : ""}`}>
      {isRunning(state) && <span className="pulse" />}
      {state === "approved" && <Icon name="check" />}
      {(state === "rejected" || state === "failed") && <Icon name="close" />}
      {STATE_WORDS[state]}
    </span>
  );
}

export function NeedsPersonBadge(): ReactNode {
  return (
    <span className="badge plain suspicious">
      <Icon name="person" />
      Needs a person
    </span>
  );
}

export function StepsLeft({ of }: { of: Holder }): ReactNode {
  const list = hasStepsLeft(of) && jointChecklist([of]);
  return list && <strong className="small">{`${progressText(list)}, ${ownerText(list)}`}</strong>;
}

export function EscalationBadge({ of }: { of: Pick<Case, "escalate" | "thread"> }): ReactNode {
  const words = escalationOf(of);
  return (
    words && (
      <span className="badge plain malicious">
        <Icon name="bell" />
        {capitalised(words)}
      </span>
    )
  );
}

export function IncidentLink({ id }: { id: number | null }): ReactNode {
  return (
    id && (
      <Link className="chip" href={incidentPath(id)}>
        Incident {id}
      </Link>
    )
  );
}

const LEVELS: Severity[] = ["low", "medium", "high", "critical"];

export function SeverityMark({ severity }: { severity: Severity }): ReactNode {
  return (
    <span className={`severity severity-${severity}`}>
      <svg viewBox="0 0 15 12" aria-hidden="true">
        {LEVELS.map((level, index) => (
          <rect
            key={level}
            className={index <= LEVELS.indexOf(severity) ? "on" : ""}
            x={index * 4}
            y={9 - index * 3}
            width="3"
            height={3 + index * 3}
          />
        ))}
      </svg>
      {capitalised(severity)}
    </span>
  );
}

/** The class that colours a credibility band, from its label. */
export function bandClass(label: string): string {
  return `band-${label.toLowerCase().replaceAll(" ", "-")}`;
}
