import { join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { loadSettings } from "../../src/cli/config/settings.js";
import { createClosers } from "../../src/cli/wiring/closers.js";
import { startServer } from "../../src/cli/wiring/server.js";
import { silentLogger } from "../../src/domain/logger.js";
import { THIEF } from "../../src/sandbox/samples/takeover.js";
import * as standIn from "../../src/sandbox/slack/index.js";
import { ACTIONS } from "../../src/slack/blocks/index.js";
import { createStore } from "../../src/store/index.js";
import { settingsFor } from "../actions/rig.js";
import { useDatabase } from "../support/database.js";
import { scratchFolder } from "../support/incident.js";
import { shownText } from "../support/product.js";
import { serve } from "../toolsets/loopback.js";

const database = useDatabase();
const { maya } = standIn.IDS;

it("makes three alerts one incident, answers a question, and runs only the pretend action", async () => {
  const received: unknown[] = [];
  const url = await serve((request) => ({ number: received.push(request.url) }));
  const real = {
    title: "Suspend",
    parameters: { user: { kind: "account" } },
    request: { url: `${url}/{user}` },
  };
  const { actions } = await settingsFor({ actions: { suspend_user: real } });
  const folder = await scratchFolder();
  const defaults = await loadSettings({
    folder,
    env: { PORT: "0", CASETHREAD_DATA_DIR: join(folder, "data") },
  });
  const closers = createClosers();
  onTestFinished(() => closers.closeAll());
  const { startSlackStandIn } = standIn;
  const started = vi
    .spyOn(standIn, "startSlackStandIn")
    .mockImplementation((options) => startSlackStandIn({ ...options, ackTimeoutMs: 20_000 }));
  const context = { settings: { ...defaults, actions }, logger: silentLogger, closers };
  const page = await startServer(context, database(), { sandbox: true, onFatal: () => undefined });
  const slack: standIn.SlackStandIn = await started.mock.results[0]!.value;
  const ofType = (type: string) =>
    slack.messages().filter(({ metadata }) => metadata?.event_type === `casethread_${type}`);
  await slack.waitFor(() => ofType("conclusion").length);

  const picked = await fetch(`${page}/sandbox/actions`, {
    method: "POST",
    headers: { "content-type": "application/json", origin: page },
    body: JSON.stringify({ type: "post_sample", sample: "takeover" }),
  });
  const { posted: root } = (await picked.json()) as { posted: standIn.MessageRef };
  await slack.waitFor(() => ofType("conclusion").length === 4 && ofType("incident").length);
  const { cases } = createStore(database().db);
  const file = (await cases.read((await cases.byThread(root))!))!;
  expect(file).toMatchObject({ verdict: "suspicious", incidentId: 2, incidentCases: [2, 3, 4] });
  expect(ofType("incident")).toMatchObject([{ thread_ts: root.ts }]);

  await slack.reply(maya, root, `ask what else did ${THIEF} do?`);
  expect(shownText(await slack.waitFor(() => ofType("answer")[0]))).toContain("user.mfa.factor.activate");

  const offers = slack
    .messages()
    .filter(({ blocks }) => JSON.stringify(blocks ?? []).includes(ACTIONS.confirmAction));
  expect(offers).toMatchObject([{ thread_ts: root.ts }]);
  await slack.click(maya, offers[0]!, ACTIONS.confirmAction);
  await slack.waitFor(() =>
    /Done: .*This action is pretend\. Nothing was called\..* Undo/.test(shownText(slack.message(offers[0]!))),
  );
  expect(received).toEqual([]);
});
