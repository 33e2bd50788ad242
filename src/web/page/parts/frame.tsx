// The headings, panels and stand-ins that every page is laid out with.
import { useEffect, useId, useRef, type ReactNode } from "react";
import { Link } from "wouter";
import { CASES } from "../address.js";
import type { Loaded } from "../server.js";

let isFirstPage = true;

/** Names the tab. After a move between pages it takes the focus, as a page load would have reset it. */
export function PageTitle({ title, children = title }: { title: string; children?: ReactNode }): ReactNode {
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    document.title = `${title} · Casethread`;
  }, [title]);
  useEffect(() => {
    if (!isFirstPage) heading.current?.focus({ preventScroll: true });
    isFirstPage = false;
  }, []);
  return (
    <h1 ref={heading} tabIndex={-1}>
      {children}
    </h1>
  );
}

interface PanelProps {
  title: string;
  id?: string;
  /** Shown beside the title. */
  aside?: ReactNode;
  children: ReactNode;
}

export function Panel({ title, id, aside, children }: PanelProps): ReactNode {
  const titleId = useId();
  return (
    <section id={id} className="panel card" aria-labelledby={titleId}>
      <header className="row wrap">
        <h2 id={titleId}>{title}</h2>
        {aside}
      </header>
      {children}
    </section>
  );
}

export function Empty({ children }: { children: ReactNode }): ReactNode {
  return <p className="empty">{children}</p>;
}

/** Says that data is on its way, was refused, or is out of date. Nothing when all is well. */
export function LoadState({ of: { data, error, isRefused } }: { of: Loaded<unknown> }): ReactNode {
  if (error === undefined) return data === undefined && <p className="empty loading">Loading…</p>;
  return (
    <p className="callout warning" role="alert">
      {error} {!isRefused && "Trying again…"} {data !== undefined && "What is shown may be out of date."}
    </p>
  );
}

export function NotFound({ why }: { why: string }): ReactNode {
  return (
    <div className="empty">
      <PageTitle title={why} />
      <Link href={CASES}>See all cases</Link>
    </div>
  );
}

/** A titled list, or nothing if it has no items. */
export function Points({ title, items, note, className = "" }: PointsProps): ReactNode {
  if (items.length === 0) return null;
  return (
    <div className={`points ${className}`}>
      <h3>{title}</h3>
      <ul>
        {items.map((item, index) => (
          <li key={index}>{item}</li>
        ))}
      </ul>
      {note && <p className="small muted">{note}</p>}
    </div>
  );
}

interface PointsProps {
  title: string;
  items: readonly ReactNode[];
  note?: string;
  className?: string;
}

/** Names and values. An entry with no value is left out. */
export function Facts({ of }: { of: Record<string, ReactNode> }): ReactNode {
  return (
    <dl className="facts">
      {Object.entries(of).map(
        ([name, value]) =>
          Boolean(value) && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

/** What one role said or did in a round. */
export function Turn({ who, children }: { who: string; children: ReactNode }): ReactNode {
  return (
    <div className="turn">
      <h4>{who}</h4>
      <div>{children}</div>
    </div>
  );
}
