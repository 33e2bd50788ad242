// The step between the opening and the first model call, which settles the case's incident and its role there.
import { link, takeRole } from "../cases/incidents/link.js";
import { recordValues, withValues } from "../cases/incidents/values.js";
import { foldIfCoverable } from "../cases/standing-approvals.js";
import { keyOf, type Doubt, type Value } from "../domain/links.js";
import type { Changes } from "../domain/store.js";
import type { View } from "../domain/team.js";
import { unique } from "../domain/text.js";
import { alertedAmong, quotedRecords } from "../evidence/alerted-record.js";
import { trustedRecord } from "../evidence/outsider-text.js";
import { isLoading } from "./loading.js";
import { openingTask } from "./opening.js";
import type { Run } from "./run.js";

/** The logs are asked only about values that another case shares. So the step runs again if it finds any. */
export async function linkCase(run: Run, view: View): Promise<Changes> {
  const { file } = view;
  const alerted = alertedAmong(await quotedRecords(run.record, file), file);
  const doubted = file.progress.doubt?.values.map(keyOf) ?? [];
  const common = file.progress.doubt ? (await commonAmong(run, view, file.progress.doubt)).map(keyOf) : [];
  return {
    async wide(change) {
      const { links, progress, folded } = change.file;
      change.link({
        values: withValues(links.values, alerted ? recordValues(trustedRecord(alerted)) : []),
        // With no time in the alert, the record may be that of an earlier event.
        at: alerted?.at && file.alert.times.length > 0 ? Date.parse(alerted.at) : links.at,
        common: unique([...links.common, ...common]),
        rare: unique([...links.rare, ...doubted.filter((key) => !common.includes(key))]),
      });
      const { doubt, leaves } = await link(change, run.investigator.incidentWindowMs);
      change.update({ progress: { ...progress, doubt: doubt ?? undefined } });
      if (!doubt) await takeRole(change, leaves);
      if (folded === "incident" && change.file.folded === null) await foldIfCoverable(change);
    },
  };
}

/** Logs that have not loaded show nothing to be rare. */
function commonAmong(run: Run, view: View, doubt: Doubt): Value[] | Promise<Value[]> {
  const { rare, common } = view.file.links;
  const task = openingTask(run, view, `link ${rare.length + common.length}`);
  return isLoading(view) ? doubt.values : run.investigator.prevalence(task, doubt);
}
