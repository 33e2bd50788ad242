import { useState, type ReactNode } from "react";
import { Link } from "wouter";
import type { CaseList } from "../../../domain/case-search.js";
import { count } from "../../../domain/text.js";
import { CASES, useQuery, useScrollOnceLoaded, withQuery } from "../address.js";
import { LoadState, PageTitle } from "../parts/frame.js";
import { unreveal } from "../reveal.js";
import { useRecord } from "../server.js";
import { Icon } from "../shared/icon.js";
import { CaseTable } from "./case-table.js";
import { Filters, filtersIn } from "./filters.js";
import { StartDialog } from "./start-dialog.js";

const REFRESH_MS = 4000;

export function ListPage(): ReactNode {
  const query = useQuery();
  const filters = filtersIn(query);
  const cursor = query.get("cursor");
  const q = unreveal(filters.q ?? "").trim();
  const loaded = useRecord<CaseList>(withQuery("cases", { ...filters, q, cursor }), REFRESH_MS);
  const [isStarting, setStarting] = useState(false);
  const { cases, next, total = 0, repeats = 0 } = loaded.data ?? {};
  useScrollOnceLoaded(cases !== undefined);

  return (
    <>
      <div className="page-head row wrap">
        <PageTitle title="Cases" />
        <button type="button" className="button primary" onClick={() => setStarting(true)}>
          <Icon name="plus" />
          Start a case
        </button>
      </div>
      <Filters filters={filters} />
      <LoadState of={loaded} />
      <p className="total muted" role="status">
        {total > 0 && `${count(total, "case")} from ${count(total + repeats, "alert")}, newest first`}
      </p>
      {cases && (
        <div className="panel card flush" aria-busy={loaded.isLoading}>
          {cases.length > 0 ? <CaseTable cases={cases} /> : <NoCases isFiltered={query.size > 0} />}
        </div>
      )}
      {cases && (
        <nav className="paging row" aria-label="Pages">
          {cursor && (
            <Link className="button" href={withQuery(CASES, filters)} onClick={focusTitle}>
              Newest
            </Link>
          )}
          {next && (
            <Link
              className="button"
              href={withQuery(CASES, { ...filters, cursor: next })}
              onClick={focusTitle}
            >
              Older
            </Link>
          )}
        </nav>
      )}
      {isStarting && <StartDialog onClose={() => setStarting(false)} />}
    </>
  );
}

/** The link that was used may not be on the next page, so the focus cannot stay on it. */
function focusTitle(): void {
  document.querySelector("h1")?.focus({ preventScroll: true });
}

function NoCases({ isFiltered }: { isFiltered: boolean }): ReactNode {
  return (
    <div className="empty">
      <h2>{isFiltered ? "No case matches" : "No cases yet"}</h2>
      {isFiltered ? (
        <Link href={CASES}>Clear the search and filters</Link>
      ) : (
        <p>A case opens when an alert reaches a watched channel or the API. You can also start one here.</p>
      )}
    </div>
  );
}
