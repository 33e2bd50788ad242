import type { ReactNode } from "react";
import { Link } from "wouter";
import { PERIODS, type Overview } from "../../../domain/overview.js";
import { count, dollars } from "../../../domain/text.js";
import { CASES, OVERVIEW, useQuery, useScrollOnceLoaded, withQuery } from "../address.js";
import { cost, duration, percent, PERIOD_WORDS, whole } from "../format.js";
import { LoadState, PageTitle } from "../parts/frame.js";
import { useRecord } from "../server.js";
import { Issues, OverturnedVerdicts, Rules } from "./rankings.js";
import { Bands, CostPerCase, TimeToVerdict } from "./spreads.js";
import { VerdictChart } from "./verdict-chart.js";

const REFRESH_MS = 60_000;

export function OverviewPage(): ReactNode {
  const wanted = useQuery().get("period");
  const period = PERIODS.find((one) => one === wanted) ?? "30d";
  const loaded = useRecord<Overview>(`overview?period=${period}`, REFRESH_MS);
  useScrollOnceLoaded(loaded.data !== undefined);
  return (
    <>
      <div className="page-head row wrap">
        <PageTitle title="Overview" />
        <nav className="segments wrap" aria-label="Period">
          {PERIODS.map((one) => (
            <Link key={one} href={withQuery(OVERVIEW, { period: one })} aria-current={one === period}>
              {PERIOD_WORDS[one]}
            </Link>
          ))}
        </nav>
      </div>
      <LoadState of={loaded} />
      <div className="stack" aria-busy={loaded.isLoading}>
        {loaded.data && <Figures {...loaded.data} />}
      </div>
    </>
  );
}

function Figures(overview: Overview): ReactNode {
  if (overview.cases === 0) {
    return (
      <div className="panel card empty">
        <h2>No case was opened in this period</h2>
        <p>
          Choose a longer one, or <Link href={CASES}>start a case</Link>.
        </p>
      </div>
    );
  }
  return (
    <>
      <Headlines {...overview} />
      <VerdictChart {...overview} />
      <div className="thirds">
        <TimeToVerdict {...overview} />
        <CostPerCase {...overview} />
        <Bands {...overview} />
      </div>
      <div className="halves">
        <Rules {...overview} />
        <Issues {...overview} />
      </div>
      <OverturnedVerdicts {...overview} />
    </>
  );
}

function Headlines(overview: Overview): ReactNode {
  const { period, cases, repeats, secondsToVerdict: time, costUsd, spending, overturned } = overview;
  const tiles: [string, ReactNode, string][] = [
    [
      "Cases",
      <Link href={withQuery(CASES, { period })}>{whole(cases)}</Link>,
      `from ${count(cases + repeats, "alert")}`,
    ],
    [
      "Median time to verdict",
      time.median === null ? "–" : duration(time.median * 1000),
      time.p90 === null ? "no verdict yet" : `9 in 10 within ${duration(time.p90 * 1000)}`,
    ],
    [
      "Median cost per case",
      costUsd.median === null ? "–" : dollars(costUsd.median),
      `in all: ${cost(spending.totalUsd, spending.unpricedCases > 0)}`,
    ],
    [
      "Overturned by people",
      overturned.decided === 0 ? "–" : percent(overturned.cases, overturned.decided),
      overturned.decided === 0
        ? "none decided yet"
        : `${whole(overturned.cases)} of ${whole(overturned.decided)} decided`,
    ],
  ];
  return (
    <dl className="headlines">
      {tiles.map(([name, figure, note]) => (
        <div key={name} className="panel card">
          <dt>{name}</dt>
          <dd className="figure">{figure}</dd>
          <dd className="small muted">{note}</dd>
        </div>
      ))}
    </dl>
  );
}
