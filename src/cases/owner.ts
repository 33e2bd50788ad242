// Taking a case tells others that somebody is on it. It gives no right, and takes none away.
import type { CaseEdit } from "../domain/change.js";
import type { Person } from "../domain/journal.js";

export function take(change: CaseEdit, by: Person): null {
  change.update({ owner: by });
  change.post({ kind: "notice", text: `${by.name} took case ${change.file.id}.` });
  return null;
}

/** Gives the reason if it is refused. An approver may release anybody's case, since its owner may have gone home. */
export function release(change: CaseEdit, by: Person, isApprover: boolean): string | null {
  const { id, owner } = change.file;
  if (!owner) return `Nobody has taken case ${id}.`;
  const isOwn = owner.id === by.id;
  if (!isOwn && !isApprover) return `Only ${owner.name}, who took case ${id}, or an approver can release it.`;
  change.update({ owner: null });
  const whose = isOwn ? "" : `, which ${owner.name} had taken`;
  change.post({ kind: "notice", text: `${by.name} released case ${id}${whose}.` });
  return null;
}
