import type { ReactNode } from "react";
import { navigate } from "wouter/use-browser-location";
import type { CaseFile } from "../../../domain/case.js";
import { casePath, thisVisit, useQuery, useScrollOnceLoaded, withQuery } from "../address.js";
import { CallDrawer } from "../drawer/call-drawer.js";
import { EvidenceDrawer } from "../drawer/evidence-drawer.js";
import { LoadState, NotFound, PageTitle } from "../parts/frame.js";
import { useRecord } from "../server.js";
import { SteerOrAsk } from "./acts.js";
import { EvidenceList, ModelCalls } from "./calls.js";
import { CheckHistory } from "./checks.js";
import { CaseHead, SectionLinks } from "./head.js";
import { Journal } from "./journal.js";
import { targetIn, type OfCase } from "./links.js";
import { Questions } from "./questions.js";
import { Rounds } from "./rounds.js";
import { Sidebar } from "./sidebar.js";
import { TimelinePanel } from "./timeline.js";
import { useChanges } from "./use-changes.js";
import { VerdictPanel } from "./verdict.js";

export function CasePage({ id }: { id: string }): ReactNode {
  const path = `cases/${encodeURIComponent(id)}`;
  const loaded = useRecord<CaseFile>(path);
  useChanges(loaded.isRefused ? null : `/api/${path}/events`, loaded.reload);
  useScrollOnceLoaded(loaded.data !== undefined);
  if (loaded.isRefused && loaded.error) return <NotFound why={loaded.error} />;
  return (
    <>
      <LoadState of={loaded} />
      {loaded.data &&
        (loaded.data.isHunt ? <HuntView file={loaded.data} /> : <CaseView file={loaded.data} />)}
    </>
  );
}

function CaseView({ file }: OfCase): ReactNode {
  return (
    <>
      <CaseHead file={file} />
      <SectionLinks file={file} />
      <div className="case">
        <VerdictPanel file={file} />
        <Sidebar file={file} />
        <div className="stack">
          <SteerOrAsk file={file} />
          <Questions file={file} />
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

function HuntView({ file }: OfCase): ReactNode {
  return (
    <>
      <PageTitle title={`Hunt ${file.id}`} />
      <Questions file={file} />
      <SteerOrAsk file={file} />
      <EvidenceList file={file} />
      <ModelCalls file={file} />
      <Drawer file={file} />
    </>
  );
}

function Drawer({ file }: OfCase): ReactNode {
  const query = useQuery();
  const target = targetIn(query);
  const call = query.get("call");
  function close(): void {
    if (thisVisit().openedDrawer) history.back();
    else navigate(withQuery(casePath(file.id), { version: query.get("version") }), { replace: true });
  }
  if (target) return <EvidenceDrawer key={target.evidence} file={file} target={target} onClose={close} />;
  return call && <CallDrawer file={file} number={Number(call)} onClose={close} />;
}
