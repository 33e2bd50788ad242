import { useCallback, useEffect, useState, type ReactNode } from "react";
import { navigate } from "wouter/use-browser-location";
import { SEVERITIES } from "../../../domain/alert.js";
import { STATES } from "../../../domain/case.js";
import { PERIODS } from "../../../domain/overview.js";
import { VERDICTS } from "../../../domain/verdict.js";
import { capitalised, STATE_WORDS } from "../../../report/wording.js";
import { CASES, withQuery } from "../address.js";
import { PERIOD_WORDS } from "../format.js";
import { Icon } from "../shared/icon.js";

const TYPING_PAUSE_MS = 250;

const NAMES = ["q", "state", "verdict", "severity", "period", "needsPerson", "sameRuleAs"] as const;
type Chosen = Partial<Record<(typeof NAMES)[number], string>>;

export function filtersIn(query: URLSearchParams): Chosen {
  return Object.fromEntries(NAMES.map((name) => [name, query.get(name) ?? ""]));
}

/** Any change goes back to the first page. Back undoes it, and all of a search at once. */
function choose(change: Chosen): void {
  const chosen = filtersIn(new URLSearchParams(location.search));
  const replace = change.q !== undefined && (change.q === chosen.q || Boolean(change.q && chosen.q));
  navigate(withQuery(CASES, { ...chosen, ...change }), { replace });
}

const VERDICT_OPTIONS = VERDICTS.map((verdict) => [verdict, capitalised(verdict)]);
const CHOICES = [
  { name: "state", options: STATES.map((state) => [state, STATE_WORDS[state]]) },
  { name: "verdict", options: [...VERDICT_OPTIONS, ["none", "No verdict"]] },
  { name: "severity", options: SEVERITIES.map((severity) => [severity, capitalised(severity)]) },
  { name: "period", options: PERIODS.map((period) => [period, PERIOD_WORDS[period]]) },
] as const;

export function Filters({ filters }: { filters: Chosen }): ReactNode {
  // What has been typed and is not in the address yet.
  const [typed, setTyped] = useState<string>();
  const search = useCallback(() => {
    if (typed !== undefined) choose({ q: typed });
    setTyped(undefined);
  }, [typed]);
  useEffect(() => {
    const timer = setTimeout(search, TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [search]);

  return (
    <div className="filters wrap" role="search">
      <label className="search">
        <Icon name="search" />
        <input
          type="search"
          aria-label="Search cases"
          placeholder="Rule, host, user or address"
          maxLength={500}
          onBlur={search}
          value={typed ?? filters.q}
          onChange={(event) => setTyped(event.target.value)}
        />
      </label>
      {CHOICES.map(({ name, options }) => (
        <select
          key={name}
          aria-label={capitalised(name)}
          value={filters[name]}
          onChange={(event) => choose({ [name]: event.target.value })}
        >
          <option value="">Any {name}</option>
          {options.map(([value, words]) => (
            <option key={value} value={value}>
              {words}
            </option>
          ))}
        </select>
      ))}
      <label className="toggle row">
        <input
          type="checkbox"
          checked={filters.needsPerson === "true"}
          onChange={(event) => choose({ needsPerson: event.target.checked ? "true" : "" })}
        />
        Needs a person
      </label>
      {filters.sameRuleAs && (
        <label className="toggle row">
          <input type="checkbox" checked onChange={() => choose({ sameRuleAs: "" })} />
          Same rule as case {filters.sameRuleAs}
        </label>
      )}
    </div>
  );
}
