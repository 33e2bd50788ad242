import type { ReactNode } from "react";
import { Link } from "wouter";
import { withThread, type ListedCase } from "../../../domain/case-search.js";
import { isRunning } from "../../../domain/case.js";
import { count } from "../../../domain/text.js";
import { signalOf } from "../../../report/signal.js";
import { casePath } from "../address.js";
import { ago, cost, moment } from "../format.js";
import {
  EscalationBadge,
  IncidentLink,
  NeedsPersonBadge,
  SeverityMark,
  StateBadge,
  StepsLeft,
  VerdictBadge,
} from "../parts/badges.js";
import { Table } from "../parts/table.js";

const COLUMNS = {
  Case: "subject",
  Verdict: "",
  State: "",
  Severity: "",
  Cost: "number muted wide-only",
  Opened: "number muted opened",
};

export function CaseTable({ cases }: { cases: ListedCase[] }): ReactNode {
  return (
    <Table className="cases" columns={COLUMNS} rows={cases.map(cellsOf)} keys={cases.map(({ id }) => id)} />
  );
}

function cellsOf(listed: ListedCase): ReactNode[] {
  const { id, verdict, state, repeats, spent, createdAt } = listed;
  const shown = withThread(listed);
  const signal = signalOf(shown);
  return [
    <>
      <Link href={casePath(id)}>
        <span className="case-number">{id}</span> <span>{listed.title}</span>
      </Link>
      <IncidentLink id={listed.incidentId} />
      <EscalationBadge of={shown} />
      {signal.waitsFor === "person" && <NeedsPersonBadge />}
      <StepsLeft of={listed} />
      {repeats > 0 && <span className="small muted">{count(repeats, "repeat")}</span>}
    </>,
    verdict && <VerdictBadge verdict={verdict} signal={signal} />,
    <StateBadge state={state} />,
    <SeverityMark severity={listed.severity} />,
    spent.usedModel || spent.usd > 0 ? cost(spent.usd, spent.unpriced) : !isRunning(state) && "No model",
    <time dateTime={createdAt} title={moment(createdAt)}>
      {ago(createdAt)}
    </time>,
  ];
}
