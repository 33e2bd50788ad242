import type { ReactNode } from "react";
import type { Overview, Spread } from "../../../domain/overview.js";
import { count, dollars } from "../../../domain/text.js";
import { duration, percent, whole } from "../format.js";
import { bandClass } from "../parts/badges.js";
import { Empty, Panel } from "../parts/frame.js";

interface Bar {
  label: string;
  value: number;
  className?: string;
}

/** A table whose figures are drawn beside them. */
function Bars({ bars, ifEmpty }: { bars: Bar[]; ifEmpty: string }): ReactNode {
  const values = bars.map(({ value }) => value);
  const total = values.reduce((sum, value) => sum + value, 0);
  if (total === 0) return <Empty>{ifEmpty}</Empty>;
  return (
    <table className="bars">
      <tbody>
        {bars.map(({ label, value, className }) => (
          <tr key={label} className={className}>
            <th scope="row">{label}</th>
            <td className="bar" aria-hidden="true">
              <svg>
                {value > 0 && (
                  <rect
                    width={`${Math.max(1.5, (100 * value) / Math.max(...values))}%`}
                    height="100%"
                    rx="3"
                  />
                )}
              </svg>
            </td>
            <td className="number">{whole(value)}</td>
            <td className="number muted">{percent(value, total)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function rangeBars({ ranges }: Spread, show: (bound: number) => string): Bar[] {
  return ranges.map(({ below, cases }, index) => {
    const from = ranges[index - 1]?.below ?? 0;
    if (below === null) return { label: `${show(from)} or more`, value: cases };
    return { label: index === 0 ? `Under ${show(below)}` : `${show(from)} to ${show(below)}`, value: cases };
  });
}

export function TimeToVerdict({ secondsToVerdict }: Overview): ReactNode {
  const bars = rangeBars(secondsToVerdict, (seconds) => duration(seconds * 1000));
  return (
    <Panel title="Time to verdict">
      <Bars bars={bars} ifEmpty="No case has reached a verdict." />
      {secondsToVerdict.cases > 0 && (
        <p className="small muted">From a case's opening to its first conclusion.</p>
      )}
    </Panel>
  );
}

export function CostPerCase({ costUsd, spending }: Overview): ReactNode {
  const unpriced = spending.unpricedCases;
  return (
    <Panel title="Cost per case">
      <Bars bars={rangeBars(costUsd, dollars)} ifEmpty="No finished case used a model with a known price." />
      <p className="small muted">
        {costUsd.cases > 0 && "Finished cases that used a model. "}
        {unpriced > 0 && `Left out: ${count(unpriced, "case")} whose model has no price set.`}
      </p>
    </Panel>
  );
}

export function Bands({ bands, failedCheck }: Overview): ReactNode {
  const bars = bands.map(({ label, findings }) => ({ label, value: findings, className: bandClass(label) }));
  return (
    <Panel title="Findings by credibility">
      <Bars bars={bars} ifEmpty="No finding has been scored." />
      {failedCheck > 0 && (
        <p className="small muted">Of the misguided, {whole(failedCheck)} failed the citation check.</p>
      )}
    </Panel>
  );
}
