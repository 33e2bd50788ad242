import { useEffect, useMemo, type ReactNode } from "react";
import type { CaseFile } from "../../../domain/case.js";
import { CallDrawer } from "../drawer/call-drawer.js";
import { EvidenceDrawer } from "../drawer/evidence-drawer.js";
import { LoadState, NotFound } from "../parts/frame.js";
import { casePath, navigate, useAddress } from "../router.js";
import { record } from "../server.js";
import { stream, useData } from "../use-data.js";
import { EvidenceList, ModelCalls } from "./calls.js";
import { CheckHistory } from "./checks.js";
import { CaseHead, SectionLinks } from "./head.js";
import { Journal } from "./journal.js";
import { targetIn, type OfCase } from "./links.js";
import { Rounds } from "./rounds.js";
import { Sidebar } from "./sidebar.js";
import { TimelinePanel } from "./timeline.js";
import { VerdictPanel } from "./verdict.js";

const caseFile = record<CaseFile>();

/** `id` is a piece of the address, and so already encoded. */
export function CasePage({ id }: { id: string }): ReactNode {
  const changes = useMemo(() => stream(`/api/cases/${id}/events`), [id]);
  const loaded = useData(`/api/dashboard/cases/${id}`, caseFile, changes);
  if (loaded.isRefused && loaded.error) return <NotFound why={loaded.error} />;
  return (
    <>
      <LoadState of={loaded} />
      {loaded.data && <CaseView file={loaded.data} />}
    </>
  );
}

function CaseView({ file }: OfCase): ReactNode {
  // The browser looked for the section that the address names before there was one.
  useEffect(() => {
    document.getElementById(location.hash.slice(1))?.scrollIntoView();
  }, []);
  return (
    <>
      <CaseHead file={file} />
      <SectionLinks file={file} />
      <div className="case">
        <VerdictPanel file={file} />
        <Sidebar file={file} />
        <div className="stack">
          <TimelinePanel file={file} />
          <Rounds file={file} />
          <CheckHistory file={file} />
          <Journal file={file} />
          <EvidenceList file={file} />
          <ModelCalls file={file} />
        </div>
      </div>
      <Drawer file={file} />
    </>
  );
}

function Drawer({ file }: OfCase): ReactNode {
  const query = useAddress().searchParams;
  const target = targetIn(query);
  const call = query.get("call");
  const close = (): void => navigate(casePath(file.id), "replace");
  if (target) return <EvidenceDrawer key={target.evidence} file={file} target={target} onClose={close} />;
  return call && <CallDrawer file={file} number={Number(call)} onClose={close} />;
}
