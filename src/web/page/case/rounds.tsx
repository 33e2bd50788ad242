import type { ReactNode } from "react";
import { isRunning, openRound } from "../../../domain/case.js";
import type { Finding } from "../../../domain/findings.js";
import { expertTitle, type Packet, type Round } from "../../../domain/round.js";
import { count, unique } from "../../../domain/text.js";
import { bestFirst, capitalised } from "../../../report/wording.js";
import { Empty, Panel, Points } from "../parts/frame.js";
import { FindingItem } from "./finding.js";
import type { OfCase } from "./links.js";

type OfRound = OfCase & { round: Round; isLive: boolean };

export function Rounds({ file }: OfCase): ReactNode {
  const live = isRunning(file.state) ? openRound(file) : undefined;
  return (
    <Panel id="rounds" title="Rounds">
      {file.rounds.length === 0 && <Empty>No question has been asked.</Empty>}
      {file.rounds.map((round) => (
        <RoundView key={round.number} file={file} round={round} isLive={round === live} />
      ))}
    </Panel>
  );
}

function RoundView({ file, round, isLive }: OfRound): ReactNode {
  const findings = file.findings.filter((finding) => finding.round === round.number);
  const notes = [
    count(findings.length, "finding"),
    ...(file.version > 1 ? [`version ${round.version}`] : []),
    ...(round.mode === "sweep" ? ["by the sweep"] : []),
    ...(round.timeline === null ? [isLive ? "under way" : "not finished"] : []),
  ];
  return (
    <details className="round" open>
      <summary>
        <h3>
          Round {round.number} · {capitalised(round.phase)}
        </h3>{" "}
        <span className="small muted">{notes.join(" · ")}</span>
      </summary>
      {unique(round.questions.map(({ text }) => text)).map((question) => (
        <div key={question} className="exchange">
          <div className="turn">
            <h4>Director</h4>
            <p className="question">{question}</p>
          </div>
          {round.questions
            .filter(({ text }) => text === question)
            .map(({ expert }) => (
              <ExpertWork key={expert} file={file} round={round} isLive={isLive} expert={expert} />
            ))}
        </div>
      ))}
      {round.review !== null && (
        <div className="turn">
          <h4>Critic</h4>
          <div>
            <p>{round.review}</p>
            {findings
              .filter(({ expert }) => expert === "critic")
              .map((finding) => (
                <FindingItem key={finding.id} file={file} finding={finding} />
              ))}
          </div>
        </div>
      )}
    </details>
  );
}

function ExpertWork({ file, round, isLive, expert }: OfRound & { expert: string }): ReactNode {
  const findings = file.findings.filter((one) => one.round === round.number && one.expert === expert);
  const answers = round.answers.filter((answer) => answer.expert === expert);
  const packets = round.packets.filter((packet) => packet.expert === expert);
  const queries = file.evidence.filter((call) => call.round === round.number && call.role === expert).length;
  const isAwaited = answers.length <= packets.filter(({ assign }) => assign === "worker").length;
  return (
    <div className="turn">
      <h4>{expertTitle(expert)}</h4>
      <div>
        {bestFirst(findings).map((finding) => (
          <FindingItem key={finding.id} file={file} finding={finding} />
        ))}
        {answers.map(
          ({ attempt, failure }) =>
            failure && (
              <p key={attempt} className="callout warning">
                {failure}
              </p>
            ),
        )}
        {packets.map((packet) => (
          <Issues key={packet.attempt} packet={packet} findings={findings} attempts={answers.length} />
        ))}
        {isAwaited && isLive && (
          <p className="muted">
            <span className="pulse" /> Looking…{" "}
            {queries > 0 && `${count(queries, "query", "queries")} so far`}
          </p>
        )}
        {findings.length + packets.length === 0 && !(isAwaited && isLive) && (
          <p className="muted">No findings.</p>
        )}
      </div>
    </div>
  );
}

function Issues({
  packet,
  findings,
  attempts,
}: {
  packet: Packet;
  findings: Finding[];
  attempts: number;
}): ReactNode {
  const { assign, attempt, issues } = packet;
  if (assign === "stop") {
    // Code repeats a dropped finding's reason as an issue, and the finding already shows it.
    const news = issues.filter((issue) => !findings.some(({ id, reason }) => issue === `${id}: ${reason}`));
    return news.length > 0 && <p className="small muted">Critic: {news.join(" ")}</p>;
  }
  const title = assign === "human" ? "The Critic asks a person to look" : "The Critic sent it back";
  return (
    <Points
      className={assign === "human" ? "callout warning" : "callout"}
      title={attempts > 1 ? `${title} (attempt ${attempt})` : title}
      items={issues}
    />
  );
}
