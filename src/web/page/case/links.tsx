// The ways from a claim to what it rests on.
import type { AnchorHTMLAttributes, ReactNode } from "react";
import { Link, useLocation } from "wouter";
import type { CaseFile } from "../../../domain/case.js";
import type { Statement } from "../../../domain/conclusion.js";
import { evidenceBehind, findingsById } from "../../../report/wording.js";
import { thisVisit, useQuery, withQuery, type Query } from "../address.js";

export interface OfCase {
  file: CaseFile;
}

export interface Target {
  evidence: string;
  /** Whose quotes to mark. With none, every finding's are marked. */
  findings?: readonly string[];
  /** The position of the row to go to. With none, it is the first one quoted. */
  row?: number;
}

/** Keeps the version on show. A drawer is one step of history, which closing it takes back. */
export function DrawerLink({
  to,
  ...rest
}: AnchorHTMLAttributes<HTMLAnchorElement> & { to: Query }): ReactNode {
  const [path] = useLocation();
  const query = useQuery();
  const isOpen = query.has("evidence") || query.has("call");
  const href = withQuery(path, { version: query.get("version"), ...to });
  return (
    <Link {...rest} href={href} replace={isOpen} state={isOpen ? thisVisit() : { openedDrawer: true }} />
  );
}

export function evidenceQuery({ evidence, findings, row }: Target): Query {
  return { evidence, findings: findings?.join(" "), row: row === undefined ? null : row + 1 };
}

export function targetIn(query: URLSearchParams): Target | undefined {
  const evidence = query.get("evidence");
  const row = Number(query.get("row"));
  if (!evidence) return undefined;
  return { evidence, findings: query.get("findings")?.split(" "), row: row > 0 ? row - 1 : undefined };
}

/** A model may cite an id that does not exist, which leads nowhere. */
function EvidenceChip({ file, ...target }: OfCase & Target): ReactNode {
  const id = target.evidence;
  if (!file.evidence.some((call) => call.id === id)) return <span className="chip dead">{id}</span>;
  return (
    <DrawerLink className="chip" to={evidenceQuery(target)} aria-label={`Evidence ${id}`}>
      {id}
    </DrawerLink>
  );
}

export function EvidenceChips({ file, ids }: OfCase & { ids: readonly string[] }): ReactNode {
  return ids.map((id) => <EvidenceChip key={id} file={file} evidence={id} />);
}

/** For a finding's or a call's id. */
export function IdChip({ file, id }: OfCase & { id: string }): ReactNode {
  if (!file.findings.some((finding) => finding.id === id)) return <EvidenceChip file={file} evidence={id} />;
  return (
    <a className="chip" href={`#${id}`} aria-label={`Finding ${id}`}>
      {id}
    </a>
  );
}

/** `at` is an event's time. Its findings may quote many rows, and the one logged then is the one to go to. */
export function Cited({ file, statement, at }: OfCase & { statement: Statement; at?: string }): ReactNode {
  const citations = findingsById(file, statement.findingIds).flatMap((finding) => finding.citations);
  function rowIn(id: string): number | undefined {
    const timely = citations.filter(({ evidenceId, times }) => evidenceId === id && at && times.includes(at));
    const [narrowest] = timely.toSorted((a, b) => a.rows.length - b.rows.length);
    // Rows that share a time give it only once.
    const isPaired = narrowest?.rows.length === narrowest?.times.length;
    return narrowest?.rows[isPaired ? narrowest.times.indexOf(at ?? "") : 0];
  }
  return (
    <>
      {statement.text}{" "}
      {evidenceBehind(file, statement).map((id) => (
        <EvidenceChip key={id} file={file} evidence={id} findings={statement.findingIds} row={rowIn(id)} />
      ))}
    </>
  );
}
