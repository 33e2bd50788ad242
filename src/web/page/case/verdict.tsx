import type { ReactNode } from "react";
import { Link } from "wouter";
import { currentConclusion, isRunning, openRound, type CaseFile } from "../../../domain/case.js";
import type { Conclusion } from "../../../domain/conclusion.js";
import { expertTitle } from "../../../domain/round.js";
import { signalOf } from "../../../report/signal.js";
import { standingOf } from "../../../report/standing.js";
import { capitalised, NO_MODEL, STATE_WORDS } from "../../../report/wording.js";
import { casePath, useQuery, withQuery } from "../address.js";
import { moment } from "../format.js";
import { Icon } from "../shared/icon.js";
import { Decide } from "./acts.js";
import { PrecedentNote, Retraction } from "./checks.js";
import type { OfCase } from "./links.js";
import { Sections } from "./sections.js";

export function VerdictPanel({ file }: OfCase): ReactNode {
  const wanted = Number(useQuery().get("version"));
  const shown = file.conclusions.find(({ version }) => version === wanted) ?? currentConclusion(file);
  const standing = shown && standingOf(file, shown);
  return (
    <section id="verdict" className={`panel card verdict ${standing?.colour ?? ""}`} aria-label="Verdict">
      <header className="row wrap">
        <h2 className="row" aria-live="polite">
          {shown ? <Icon name={shown.verdict} /> : isRunning(file.state) && <span className="pulse" />}
          {standing?.title ?? activity(file)}
        </h2>
        <Versions file={file} shown={shown?.version ?? file.version} />
      </header>
      {signalOf(file).waitsFor === "person" && (
        <p className="callout warning">
          <strong>Needs a person.</strong> {file.needsPerson}
        </p>
      )}
      <Retraction file={file} version={(shown ?? file).version - 1} />
      {shown ? <Concluded file={file} conclusion={shown} /> : <Progress file={file} />}
      {!shown && <Sections file={file} />}
      <Decide file={file} version={(shown ?? file).version} approving={standing?.approving ?? null} />
    </section>
  );
}

function Versions({ file, shown }: OfCase & { shown: number }): ReactNode {
  if (file.version === 1) return null;
  return (
    <nav className="segments wrap" aria-label="Versions">
      {Array.from({ length: file.version }, (_, index) => index + 1).map((version) => (
        <Link
          key={version}
          href={withQuery(casePath(file.id), { version: version < file.version ? version : null })}
          aria-current={version === shown}
          aria-label={`Version ${version}`}
        >
          v{version}
        </Link>
      ))}
    </nav>
  );
}

function activity(file: CaseFile): string {
  if (file.state === "queued") return "Waiting for a worker";
  if (file.state !== "investigating") return `${STATE_WORDS[file.state]} before a verdict`;
  if (file.phase === "conclude") return "Writing and challenging the conclusion";
  const round = openRound(file);
  if (!round) return "The Director is deciding what to ask";
  const waiting = round.questions.filter(({ expert }) => !round.answers.some((to) => to.expert === expert));
  const names = new Intl.ListFormat("en").format(waiting.map(({ expert }) => expertTitle(expert)));
  return `Round ${round.number}: ${waiting.length > 0 ? `waiting for ${names}` : "with the Critic"}`;
}

function Progress({ file }: OfCase): ReactNode {
  if (!isRunning(file.state)) return <p className="lead">{file.endReason} The findings so far are kept.</p>;
  return (
    <>
      <ol className="phases" aria-label="Phases">
        {["discovery", "trace", "conclude"].map((phase) => (
          <li key={phase} aria-current={file.state === "investigating" && phase === file.phase && "step"}>
            {capitalised(phase)}
          </li>
        ))}
      </ol>
      <p className="lead">
        {file.leaning ? `Leaning: ${file.leaning}` : "No verdict yet. This page updates by itself."}
      </p>
      {file.version === 1 && <PrecedentNote file={file} />}
    </>
  );
}

function Concluded({ file, conclusion }: OfCase & { conclusion: Conclusion }): ReactNode {
  const { version, setBy } = conclusion;
  const { warning, decisions } = standingOf(file, conclusion);
  return (
    <>
      {warning && <p className="callout warning">{warning}</p>}
      <Retraction file={file} version={version} />
      <p className="lead">{conclusion.summary}</p>
      {version === 1 && <PrecedentNote file={file} />}
      <Sections file={file} conclusion={conclusion} />
      <footer className="small muted">
        Version {version}, {setBy ? `set by ${setBy.name}` : "written"} {moment(conclusion.at)}.{" "}
        {conclusion.mode === "sweep" && !setBy && NO_MODEL}
        {decisions.map((decision, index) => (
          <p key={index} className="decision">
            {decision}
          </p>
        ))}
      </footer>
    </>
  );
}
