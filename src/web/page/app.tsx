import type { ReactNode } from "react";
import { Link, Route, Switch, useRoute } from "wouter";
import { CASES, OVERVIEW } from "./address.js";
import { CasePage } from "./case/case-page.js";
import { IncidentPage } from "./incident/incident-page.js";
import { ListPage } from "./list/list-page.js";
import { OverviewPage } from "./overview/overview-page.js";
import { useSession } from "./server.js";
import logo from "./shared/logo.svg";

export function App(): ReactNode {
  const [isList] = useRoute(CASES);
  const [isOverview] = useRoute(OVERVIEW);
  return (
    <>
      <a className="skip" href="#content">
        Skip to the content
      </a>
      <header className="masthead">
        <span className="brand row">
          <img src={logo} alt="" width="26" height="26" />
          <span>Casethread</span>
        </span>
        <nav aria-label="Dashboard">
          <Link href={CASES} aria-current={isList ? "page" : !isOverview}>
            Cases
          </Link>
          <Link href={OVERVIEW} aria-current={isOverview && "page"}>
            Overview
          </Link>
        </nav>
        <SignOut />
      </header>
      <main id="content" className="stack" tabIndex={-1}>
        <Switch>
          <Route path="/dashboard/cases/:id">{({ id }) => <CasePage key={id} id={id} />}</Route>
          <Route path="/dashboard/incidents/:id">{({ id }) => <IncidentPage key={id} id={id} />}</Route>
          <Route path={OVERVIEW} component={OverviewPage} />
          <Route component={ListPage} />
        </Switch>
      </main>
    </>
  );
}

function SignOut(): ReactNode {
  const session = useSession();
  if (!session?.isSignedIn) return null;
  return (
    <form method="post" action="/sign-out">
      <span className="viewer">{session.person?.name ?? "API token"}</span>
      <button>Sign out</button>
    </form>
  );
}
