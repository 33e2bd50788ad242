// Which entities tie which alerts. In a large incident, alerts with the same ties and verdict share a box.
import type { ReactNode } from "react";
import type { IncidentView } from "../../../report/incident-view.js";
import { caseList } from "../../../domain/incident.js";
import { clip, count, grouped, unique } from "../../../domain/text.js";
import { capitalised } from "../../../report/wording.js";
import { Empty, Panel } from "../parts/frame.js";
import { useWidth } from "../parts/use-width.js";

const MOST = { ties: 6, rows: 10 };
const ROW = 54;
const BOX = 44;
const LETTER = 7.4;

type Members = IncidentView["members"];
type Props = Pick<IncidentView, "ties" | "members">;

export function TiesPanel({ ties, members }: Props): ReactNode {
  const [measured, width] = useWidth();
  return (
    <Panel id="ties" title="What ties the alerts">
      <div ref={measured}>
        {ties.length === 0 && <Empty>No two of these share a rare value.</Empty>}
        {ties.length > 0 && width > 0 && (
          <Picture ties={ties.slice(0, MOST.ties)} members={members} width={width} />
        )}
      </div>
      {ties.length > 0 && (
        <details className="points">
          <summary>{ties.length > MOST.ties ? `All ${ties.length} ties, in words` : "In words"}</summary>
          <ul>
            {ties.map(({ kind, name, caseIds }) => (
              <li key={`${kind} ${name}`}>
                {capitalised(kind)} <strong>{name}</strong>: {caseList(caseIds)}
              </li>
            ))}
          </ul>
        </details>
      )}
    </Panel>
  );
}

function rowsOf({ ties, members }: Props): Members[] {
  if (members.length <= MOST.rows) return members.toSorted((a, b) => a.id - b.id).map((member) => [member]);
  const likeness = ({ id, signal }: Members[number]): string =>
    [signal.label, ...ties.map(({ caseIds }) => caseIds.includes(id))].join();
  const rows = [...grouped(members, likeness).values()];
  return [...rows.slice(0, MOST.rows - 1), rows.slice(MOST.rows - 1).flat()].filter((row) => row.length > 0);
}

function Picture({ ties, members, width }: Props & { width: number }): ReactNode {
  const rows = rowsOf({ ties, members });
  const height = Math.max(rows.length, ties.length) * ROW;
  const [left, right] = [Math.min(width * 0.41, 300), Math.max(width * 0.54, width - 440)];
  const middle = (index: number, { length }: unknown[]): number => ((index + 0.5) * height) / length;
  const joins = (caseIds: number[], row: Members): boolean => row.some(({ id }) => caseIds.includes(id));
  // Each entity stands near its alerts, so that few lines cross.
  const level = ({ caseIds }: Props["ties"][number]): number =>
    rows.findIndex((row) => joins(caseIds, row)) + rows.findLastIndex((row) => joins(caseIds, row));
  const bend = (left + right) / 2;
  return (
    <svg
      className="ties"
      width={width}
      height={height}
      role="img"
      aria-label="The ties, given in words below"
    >
      {ties
        .toSorted((a, b) => level(a) - level(b))
        .map(({ kind, name, caseIds }, nth) => {
          const from = middle(nth, ties);
          const lines = rows.flatMap((row, index) => {
            const to = middle(index, rows);
            return joins(caseIds, row)
              ? `M${left},${from} C${bend},${from} ${bend},${to} ${right},${to}`
              : [];
          });
          return (
            <g key={`${kind} ${name}`} className="tie">
              <path d={lines.join(" ")} />
              <Box x={0} y={from} width={left} texts={[capitalised(kind), name]} />
            </g>
          );
        })}
      {rows.map((row, index) => {
        const [colour, ...others] = unique(row.map(({ signal }) => signal.colour));
        return (
          <g key={index} className={others.length > 0 ? "white" : colour}>
            <Box x={right} y={middle(index, rows)} width={width - right} texts={wordsFor(row)} />
          </g>
        );
      })}
    </svg>
  );
}

function wordsFor(row: Members): string[] {
  const cases = caseList(row.map(({ id }) => id));
  const labels = unique(row.map(({ signal }) => signal.label)).join(", ");
  const titles = unique(row.map(({ title }) => title)).join(", ");
  return row.length > 1
    ? [`${count(row.length, "alert")} · ${labels}`, capitalised(cases)]
    : [`${capitalised(cases)} · ${labels}`, titles];
}

/** Its own `svg` cuts off letters that are wider than most. */
function Box({ x, y, width, texts }: { x: number; y: number; width: number; texts: string[] }): ReactNode {
  return (
    <svg x={x} y={y - BOX / 2} width={width} height={BOX}>
      <title>{texts.join("\n")}</title>
      <rect x={0.5} y={0.5} width={width - 1} height={BOX - 1} rx={7} />
      {texts.map((text, line) => (
        <text key={line} x={8} y={18 + 17 * line}>
          {clip(text, Math.floor((width - 10) / LETTER))}
        </text>
      ))}
    </svg>
  );
}
