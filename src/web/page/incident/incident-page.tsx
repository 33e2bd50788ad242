import type { ReactNode } from "react";
import { Link } from "wouter";
import type { IncidentView } from "../../../report/incident-view.js";
import { caseList } from "../../../domain/incident.js";
import { count } from "../../../domain/text.js";
import { casePath, useScrollOnceLoaded } from "../address.js";
import { Events } from "../case/timeline.js";
import { LoadState, NotFound, PageTitle, Panel } from "../parts/frame.js";
import { useRecord } from "../server.js";
import { Approve, Members } from "./members.js";
import { TiesPanel } from "./ties.js";

const REFRESH_MS = 5000;

export function IncidentPage({ id }: { id: string }): ReactNode {
  const loaded = useRecord<IncidentView>(`incidents/${encodeURIComponent(id)}`, REFRESH_MS);
  const { data: incident, reload } = loaded;
  useScrollOnceLoaded(incident !== undefined);
  if (loaded.isRefused && loaded.error) return <NotFound why={loaded.error} />;
  if (!incident) return <LoadState of={loaded} />;
  const { title, verdict, lines, timeline } = incident;
  return (
    <>
      <LoadState of={loaded} />
      <section className={`panel card verdict ${verdict ?? ""}`} aria-label="Summary">
        <header className="row">
          <PageTitle title={title} />
        </header>
        <div>
          {lines.map((line) => (
            <p key={line}>{line}</p>
          ))}
        </div>
        <Approve incident={incident} reload={reload} />
      </section>
      <TiesPanel {...incident} />
      <Members incident={incident} reload={reload} />
      <Panel id="timeline" title="Timeline">
        <Events events={timeline.events} isPartial={timeline.leftOut > 0}>
          {({ text, caseIds }) => (
            <>
              {text}{" "}
              <Link className="chip" href={casePath(caseIds[0] ?? incident.id)}>
                {caseList(caseIds)}
              </Link>
            </>
          )}
        </Events>
        {timeline.leftOut > 0 && (
          <p className="muted">The cases’ own pages have {count(timeline.leftOut, "more event")}.</p>
        )}
      </Panel>
    </>
  );
}
