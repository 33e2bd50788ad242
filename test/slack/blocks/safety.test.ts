import fc from "fast-check";
import { describe, expect, it } from "vitest";
import type { CaseFile } from "../../../src/domain/case.js";
import { LISTS } from "../../../src/domain/queue.js";
import { batchModal, queueMessage } from "../../../src/slack/blocks/case-lists.js";
import { digestMessage } from "../../../src/slack/blocks/digest.js";
import { blockSchema, viewDefinition } from "../../../src/sandbox/slack/block-kit.js";
import { evidenceModal, homeView, messageModal } from "../../../src/slack/blocks/index.js";
import {
  precedentListMessage,
  renderPost,
  statusMessage,
  type MessagePost,
} from "../../../src/slack/blocks/index.js";
import { detailsModal } from "../../../src/slack/blocks/details.js";
import { hostileCase } from "../../report/hostile-cases.js";
import { ofType, shown } from "./shown.js";

const MENTION = /<[@#]\w|<!(channel|here|everyone|subteam)|@(channel|here|everyone)\b/;
const SCHEME = /\w:\/\/|mailto:/;
const INDICATOR = /\b(evil\.com|a\.io|203\.0\.113\.9)(?![\w.-])/;
const HIDDEN = /(?![\n\t])[\p{Cc}\p{Cs}\p{Bidi_Control}]/u;
const PARSED_TYPES = ["mrkdwn", "markdown", "link", "user", "usergroup", "broadcast", "channel", "image"];
const RUNS = { seed: 41, numRuns: 60, endOnFailure: true };

function expectInert(blocks: unknown[]): void {
  expect(blocks.flatMap((block) => blockSchema.safeParse(block).error?.issues ?? [])).toEqual([]);
  expect(PARSED_TYPES.flatMap((type) => ofType(type, blocks))).toEqual([]);
  for (const pattern of [MENTION, HIDDEN]) expect(shown(blocks)).not.toMatch(pattern);
  expect(outsideCode(blocks)).not.toMatch(SCHEME);
}

/** Quotes, queries and rows are exact, and are set as code. */
function outsideCode(blocks: unknown[]): string {
  const masked = JSON.stringify(blocks, (_, value) =>
    value?.style?.code || value?.type === "rich_text_preformatted" ? { text: " " } : value,
  );
  return shown(JSON.parse(masked));
}

function listsOf(file: CaseFile, name: string) {
  const cases = Array.from({ length: 25 }, () => ({ ...file, owner: { id: "U1", name } }));
  return LISTS.map((list) => ({ list, page: 2, size: 25, total: 99, incidents: 0, cases }));
}

describe("whatever the text in a case", () => {
  it("every message fits Slack's limits, mentions nobody and links nothing", () => {
    const property = fc.property(hostileCase, ({ file, text }) => {
      const posts: MessagePost[] = [
        { kind: "root" },
        { kind: "status" },
        { kind: "round", round: 1 },
        { kind: "conclusion", version: 1 },
        { kind: "retraction", version: 1, ping: false },
        { kind: "escalation", ping: false },
        { kind: "ticket" },
        { kind: "notice", text },
      ];
      const messages = [
        ...posts.map((post) => renderPost(post, file, { onCall: "S0ONCALL" })),
        statusMessage(file),
        precedentListMessage(Array.from({ length: 25 }, () => file.precedent!)),
        queueMessage(listsOf(file, text), null),
        digestMessage(
          "Handover",
          { since: new Date(0), sections: [{ title: "Retracted", lines: [{ text }] }] },
          null,
        ),
      ];
      for (const message of messages) {
        expectInert(message.blocks);
        expect(outsideCode(message.blocks)).not.toMatch(INDICATOR);
        expect(ofType("rich_text", message.blocks).length + ofType("header", message.blocks).length).not.toBe(
          0,
        );
        expect(message.blocks.length).toBeLessThanOrEqual(50);
        expect(JSON.stringify(message.blocks).length).toBeLessThanOrEqual(9000);

        expect(Buffer.byteLength(message.text)).toBeLessThanOrEqual(4000);
        expect(message.text).not.toMatch(/^$|^Shortened|[<>]|&(?!amp;|lt;|gt;)/);
        for (const pattern of [MENTION, SCHEME, INDICATOR, HIDDEN]) expect(message.text).not.toMatch(pattern);
      }
    });
    fc.assert(property, RUNS);
  });

  it("so does every view", () => {
    const property = fc.property(hostileCase, ({ file, evidence, text }) => {
      const one = { id: 1, version: 1, title: text, headline: text, severity: "low" as const, ts: null };
      const batch = { channel: "C1", total: 2, cases: [one] };
      const views = [
        evidenceModal(file, evidence, { kind: "round", round: 1 }),
        evidenceModal(file, evidence, { kind: "conclusion", version: 1 }),
        detailsModal(file, 1),
        messageModal(text, text),
        homeView(listsOf(file, text), [batch], null),
        batchModal(batch, null),
      ];
      for (const view of views) {
        expect(viewDefinition.safeParse(view).error).toBeUndefined();
        expect(view.blocks.length).toBeLessThanOrEqual(100);
        expectInert(view.blocks);
      }
    });
    fc.assert(property, { ...RUNS, numRuns: 30 });
  });
});
