import type { CaseFile } from "../../domain/case.js";
import type { Delivery } from "../../domain/outbox.js";
import { reportMarkdown } from "../../report/index.js";
import { defangReport } from "../blocks/defang.js";
import { nullOn } from "../client.js";
import type { Destination } from "./destination.js";
import { TAKEN_OVER } from "./failure.js";
import { remove } from "./message.js";
import { findInThread } from "./search.js";

interface Upload {
  /** Unique within the thread. */
  filename: string;
  title: string;
  content: string;
}

export function reportFile(file: CaseFile, version: number): Upload {
  return {
    filename: `case-${file.id}-v${version}.md`,
    title: `Case ${file.id} report, version ${version}`,
    content: defanged(reportMarkdown(file, version), file),
  };
}

export function defanged(markdown: string, file: CaseFile): string {
  // Defanging adds square brackets, which Markdown would read as a link if a round one came next.
  return defangReport(markdown, file).replaceAll("](", "] (");
}

export async function upload(to: Destination, rootTs: string, file: Upload): Promise<Delivery> {
  // Looked for on a first try too. An upload does not say where it landed, so this is the only way to
  // learn that the root is gone. Slack may leave `bot_id` off a file's message, so the name is the test.
  const search = findInThread(
    to,
    rootTs,
    (message) => message.files?.some((f) => f.name === file.filename) ?? false,
  );
  const [first, ...copies] = (await nullOn(["missing_scope"], search)) ?? [];
  await remove(to, copies);
  if (first !== undefined) return { status: "sent", ts: null };
  if (!(await to.isHeld())) return TAKEN_OVER;

  await to.client.filesUploadV2({ channel_id: to.channel, thread_ts: rootTs, ...file });
  return { status: "sent", ts: null };
}
