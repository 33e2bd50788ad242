// The checks that code runs: beside the verdict as they stand, and in full in a panel of their own.
import type { ReactNode } from "react";
import { Link } from "wouter";
import { OUTCOME_WORDS, retractedBy, runsOn, type CheckRun } from "../../../domain/checks.js";
import { allHeldOrNot, precedentOrigin } from "../../../report/wording.js";
import { casePath } from "../address.js";
import { moment } from "../format.js";
import { Panel } from "../parts/frame.js";
import { Icon, type IconName } from "../shared/icon.js";
import { EvidenceChips, type OfCase } from "./links.js";

const SIGNS: Record<CheckRun["outcome"], { icon: IconName; tone: string }> = {
  held: { icon: "check", tone: "benign" },
  failed: { icon: "close", tone: "danger" },
  not_run: { icon: "suspicious", tone: "warning" },
};

export function Run({
  file,
  run: { text, outcome, detail, evidenceIds },
}: OfCase & { run: CheckRun }): ReactNode {
  return (
    <>
      <span className={`badge ${SIGNS[outcome].tone}`}>
        <Icon name={SIGNS[outcome].icon} />
        {OUTCOME_WORDS[outcome]}
      </span>{" "}
      <div>
        <p>Wrong if {text}</p>
        <p className="small muted">
          {detail} <EvidenceChips file={file} ids={evidenceIds} />
        </p>
      </div>
    </>
  );
}

function Runs({ file, runs }: OfCase & { runs: readonly CheckRun[] }): ReactNode {
  return (
    <ul className="runs">
      {runs.map((run, index) => (
        <li key={index}>
          <Run file={file} run={run} />
        </li>
      ))}
    </ul>
  );
}

export function Retraction({ file, version }: OfCase & { version: number }): ReactNode {
  const failed = retractedBy(file, version);
  if (!failed[0]) return null;
  return (
    <div className="points callout danger">
      <h3>
        Version {version} was retracted at {moment(failed[0].at)}
      </h3>
      <Runs file={file} runs={failed} />
    </div>
  );
}

export function PrecedentNote({ file }: OfCase): ReactNode {
  const { precedent } = file;
  if (!precedent) return null;
  const runs = runsOn(file, "precedent", 1);
  return (
    <p className="callout">
      <strong>Precedent.</strong> This case started from the checks of{" "}
      <Link href={casePath(precedent.caseId)}>{precedentOrigin(precedent)}</Link>.{" "}
      {runs.length > 0 && allHeldOrNot(runs)}{" "}
      {precedent.revokedAt !== null && `The precedent was revoked at ${moment(precedent.revokedAt)}.`}
    </p>
  );
}

const OCCASIONS: Record<CheckRun["occasion"], string> = {
  precedent: "From the precedent",
  draft: "On the draft",
  conclusion: "On the conclusion",
  recheck: "Run again",
};

/** The runs that were made together. A check that comes up again starts the next set. */
function runSets(runs: readonly CheckRun[]): CheckRun[][] {
  const sets: CheckRun[][] = [];
  const occasionOf = ({ occasion, version, turn }: CheckRun): string => `${occasion}/${version}/${turn}`;
  for (const run of runs) {
    const last = sets.at(-1);
    const belongs = last?.every(
      (other) =>
        occasionOf(other) === occasionOf(run) && JSON.stringify(other.check) !== JSON.stringify(run.check),
    );
    if (last && belongs) last.push(run);
    else sets.push([run]);
  }
  return sets;
}

export function CheckHistory({ file }: OfCase): ReactNode {
  if (file.checkRuns.length === 0) return null;
  return (
    <Panel id="checks" title="Checks" aside={<span className="small muted">run by code, with no model</span>}>
      {runSets(file.checkRuns).map(
        (runs, index) =>
          runs[0] && (
            <div key={index} className="round">
              <div className="meta">
                <h3>{OCCASIONS[runs[0].occasion]}</h3>
                {file.version > 1 && <span>Version {runs[0].version}</span>}
                <span>{moment(runs[0].at)}</span>
              </div>
              <Runs file={file} runs={runs} />
            </div>
          ),
      )}
    </Panel>
  );
}
