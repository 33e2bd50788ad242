import type { ReactNode } from "react";
import type { Overview } from "../../../domain/overview.js";
import { count } from "../../../domain/text.js";
import { dollars, percent, whole } from "../format.js";
import { VerdictBadge } from "../parts/badges.js";
import { Empty, Panel } from "../parts/frame.js";
import { casePath, CASES, Link, withQuery } from "../router.js";

export function Rules({ overview: { rules } }: { overview: Overview }): ReactNode {
  return (
    <Panel title="Noisiest rules">
      <table className="linked">
        <thead>
          <tr>
            <th>Rule</th>
            <th className="number">Alerts</th>
            <th className="number wide-only">Cases</th>
            <th className="number">Benign</th>
            <th className="number wide-only">Cost</th>
          </tr>
        </thead>
        <tbody>
          {rules.map(({ title, alerts, cases, benign, costUsd }, index) => (
            <tr key={index}>
              <td>
                <Link href={withQuery(CASES, { q: title.replace(/…$/, "") })}>{title}</Link>
              </td>
              <td className="number">{whole(alerts)}</td>
              <td className="number wide-only">{whole(cases)}</td>
              <td className="number">{percent(benign, cases)}</td>
              <td className="number wide-only">{dollars(costUsd)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </Panel>
  );
}

export function Issues({ overview: { issues } }: { overview: Overview }): ReactNode {
  return (
    <Panel title="The Critic's most repeated issues">
      {issues.length === 0 ? (
        <Empty>The Critic raised no issue.</Empty>
      ) : (
        <table className="linked">
          <thead>
            <tr>
              <th>Issue</th>
              <th className="number">Times</th>
              <th className="number">Cases</th>
            </tr>
          </thead>
          <tbody>
            {issues.map(({ text, times, cases, latestCaseId }) => (
              <tr key={text}>
                <td>
                  <Link
                    href={`${casePath(latestCaseId)}#rounds`}
                    title={`Last raised in case ${latestCaseId}`}
                  >
                    {text}
                  </Link>
                </td>
                <td className="number">{whole(times)}</td>
                <td className="number">{whole(cases)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </Panel>
  );
}

export function OverturnedVerdicts({
  overview: { overturned, retracted },
}: {
  overview: Overview;
}): ReactNode {
  const { decided, cases, latest } = overturned;
  const aside = cases > latest.length && (
    <span className="small muted">
      the latest {latest.length} of {whole(cases)}
    </span>
  );
  return (
    <Panel title="Verdicts that people overturned" aside={aside}>
      {cases === 0 ? (
        <Empty>
          {decided === 0
            ? "Nobody has approved or rejected a verdict."
            : `None, in ${count(decided, "decided case")}.`}
        </Empty>
      ) : (
        <table className="linked cases">
          <thead>
            <tr>
              <th>Case</th>
              <th>Was</th>
              <th>Now</th>
              <th>Overturned by</th>
            </tr>
          </thead>
          <tbody>
            {latest.map(({ caseId, title, from, to, by }) => (
              <tr key={caseId}>
                <td className="subject">
                  <Link href={casePath(caseId)}>
                    <span className="case-number">{caseId}</span> <span>{title}</span>
                  </Link>
                </td>
                <td className="struck">
                  <VerdictBadge verdict={from} />
                </td>
                <td>{to ? <VerdictBadge verdict={to} /> : <span className="muted">No verdict</span>}</td>
                <td className="muted">{by}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
      {retracted > 0 && (
        <p className="small muted">
          Besides, a failed check retracted the verdict of {count(retracted, "case")}.
        </p>
      )}
    </Panel>
  );
}
