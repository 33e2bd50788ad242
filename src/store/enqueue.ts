// The parts of `save`'s statement that write to the outbox.
import { sql, type RawBuilder } from "kysely";
import { isRunning, type CaseFile } from "../domain/case.js";
import type { CaseEdit } from "../domain/change.js";
import { foldedKinds, isMinor, unfolds } from "../domain/folding.js";
import { messageKey, type Post } from "../domain/outbox.js";
import { cardPriority, CLASS, HIGHEST_FOR_EDIT, priorityOf } from "../domain/urgency.js";
import { changedPosts, changesRepeats } from "../report/changed-posts.js";
import { messageMethod } from "./outbox.js";
import type { Db } from "./tables.js";
import { insertRows, json } from "./values.js";

/** A channel is backed up when this many messages wait, which is half a minute of Slack's allowance. */
const BACKLOG = 30;
/** In a backlog, an urgent message waits for no more of its own thread than this. */
const MOST_TAKEN_ALONG = 3;
/** What it passes instead. */
const PASSED: Post["kind"][] = ["round", "notice"];

/** An `ordered` post keeps its place in the thread. The default is an ordered message. */
const HANDLING: Partial<Record<Post["kind"], { method?: string; ordered: boolean }>> = {
  announcement: { ordered: false },
  repeat: { ordered: false },
  report: { method: "file", ordered: true },
  final: { method: "file", ordered: false },
  rows: { method: "file", ordered: true },
  whisper: { method: "whisper", ordered: false },
  employee: { method: "employee", ordered: false },
  reaction: { method: "reaction", ordered: false },
};

/** Gives the edited case, folded or unfolded as it now must be, and the parts that queue its posts. */
export async function enqueue(
  db: Db,
  before: CaseFile,
  edit: CaseEdit,
): Promise<{ file: CaseFile; parts: RawBuilder<unknown>[] }> {
  let file = { ...edit.file, revision: before.revision + 1 };
  if (file.folded !== null && unfolds(before, file, edit.posts)) file = { ...file, folded: null };
  if (!file.thread) return { file, parts: [] };
  const { channel } = file.thread;

  const posts = changedPosts(before, file, edit.posts);
  const mayFold = file.folded === null && isRunning(before.state) && before.version === 1 && isMinor(file);
  const addsMessage =
    edit.posts.length > 0 ||
    file.rounds.length > before.rounds.length ||
    file.conclusions.length > before.conclusions.length;
  const isUrgent = posts.some((post) => priorityOf(post, file) > cardPriority(file));
  const backlog = (mayFold && addsMessage) || isUrgent ? await backlogIn(db, channel, file.id) : undefined;
  if (backlog && mayFold) file = { ...file, folded: "backlog" };

  const isCrowded = backlog !== undefined && backlog.own + newInThread(before, file, edit) > MOST_TAKEN_ALONG;
  const parts = [
    ...queue(channel, before, file, posts, isCrowded ? PASSED : []),
    ...(changesRepeats(before, file) ? [redrawRepeats(file)] : []),
  ];
  return { file, parts };
}

/** How many messages the change adds to the thread, besides its last. */
function newInThread(before: CaseFile, after: CaseFile, { posts }: CaseEdit): number {
  const shown = ({ rounds, conclusions }: CaseFile): number => rounds.length + conclusions.length;
  return shown(after) - shown(before) + posts.length - 1;
}

/** Undefined unless the channel is backed up. Lines under repeats go last, so they hold nothing up. */
async function backlogIn(db: Db, channel: string, caseId: number): Promise<{ own: number } | undefined> {
  const isMessage = sql`method = ${messageMethod(channel)} and priority >= ${CLASS.usual}`;
  const { rows } = await sql<{ own: number }>`
    select (
      select count(*)::integer from outbox
      where case_id = ${caseId} and state in ('pending', 'folded') and ${isMessage}
    ) as own
    from outbox where channel = ${channel} and state = 'pending' and ${isMessage}
    order by position offset ${sql.lit(BACKLOG - 1)} limit 1`.execute(db);
  return rows[0];
}

/**
 * An edit of a message that is still waiting is merged into it. A post waits for the earlier ones in its
 * thread unless their priority is lower, so an urgent one raises theirs: all but reports and `passed` kinds.
 */
function queue(
  channel: string,
  before: CaseFile,
  file: CaseFile,
  posts: readonly Post[],
  passed: readonly Post["kind"][],
): RawBuilder<unknown>[] {
  if (posts.length === 0 && file.folded === before.folded) return [];
  const folded = foldedKinds(before, file);
  const rows = [...new Map(posts.map((post) => [messageKey(post) ?? post, post])).values()].map((post) => ({
    channel,
    revision: file.revision,
    post,
    message_key: messageKey(post),
    state: folded.includes(post.kind) && !("isReceipt" in post) ? "folded" : "pending",
    priority: priorityOf(post, file),
    method: messageMethod(channel),
    ordered: true,
    ...HANDLING[post.kind],
  }));
  let urgent = cardPriority(file);
  for (const row of rows.filter(({ ordered, post }) => ordered && post.kind !== "report").reverse()) {
    urgent = Math.max(urgent, row.priority);
    if (!passed.includes(row.post.kind)) row.priority = urgent;
  }

  // What may have reached Slack is never folded, so a card that was sent is kept up to date.
  const isUnsent = sql`outbox.ts is null and outbox.attempts = 0`;
  const insert = sql`${insertRows("outbox", rows)}
    on conflict (case_id, message_key) do update set revision = excluded.revision,
      state = case when ${isUnsent} then excluded.state else 'pending' end,
      position = case when outbox.state = 'pending' then outbox.position else excluded.position end,
      priority = case when outbox.method = 'edit' then least(excluded.priority, ${HIGHEST_FOR_EDIT})
        else greatest(outbox.priority, excluded.priority) end`;

  const isOf = (kinds: readonly string[]): RawBuilder<boolean> =>
    sql`${json(kinds)}::jsonb ? (post ->> 'kind')`;
  const isFolded = sql`${isOf(folded)} and ${isUnsent} and not post ? 'isReceipt'`;
  const state = sql`case when ${file.folded === null} then 'pending'
    when ${isFolded} then 'folded' else state end`;
  const priority = sql`greatest(priority, case when ${isOf(["report"])} then 0
    when ${isOf(passed)} then ${cardPriority(file)} else ${urgent} end)`;
  const earlier = sql`
    update outbox set state = ${state}, priority = ${priority}
    where case_id = (select id from saved) and state in ('pending', 'folded') and ordered
      and (state, priority) <> (${state}, ${priority})
      and not ${json(rows.flatMap((row) => row.message_key ?? []))}::jsonb ? coalesce(message_key, '')`;
  return rows.length > 0 ? [insert, earlier] : [earlier];
}

/** Has the line under each of the case's repeats drawn again. */
function redrawRepeats({ revision }: CaseFile): RawBuilder<unknown> {
  return sql`
    update outbox set state = 'pending', revision = ${revision}
    where case_id = (select id from saved) and post ->> 'kind' = 'repeat' and state <> 'undeliverable'`;
}
