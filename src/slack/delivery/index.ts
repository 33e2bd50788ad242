import type { CaseFile } from "../../domain/case.js";
import type { Evidence } from "../../domain/evidence.js";
import type { Delivery, OutboxItem } from "../../domain/outbox.js";
import { rowsFile } from "../../report/csv.js";
import { renderPost, type MessagePost } from "../blocks/index.js";
import type { Destination, Sender } from "./destination.js";
import { failedDelivery } from "./failure.js";
import { defanged, reportFile, upload } from "./files.js";
import { createLinks, type LinkTo } from "./links.js";
import { showOnce } from "./message.js";
import { metadataFor } from "./metadata.js";
import { matchReaction } from "./reaction.js";
import { whisper } from "./send.js";

const SENT: Delivery = { status: "sent", ts: null };

/** The results of these calls of the case. */
type ReadEvidence = (ids: string[]) => Promise<Evidence[]>;

export type Deliverer = (
  item: OutboxItem,
  file: CaseFile,
  isHeld: Destination["isHeld"],
  evidence: ReadEvidence,
) => Promise<Delivery>;

/** The deliverer never throws: every failure is a `retry` or `undeliverable`. */
export function createDeliverer(sender: Sender): Deliverer {
  const linkTo = createLinks(sender.client);
  return (item, file, isHeld, evidence) =>
    deliver({ ...sender, isHeld }, linkTo, item, file, evidence).catch((error: unknown) =>
      failedDelivery(error, item.attempts),
    );
}

async function deliver(
  sender: Omit<Destination, "channel" | "rootTs">,
  linkTo: LinkTo,
  item: OutboxItem,
  file: CaseFile,
  evidence: ReadEvidence,
): Promise<Delivery> {
  if (file.thread === null) return { status: "undeliverable", reason: "The case has no thread." };
  const { post } = item;
  const { channel, ts: rootTs } = file.thread;
  const to = { ...sender, channel, rootTs };
  const show = (message: MessagePost, where: Destination, link?: string | null): Promise<Delivery> => {
    const rendered = renderPost(message, file, { ...sender, link, isEdit: item.editTs !== null });
    return showOnce(where, rendered, { ...item, metadata: metadataFor(item, file), since: file.createdAt });
  };

  if (post.kind === "whisper") {
    await whisper(to, post.user, renderPost(post, file, sender));
    return SENT;
  }
  if (post.kind === "employee") {
    const users = file.employee?.to.id;
    const direct = users && (await to.client.conversations.open({ users })).channel?.id;
    if (!direct) return { status: "undeliverable", reason: "There is nobody to send it to." };
    return show(post, { ...to, channel: direct, rootTs: null });
  }
  if (post.kind === "announcement" || post.kind === "root") return show(post, { ...to, rootTs: null });
  // A thread is delivered in order, so a root that is still missing was undeliverable itself.
  if (rootTs === null)
    return { status: "undeliverable", reason: "The case's root message was never posted." };

  switch (post.kind) {
    case "reaction":
      await matchReaction(to, rootTs, file);
      return SENT;
    case "report":
      return upload(to, rootTs, reportFile(file, post.version));
    case "final": {
      const { filename, title, markdown } = post;
      return upload(to, rootTs, { filename, title, content: defanged(markdown, file) });
    }
    case "rows": {
      const calls = await evidence(file.questions[post.question - 1]?.answer?.evidenceIds ?? []);
      return upload(to, rootTs, rowsFile(file, post.question, calls));
    }
    case "repeat":
      return show(post, { ...to, rootTs: post.ts }, await linkTo({ channel, ts: rootTs }));
    case "status":
    case "conclusion": {
      const { home } = file.links;
      const isElsewhere = home?.ts && home.ts !== rootTs;
      return show(post, to, isElsewhere ? await linkTo({ channel: home.channel, ts: home.ts ?? "" }) : null);
    }
    default:
      return show(post, to);
  }
}
