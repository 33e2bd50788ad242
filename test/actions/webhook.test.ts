import { expect, it } from "vitest";
import { takeBack } from "../../src/cases/approval.js";
import { retract } from "../../src/cases/retraction.js";
import { EXTRA_EVENTS } from "../../src/domain/outbound.js";
import { MAYA } from "../support/case-files.js";
import { useDatabase } from "../support/database.js";
import { startReceiver } from "../support/receiver.js";
import { ATTACK, settingsFor, startRig } from "./rig.js";

const database = useDatabase();

async function receiving(events: readonly string[], statuses: number[] = []) {
  const { received, env } = await startReceiver(statuses);
  const rig = await startRig(database(), {}, { ...env, CASETHREAD_WEBHOOK_EVENTS: events.join() });
  return { ...rig, received, bodies: () => received.map(({ body }) => JSON.parse(body)) };
}

it("sends a receiver that asks for no more only its approvals", async () => {
  const { open, conclude, act, send, bodies } = await receiving([]);
  await conclude(await open());
  await act(1, "approve").then(send);
  await act(1, { name: "reopen", text: "" }).then(send);
  expect(bodies().map(({ type }) => type)).toEqual(["case.approved"]);
  await expect(settingsFor({}, { CASETHREAD_WEBHOOK_EVENTS: "case.paged" })).rejects.toThrow(
    "case.escalated",
  );
});

it("sends the other events in order, each with a key of its own, the entities, the steps and a link", async () => {
  const { store, open, conclude, act, send, later, bodies, received } = await receiving(EXTRA_EVENTS, [503]);
  await conclude(await open(), { ...ATTACK, nextSteps: ["Isolate db-1."] }).then(send);
  expect(received.splice(0)).toHaveLength(1);
  await act(1, { name: "approve", version: 1, emoji: "+1" }).then(() => later());
  await store.writer.change(1, (change) => takeBack(change, { user: MAYA.id, emoji: "+1", version: 1 }));
  await act(1, "approve").then(send);
  await act(1, { name: "verdict", verdict: "benign", text: "A drill." }).then(send);

  const told = {
    version: 1,
    verdict: "malicious",
    entities: expect.arrayContaining([{ kind: "host", value: "db-1" }]),
    steps: ["Isolate db-1."],
    link: "https://slack.com/archives/C1/p15",
  };
  expect(bodies()).toMatchObject([
    { type: "case.concluded", ...told, escalate: true },
    { type: "case.escalated", ...told, cause: "conclusion" },
    { type: "case.approved" },
    { type: "case.approval_ended", ...told, reason: "taken_back", approvedBy: MAYA },
    { type: "case.approved" },
    { type: "case.approval_ended", ...told, reason: "replaced" },
    { type: "case.concluded", version: 2, setBy: MAYA },
    { type: "case.approved", version: 2 },
  ]);
  expect(new Set(received.map(({ headers }) => headers["idempotency-key"])).size).toBe(8);
});

it("tries an approval until it lands, however often it is refused, and holds up no other case", async () => {
  const statuses = [410, 204, ...Array<number>(39).fill(404)];
  const { open, conclude, act, later, states, notices } = await receiving([], statuses);
  for (const id of [await open(), await open()]) await conclude(id).then(() => act(id, "approve"));
  await later(40);
  expect(await states()).toEqual(["pending", "sent"]);
  await later();
  expect(await states()).toEqual(["sent", "sent"]);
  expect(await notices(1)).toEqual([
    "A call to your webhook has not gone through, and is still being tried: HTTP 404",
  ]);
});

it("gives up another event that the receiver keeps refusing, and says so", async () => {
  const statuses = Array<number>(99).fill(410);
  const { open, conclude, later, states, notices } = await receiving(["case.concluded"], statuses);
  await conclude(await open());
  await later(35);
  expect(await states()).toEqual(["pending"]);
  await later();
  expect(await states()).toEqual(["refused"]);
  expect(await notices(1)).toEqual([
    "A call to your webhook has not gone through, and is still being tried: HTTP 410",
    "A call to your webhook was refused, and will not be tried again: HTTP 410",
  ]);
});

it("sends a later approval while the receiver refuses a retraction", async () => {
  const { store, open, conclude, act, send, states } = await receiving([], [204, 400]);
  await conclude(await open(), { verdict: "benign" });
  await act(1, "approve").then(send);
  await store.writer.change(1, (change) => retract(change, [], "key"));
  await conclude(1);
  await act(1, "approve").then(send);
  expect(await states()).toEqual(["sent", "pending", "sent"]);
});
