import type { ReactNode } from "react";
import { Link } from "wouter";
import { VERDICTS } from "../../../domain/verdict.js";
import type { Overview, Step } from "../../../domain/overview.js";
import { capitalised } from "../../../report/wording.js";
import { CASES, withQuery } from "../address.js";
import { clock, monthDay, percent, whole } from "../format.js";
import { Panel } from "../parts/frame.js";
import { useWidth } from "../parts/use-width.js";

const KINDS = [...VERDICTS, "none"] as const;
type Kind = (typeof KINDS)[number];
type Counts = Overview["verdicts"][number];

/** Each kind has its own texture, so that the chart reads without colour. */
const TEXTURES: Record<Kind, string> = {
  malicious: "",
  suspicious: "M-1 1l2-2M0 6l6-6M5 7l2-2",
  benign: "",
  inconclusive: "M3 3h.01",
  none: "M0 3h6",
};

const HEIGHT = 200;
const [TOP, BOTTOM, LEFT] = [8, 24, 36];
const LABEL_WIDTH = 64;

const nameOf = (kind: Kind): string => (kind === "none" ? "No verdict" : capitalised(kind));
const totalOf = (counts: Counts): number => KINDS.reduce((sum, kind) => sum + counts[kind], 0);
const labelOf = (start: string, step: Step): string =>
  step === "hour" ? clock(start).slice(0, 5) : monthDay(start);

/** At most five round numbers, from 0 to one that is no less than `most`. */
function gridLines(most: number): number[] {
  const power = 10 ** Math.max(0, Math.floor(Math.log10(most / 4)));
  const size = power * ([1, 2, 5].find((factor) => 4 * factor * power >= most) ?? 10);
  return Array.from({ length: Math.ceil(most / size) + 1 }, (_, index) => index * size);
}

export function VerdictChart(overview: Overview): ReactNode {
  const [measured, width] = useWidth();
  const { verdicts, step, cases, period } = overview;
  return (
    <Panel
      title="Verdicts"
      aside={<span className="small muted">by the {step} that the case was opened, UTC</span>}
    >
      <ul className="legend wrap">
        {KINDS.map((kind) => {
          const total = verdicts.reduce((sum, counts) => sum + counts[kind], 0);
          return (
            <li key={kind} className="row">
              <svg aria-hidden="true">
                <rect width="100%" height="100%" rx="3" fill={`url(#texture-${kind})`} />
              </svg>
              <Link href={withQuery(CASES, { period, verdict: kind })}>
                {nameOf(kind)} <strong>{whole(total)}</strong>
              </Link>{" "}
              <span className="muted">{percent(total, cases)}</span>
            </li>
          );
        })}
      </ul>
      <div ref={measured}>{width > 0 && <Columns {...overview} width={width} />}</div>
      <AsTable {...overview} />
    </Panel>
  );
}

function Columns({ verdicts, step, width }: Overview & { width: number }): ReactNode {
  const lines = gridLines(Math.max(1, ...verdicts.map(totalOf)));
  const y = (cases: number): number =>
    HEIGHT - BOTTOM - ((HEIGHT - BOTTOM - TOP) * cases) / (lines.at(-1) ?? 1);
  const slot = (width - LEFT) / verdicts.length;
  const bar = Math.min(56, slot * 0.76);
  const labelEvery = Math.ceil(LABEL_WIDTH / slot);

  return (
    <svg
      className="chart"
      width={width}
      height={HEIGHT}
      role="img"
      aria-label="Verdicts over time. A table follows."
    >
      {KINDS.map((kind) => (
        <pattern key={kind} id={`texture-${kind}`} width="6" height="6" patternUnits="userSpaceOnUse">
          <rect width="6" height="6" />
          <path d={TEXTURES[kind]} />
        </pattern>
      ))}
      {lines.map((cases) => (
        <g key={cases} transform={`translate(0 ${y(cases)})`}>
          <line x1={LEFT} x2={width} />
          <text x={LEFT - 6} y="4" textAnchor="end">
            {cases.toLocaleString("en-US", { notation: "compact" })}
          </text>
        </g>
      ))}
      {verdicts.map((counts, index) => {
        const x = LEFT + slot * (index + 0.5);
        const kinds = KINDS.filter((kind) => counts[kind] > 0);
        const label = labelOf(counts.start, step);
        return (
          <g key={counts.start}>
            <title>{[label, ...kinds.map((kind) => `${nameOf(kind)}: ${counts[kind]}`)].join("\n")}</title>
            {kinds.map((kind, rank) => {
              const top = y(kinds.slice(0, rank + 1).reduce((sum, below) => sum + counts[below], 0));
              const box = { x: x - bar / 2, y: top, width: bar, height: y(0) - y(counts[kind]) };
              return <rect key={kind} {...box} fill={`url(#texture-${kind})`} />;
            })}
            {(verdicts.length - 1 - index) % labelEvery === 0 && (
              <text x={Math.min(x, width - 22)} y={HEIGHT - 6} textAnchor="middle">
                {label}
              </text>
            )}
          </g>
        );
      })}
    </svg>
  );
}

function AsTable({ verdicts, step }: Overview): ReactNode {
  return (
    <details className="small">
      <summary>Show as a table</summary>
      <div className="scrolls" tabIndex={0}>
        <table>
          <thead>
            <tr>
              <th>{capitalised(step)}</th>
              {KINDS.map((kind) => (
                <th key={kind} className="number">
                  {nameOf(kind)}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {verdicts
              .filter((counts) => totalOf(counts) > 0)
              .map((counts) => (
                <tr key={counts.start}>
                  <th scope="row">{labelOf(counts.start, step)}</th>
                  {KINDS.map((kind) => (
                    <td key={kind} className="number">
                      {whole(counts[kind])}
                    </td>
                  ))}
                </tr>
              ))}
          </tbody>
        </table>
      </div>
    </details>
  );
}
