import { useEffect, useRef, type ReactNode } from "react";
import type { TimelineEvent } from "../../../domain/timeline.js";
import { clock, duration, monthDay } from "../format.js";
import { markersAt, type Axis } from "./time-axis.js";

const HEIGHT = 116;
const FLAG_Y = 2;
const MARKER_Y = 30;
const LINE_Y = 72;
const LABEL_WIDTH = 60;

export type Placed = Pick<TimelineEvent, "at" | "text" | "isAlert" | "inferred">;

interface AxisProps {
  events: Placed[];
  axis: Axis;
  /** The width on show, which may be less than the axis has. */
  room: number;
}

/** The list below it says the same in words, so a screen reader is given only a summary. */
export function TimelineAxis({ events, axis, room }: AxisProps): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  const alertX = axis.positions[events.findIndex(({ isAlert }) => isAlert)] ?? 0;
  useEffect(() => {
    box.current?.scrollTo({ left: alertX - room / 2 });
  }, [alertX, room]);
  return (
    <div ref={box} className="scrolls" tabIndex={axis.width > room ? 0 : undefined}>
      <Drawing events={events} axis={axis} />
    </div>
  );
}

function Drawing({ events, axis }: Omit<AxisProps, "room">): ReactNode {
  const { width } = axis;
  const placed = events.map((event, index) => ({ ...event, index, x: axis.positions[index] ?? 0 }));
  const alert = placed.find(({ isAlert }) => isAlert);
  const within = (x: number, size: number): number => Math.min(Math.max(x, size / 2), width - size / 2);

  // The alert's time comes first, then the two ends, then whichever others have room.
  const labelled: typeof placed = [];
  for (const event of [alert, placed[0], placed.at(-1), ...placed]) {
    const x = within(event?.x ?? 0, LABEL_WIDTH);
    const hasRoom = labelled.every((other) => Math.abs(other.x - x) >= LABEL_WIDTH + 6);
    if (event && hasRoom) labelled.push({ ...event, x });
  }
  labelled.sort((a, b) => a.x - b.x);
  const isNewDay = (at: string, rank: number): boolean =>
    labelled[rank - 1]?.at.slice(0, 10) !== at.slice(0, 10);

  return (
    <svg
      className="axis"
      width={width}
      height={HEIGHT}
      role="img"
      aria-label="The events below, on a time axis"
    >
      <line className="axis-line" x2={width} y1={LINE_Y} y2={LINE_Y} />
      {axis.cuts.map((cut) => (
        <g key={cut.before} className="cut" transform={`translate(${cut.x} ${LINE_Y})`}>
          <rect y="-3" width={cut.width} height="6" />
          <path className="dashes" d={`M0 0h${cut.width}`} />
          <path d={`M-3 7l6-14M${cut.width - 3} 7l6-14`} />
          <text x={cut.width / 2} y="-10">
            {duration(cut.ms)}
          </text>
        </g>
      ))}
      {alert && (
        <g className="flag" transform={`translate(${alert.x} ${FLAG_Y})`}>
          <line y2={LINE_Y - FLAG_Y} />
          <rect x="-22" width="44" height="19" rx="4" />
          <text y="13.5">Alert</text>
        </g>
      )}
      {markersAt(axis.positions).map(({ first, last, label, x, width: size }) => {
        const members = placed.slice(first, last + 1);
        return (
          <g key={first} className={`marker ${members.some(({ isAlert }) => isAlert) ? "is-alert" : ""}`}>
            <title>{members.map(({ at, text }) => `${clock(at)} ${text}`).join("\n")}</title>
            {members.map((event) => (
              <line key={event.index} x1={x} y1={MARKER_Y + 22} x2={event.x} y2={LINE_Y} />
            ))}
            <rect x={x - size / 2} y={MARKER_Y} width={size} height="22" rx="11" />
            <text x={x} y={MARKER_Y + 15}>
              {label}
            </text>
          </g>
        );
      })}
      {placed.map(({ index, x, isAlert, inferred }) => (
        <circle
          key={index}
          className={`dot ${isAlert ? "is-alert" : ""} ${inferred ? "inferred" : ""}`}
          cx={x}
          cy={LINE_Y}
          r="3.5"
        />
      ))}
      {labelled.map(({ index, x, at }, rank) => (
        <text key={index} x={x} y={LINE_Y + 22}>
          {clock(at)}
          <tspan x={x} dy="15">
            {isNewDay(at, rank) && monthDay(at)}
          </tspan>
        </text>
      ))}
    </svg>
  );
}
