// The final report is posted once. There is another only if a grave verdict or a step has changed since.
import { currentApproval, type CaseFile } from "../domain/case.js";
import type { CaseEdit, WideChange } from "../domain/change.js";
import { checklistOf } from "../domain/checklist.js";
import { memberOf, type Incident, type Member } from "../domain/incident.js";
import { isFollower } from "../domain/links.js";
import { isClosed } from "../domain/outbound.js";
import { finalReport } from "../report/final.js";

/** What a report would be as of, for `Links.reported`. Null while the members are open. */
function closingOf(members: readonly Member[]): string | null {
  if (!isClosed(members)) return null;
  const times = members
    .filter(({ links, last }) => !isFollower(links) && last?.verdict !== "benign")
    .flatMap((each) => [each.last?.at, ...(checklistOf(each)?.steps ?? []).map(({ mark }) => mark?.at)])
    .map((at = "") => at);
  return [members[0]?.incidentId, times.sort().at(-1)].join();
}

/** For a case that is in no incident. */
export function reportIfClosed(edit: CaseEdit): void {
  const { file } = edit;
  if (file.incidentId !== null || file.verdict !== "malicious" || !file.thread) return;
  const reported = closingOf([memberOf(file)]);
  if (reported === null || reported === file.links.reported) return;
  edit.link({ reported });
  edit.post(finalReport(file, [file], null, edit.now));
}

export async function reportIncidentIfClosed(change: WideChange, incident: Incident): Promise<void> {
  const [first] = incident.members;
  const reported = closingOf(incident.members);
  if (!first?.thread || reported === null || reported === first.links.reported) return;
  const files = await filesOf(change, incident.members);
  const inAdvance = files.filter((file) => currentApproval(file)?.inAdvance);
  // Such an approval is about to be withdrawn.
  if (inAdvance.some(({ links }) => links.against)) return;
  await change.other(first.id, (edit) => {
    edit.link({ reported });
    // A standing approval is there to spare people the reading.
    if (inAdvance.length < files.length) edit.post(finalReport(edit.file, files, incident, edit.now));
  });
}

export async function filesOf(change: WideChange, members: readonly Member[]): Promise<CaseFile[]> {
  const files: CaseFile[] = [];
  for (const { id } of members) files.push(await change.other(id, ({ file }) => file));
  return files;
}
