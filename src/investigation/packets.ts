// The Critic proposes what happens to each Expert's work; these rules decide.
import type { CaseFile } from "../domain/case.js";
import { callsOfRound, isAnswered } from "../domain/evidence.js";
import { isCredible } from "../domain/findings.js";
import { askedIn, type Packet, type Round } from "../domain/round.js";
import type { Review } from "../domain/team.js";
import { clip, oneLine, unique } from "../domain/text.js";

const MOST_ATTEMPTS = 3;
export const NOT_REVIEWED = "Its quotes are real, but it was not reviewed.";

interface Reviewed {
  /** With the Review's scores in it. */
  file: CaseFile;
  round: Round;
  attempt: number;
  proposed: Review["packets"];
  mayRetry: boolean;
}

/** One packet for each Expert that made this attempt. */
export function settlePackets(reviewed: Reviewed): Packet[] {
  const { round, attempt } = reviewed;
  return askedIn(round)
    .filter(({ expert }) =>
      round.answers.some((answer) => answer.expert === expert && answer.attempt === attempt),
    )
    .map(({ expert }) => settlePacket(expert, reviewed));
}

function settlePacket(expert: string, { file, round, attempt, proposed, mayRetry }: Reviewed): Packet {
  const proposal = proposed.find((packet) => packet.expert === expert);
  const findings = file.findings.filter(
    (finding) => finding.expert === expert && finding.round === round.number,
  );
  const calls = callsOfRound(file.evidence, round.number).filter(({ role }) => role === expert);

  const raised = (proposal?.issues ?? []).map((issue) => clip(oneLine(issue), 300)).filter(Boolean);
  const found = findings
    .filter(({ verified, reason }) => !verified || reason === NOT_REVIEWED)
    .map(({ id, reason }) => `${id}: ${reason}`);
  // Missing evidence is an issue, never a pass.
  if (!calls.some(isAnswered)) found.push("No query succeeded.");
  else if (findings.length === 0) found.push("No findings were reported.");
  const issues = unique([...raised.slice(0, 5), ...found]);

  const earlier = round.packets
    .filter((packet) => packet.expert === expert)
    .flatMap((packet) => packet.issues);
  const isRepeat = (raised.length > 0 ? raised : issues).some((issue) =>
    earlier.some((old) => same(old, issue)),
  );
  let assign = proposal?.assign ?? "stop";
  if (assign === "worker" && issues.length === 0) assign = "stop";
  else if (assign === "worker" && (isRepeat || attempt >= MOST_ATTEMPTS)) assign = "human";
  else if (assign === "worker" && !mayRetry) assign = "stop";

  const known = new Set(file.evidence.map(({ id }) => id));
  return {
    expert,
    attempt,
    ok: assign === "stop" && issues.length === 0 && findings.every(isCredible),
    issues,
    assign,
    evidenceIds: unique(proposal?.evidenceIds ?? []).filter((id) => known.has(id)),
  };
}

/** A retry has new finding and evidence ids, so those do not make an issue a new one. */
function same(a: string, b: string): boolean {
  const essence = (issue: string): string =>
    issue
      .replace(/\b[EF]\d+\b/g, "")
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]+/gu, "");
  return essence(a) === essence(b);
}
