import { useState, type ReactNode } from "react";
import { isRunning } from "../../../domain/case.js";
import { clockText, timelineLabel } from "../../../domain/timeline.js";
import { capitalised, correctionMark, timelineGrade, utcParts } from "../../../report/wording.js";
import { clock, duration } from "../format.js";
import { bandClass } from "../parts/badges.js";
import { Empty, Panel } from "../parts/frame.js";
import { useWidth } from "../parts/use-width.js";
import { Cited, type OfCase } from "./links.js";
import { fitAxis } from "./time-axis.js";
import { TimelineAxis, type Placed } from "./timeline-axis.js";

export function TimelinePanel({ file }: OfCase): ReactNode {
  const closed = file.rounds.filter((round) => round.timeline !== null);
  // Unset, it follows the newest.
  const [chosen, setChosen] = useState<number>();
  const round = closed.find(({ number }) => number === chosen) ?? closed.at(-1);
  if (!round?.timeline) {
    return (
      <Panel id="timeline" title="Timeline">
        <Empty>
          {isRunning(file.state) ? "The Critic draws it when a round ends." : "No round was finished."}
        </Empty>
      </Panel>
    );
  }

  const { timeline } = round;
  const choose = (number: number): void => setChosen(number === closed.at(-1)?.number ? undefined : number);
  const aside = (
    <>
      <span className={`grade ${bandClass(timelineLabel(timeline.score))}`}>{timelineGrade(timeline)}</span>
      {closed.length > 1 && (
        <select
          aria-label="Timeline as of"
          value={round.number}
          onChange={(event) => choose(Number(event.target.value))}
        >
          {closed.map(({ number }) => (
            <option key={number} value={number}>
              After round {number}
            </option>
          ))}
        </select>
      )}
    </>
  );
  return (
    <Panel id="timeline" title="Timeline" aside={aside}>
      {timeline.summary && <p>{timeline.summary}</p>}
      {timeline.clocks?.map((wrong) => (
        <p key={wrong.name}>
          <Cited file={file} statement={{ text: clockText(wrong), findingIds: wrong.findingIds }} />
        </p>
      ))}
      {timeline.events.length > 0 ? (
        <Events events={timeline.events}>
          {(event) => (
            <>
              <Cited file={file} statement={event} at={event.loggedAt ?? event.at} />
              {event.loggedAt && <span className="muted">{correctionMark(event)}</span>}
            </>
          )}
        </Events>
      ) : (
        <Empty>No event is backed by a credible finding.</Empty>
      )}
      {timeline.gaps.map((gap, index) => (
        <p key={index} className="gap">
          <strong>{capitalised(gap.kind)} gap.</strong> {gap.text}
        </p>
      ))}
    </Panel>
  );
}

function offset(ms: number): string {
  return ms === 0 ? "" : `${ms < 0 ? "−" : "+"}${duration(Math.abs(ms))}`;
}

/** `children` says what happened. */
export function Events<Event extends Placed>({
  events,
  isPartial = false,
  children,
}: {
  events: Event[];
  isPartial?: boolean;
  children: (event: Event) => ReactNode;
}): ReactNode {
  const [measured, width] = useWidth();
  const axis = fitAxis(
    events.map(({ at }) => Date.parse(at)),
    width,
  );
  const alert = events.find(({ isAlert }) => isAlert);
  return (
    <div ref={measured}>
      {width > 0 && <TimelineAxis events={events} axis={axis} room={width} />}
      <ol className="events">
        {events.map((event, index) => {
          const { day } = utcParts(event.at);
          const cut = axis.cuts.find(({ before }) => before === index);
          const notes = [
            ...(events[index - 1]?.at.startsWith(day) ? [] : [`${day}, UTC`]),
            ...(cut ? [`no event ${isPartial ? "shown " : ""}for ${duration(cut.ms)}`] : []),
          ];
          return (
            <li key={index} className={event.isAlert ? "is-alert" : ""}>
              {notes.length > 0 && <p className="divider row muted">{capitalised(notes.join(" · "))}</p>}
              <span className="event-number">{index + 1}</span>
              <p className="when">
                <time dateTime={event.at}>
                  {event.inferred && "about "}
                  {clock(event.at)}
                </time>{" "}
                <span>
                  {event.isAlert ? "Alert" : alert && offset(Date.parse(event.at) - Date.parse(alert.at))}
                </span>
              </p>
              <p className="what">{children(event)}</p>
            </li>
          );
        })}
      </ol>
      {!alert && <p className="gap">None of these is marked as the alerted activity.</p>}
    </div>
  );
}
