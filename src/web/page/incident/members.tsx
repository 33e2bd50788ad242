// An incident's cases, and approving, merging and splitting them.
import { useState, type FormEvent, type ReactNode } from "react";
import { Link, useLocation } from "wouter";
import { GET_A_LINK } from "../../../domain/dashboard.js";
import { count } from "../../../domain/text.js";
import type { IncidentView } from "../../../report/incident-view.js";
import { versionsText } from "../../../report/incident.js";
import { casePath, incidentPath } from "../address.js";
import { useActing } from "../case/acts.js";
import { NeedsPersonBadge, SeverityMark, StateBadge, VerdictBadge } from "../parts/badges.js";
import { Panel } from "../parts/frame.js";
import { Table } from "../parts/table.js";
import { useSession } from "../server.js";
import { Dialog } from "../shared/dialog.js";

const FIRST_ROWS = 15;
const COLUMNS = { Case: "subject", Verdict: "", State: "", Severity: "", Version: "muted", "": "number" };

type Props = { incident: IncidentView; reload: () => Promise<unknown> };

export function Approve({ incident: { id, covers }, reload }: Props): ReactNode {
  const { send, outcome } = useActing(reload);
  // What was on show when the button was pressed, since more may join behind the dialog.
  const [shown, setShown] = useState<typeof covers | null>(null);
  const session = useSession();
  if (!session?.person) return session && <p className="small muted">{GET_A_LINK}</p>;
  return (
    <>
      {covers.length > 0 && (
        <div className="acts wrap">
          <button className="button primary" onClick={() => setShown(covers)}>
            Approve {count(covers.length, "case")}…
          </button>
          <p className="small muted">Each keeps its own verdict. Reject a case on its own page.</p>
        </div>
      )}
      {outcome}
      {shown && (
        <Confirm
          title="Approve"
          onClose={() => setShown(null)}
          onYes={() => send(`incidents/${id}/approve`, { covers: shown })}
        >
          You approve {versionsText(shown)}. A case that has changed since is left out.
        </Confirm>
      )}
    </>
  );
}

export function Members({ incident: { id, members }, reload }: Props): ReactNode {
  const { send, isSending, outcome } = useActing(reload);
  const [isWhole, setWhole] = useState(false);
  const [leaving, setLeaving] = useState<number | null>(null);
  const [, navigate] = useLocation();
  const mayAct = Boolean(useSession()?.person);
  const shown = isWhole ? members : members.slice(0, FIRST_ROWS);

  function merge(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault();
    const other = Number(new FormData(event.currentTarget).get("other"));
    const own = members.find((member) => member.id === id) ?? members[0];
    void send(`cases/${own?.id}/acts`, { name: "merge", other });
  }

  async function split(caseId: number): Promise<void> {
    const [next, ...more] = members.filter((member) => member.id !== caseId);
    if (!(await send(`cases/${caseId}/acts`, { name: "split" }))) return;
    // The incident has ended, or may have lost the case that the address names.
    if (!next || more.length === 0) navigate(casePath(caseId), { replace: true });
    else if (location.pathname === incidentPath(caseId)) navigate(incidentPath(next.id), { replace: true });
  }

  const rows = shown.map((member) => [
    <>
      <Link href={casePath(member.id)}>
        <span className="case-number">{member.id}</span> <span>{member.title}</span>
      </Link>
      {member.signal.waitsFor === "person" && <NeedsPersonBadge />}
      {member.verdict && <p className="small muted">{member.headline}</p>}
    </>,
    member.verdict && <VerdictBadge verdict={member.verdict} signal={member.signal} />,
    <StateBadge state={member.state} />,
    <SeverityMark severity={member.severity} />,
    `v${member.version}`,
    mayAct && (
      <button className="button" aria-label={`Split case ${member.id}`} onClick={() => setLeaving(member.id)}>
        Split
      </button>
    ),
  ]);
  return (
    <Panel id="cases" title="Cases">
      <Table className="cases" columns={COLUMNS} rows={rows} keys={shown.map((member) => member.id)} />
      <form className="acts wrap" onSubmit={merge}>
        {shown.length < members.length && (
          <button type="button" className="button" onClick={() => setWhole(true)}>
            Show all {members.length}
          </button>
        )}
        {mayAct && (
          <>
            <input
              name="other"
              type="number"
              min={1}
              required
              aria-label="Case to merge"
              placeholder="Case"
            />
            <button className="button" aria-disabled={isSending}>
              Merge
            </button>
            <p className="small muted">Brings in that case, with the rest of its incident.</p>
          </>
        )}
      </form>
      {outcome}
      {leaving !== null && (
        <Confirm title="Split" onClose={() => setLeaving(null)} onYes={() => split(leaving)}>
          Case {leaving} leaves this incident. Only a merge brings it back.
        </Confirm>
      )}
    </Panel>
  );
}

interface ConfirmProps {
  title: string;
  onClose: () => void;
  onYes: () => Promise<unknown>;
  children: ReactNode;
}

function Confirm({ title, onClose, onYes, children }: ConfirmProps): ReactNode {
  function confirm(): void {
    onClose();
    void onYes();
  }
  return (
    <Dialog title={title} onClose={onClose}>
      <p className="dialog-body">{children}</p>
      <footer>
        <button className="button primary" onClick={confirm}>
          {title}
        </button>
      </footer>
    </Dialog>
  );
}
