import type { ReactNode } from "react";
import { capitalised } from "../../../report/wording.js";
import { clock, moment } from "../format.js";
import { Empty, Panel, Points } from "../parts/frame.js";
import { IdChip, type OfCase } from "./links.js";

export function Journal({ file }: OfCase): ReactNode {
  return (
    <Panel id="journal" title="Journal">
      {file.journal.length === 0 && <Empty>Nothing has been written.</Empty>}
      <ol className="journal">
        {file.journal.map((entry, index) => (
          <li key={index} className="turn">
            <time className="small muted" dateTime={entry.at} title={moment(entry.at)}>
              {clock(entry.at)}
            </time>
            <div>
              <p className="meta">
                <strong>{capitalised(entry.type)}</strong>
                {entry.author && <strong>by {entry.author.name}</strong>}
                <span className={`priority-${entry.priority}`}>{capitalised(entry.priority)} priority</span>
                <span>
                  {capitalised(entry.phase)}
                  {entry.round > 0 && `, round ${entry.round}`}
                </span>
              </p>
              <p className="written">
                {entry.text}{" "}
                {entry.citations.map((id, position) => (
                  <IdChip key={position} file={file} id={id} />
                ))}
              </p>
              <Points className="small" title="To follow up" items={entry.followUps} />
            </div>
          </li>
        ))}
      </ol>
    </Panel>
  );
}
