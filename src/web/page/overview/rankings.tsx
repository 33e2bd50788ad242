import type { ReactNode } from "react";
import { Link } from "wouter";
import type { Overview } from "../../../domain/overview.js";
import { count } from "../../../domain/text.js";
import { casePath, CASES, withQuery } from "../address.js";
import { cost, percent, whole } from "../format.js";
import { VerdictBadge } from "../parts/badges.js";
import { Panel } from "../parts/frame.js";
import { Table } from "../parts/table.js";

export function Rules({ rules, period }: Overview): ReactNode {
  const rows = rules.map(
    ({ title, firstCaseId: sameRuleAs, alerts, cases, benign, costUsd, unpricedCases }) => [
      <Link href={withQuery(CASES, { period, sameRuleAs })}>{title}</Link>,
      whole(alerts),
      whole(cases),
      <Link href={withQuery(CASES, { period, sameRuleAs, verdict: "benign" })}>
        {percent(benign, cases)}
      </Link>,
      cost(costUsd, unpricedCases > 0),
    ],
  );
  return (
    <Panel title="Noisiest rules">
      <Table
        columns={{ Rule: "", Alerts: "number", Cases: "number", Benign: "number", Cost: "number wide-only" }}
        rows={rows}
      />
    </Panel>
  );
}

export function Issues({ issues }: Overview): ReactNode {
  const columns = { Issue: "", Times: "number", Cases: "number" };
  const rows = issues.map(({ text, times, cases, latestCaseId }) => [
    <Link href={`${casePath(latestCaseId)}#rounds`} title={`Last raised in case ${latestCaseId}`}>
      {text}
    </Link>,
    whole(times),
    whole(cases),
  ]);
  return (
    <Panel title="The Critic's most repeated issues">
      <Table columns={columns} rows={rows} ifEmpty="The Critic raised no issue." />
    </Panel>
  );
}

export function OverturnedVerdicts({ overturned, retracted }: Overview): ReactNode {
  const { decided, cases, latest } = overturned;
  const aside = cases > latest.length && (
    <span className="small muted">
      the latest {latest.length} of {whole(cases)}
    </span>
  );
  const columns = { Case: "subject", Was: "struck", Now: "", "Overturned by": "muted" };
  const rows = latest.map(({ caseId, title, from, to, by }) => [
    <Link href={casePath(caseId)}>
      <span className="case-number">{caseId}</span> <span>{title}</span>
    </Link>,
    <VerdictBadge verdict={from} />,
    to ? <VerdictBadge verdict={to} /> : <span className="muted">No verdict</span>,
    by,
  ]);
  const ifEmpty =
    decided === 0
      ? "Nobody has approved or rejected a verdict."
      : `None, in ${count(decided, "decided case")}.`;
  return (
    <Panel title="Verdicts that people overturned" aside={aside}>
      <Table className="cases" columns={columns} rows={rows} ifEmpty={ifEmpty} />
      {retracted > 0 && (
        <p className="small muted">
          Besides, a failed check retracted the verdict of {count(retracted, "case")}.
        </p>
      )}
    </Panel>
  );
}
