import type { ServerResponse } from "node:http";
import { describe, expect, it } from "vitest";
import { propose } from "../../src/cases/actions.js";
import { actOn } from "../../src/cases/acts.js";
import { opened } from "../../src/domain/actions.js";
import { reportJson } from "../../src/report/index.js";
import { IDS } from "../../src/sandbox/slack/index.js";
import { ACTIONS } from "../../src/slack/blocks/index.js";
import { auditOf } from "../../src/store/audit.js";
import { dumpTables, useDatabase } from "../support/database.js";
import { addLines, exec } from "../support/incident.js";
import { MODE, shownText, startProduct } from "../support/product.js";
import { callsTools, evidenceId, final, finding, soundFindings } from "../support/scripted-team.js";
import { freePort, serve } from "../toolsets/loopback.js";
import { startRig } from "./rig.js";

const database = useDatabase();
const TOKEN = "plain-words-as-a-token";
const FIRST = { action: 1, request: 0 };

/** It repeats the credentials that it is given, and fails in each of the `faults` in turn. */
async function startService() {
  const [received, faults] = [[] as string[], [] as (number | "drop")[]];
  const url = await serve(({ method, url: path, headers }, body, response) => {
    if (path === "/token") {
      const isKnown = new URLSearchParams(body).get("client_secret") === TOKEN;
      response.statusCode = isKnown ? 201 : 401;
      return isKnown ? { access_token: "a-fresh-one" } : { error: body };
    }
    received.push(`${method} ${path} ${body}`.trim());
    const fault = faults.shift() ?? 200;
    if (fault === "drop") return void response.destroy();
    response.statusCode = fault;
    response.setHeader("location", "/elsewhere");
    return { youSent: headers.authorization };
  });
  const suspend = {
    title: "Suspend",
    parameters: { user: { kind: "account" } },
    headers: { Authorization: "SSWS ${TOKEN}" },
    request: { url: `${url}/users/{user}/suspend` },
    undo: { url: `${url}/users/{user}/unsuspend` },
  };
  return { url, received, faults, suspend };
}

/** A concluded case that proposes to suspend ann. `restart` gives the same, with other settings. */
async function proposing(action: object) {
  const start = (changes: object) =>
    startRig(database(), { actions: { suspend: { ...action, ...changes } } }, { TOKEN });
  const first = await start({});
  const targets = [{ parameter: "user", value: "ann", aliases: [] }];
  const proposal = {
    name: "suspend",
    title: "Suspend",
    targets,
    requests: [opened(first.acts.actions![0]!.offer(targets, false)!)],
  };
  const id = await first.open();
  await first.conclude(id);
  await first.store.writer.change(id, (change) => propose(change, [proposal]));

  return {
    ...first,
    id,
    proposal,
    restart: start,
    press: async (name = "maya", ref = FIRST, { acts } = first) =>
      (
        await actOn(
          acts,
          id,
          { identify: async () => ({ id: name, name }) },
          { name: "confirmAction", ...ref },
        )
      ).text,
    requests: async () => (await first.store.cases.read(id))!.actions[0]!.requests,
  };
}

describe("confirming", () => {
  it("takes two different people, neither of them the target, and the same for the undo", async () => {
    const { suspend, received } = await startService();
    const { press, later, requests, act, id } = await proposing({ ...suspend, approvers: 2 });
    await act(id, "approve");
    expect(await press("ann")).toMatch(/your own account/);
    expect(await press("maya")).toMatch(/one more approver/);
    expect(await press("maya")).toMatch(/already confirmed/);
    await later().then(() => expect(received).toEqual([]));
    await Promise.all([press("sam"), press("lee")]);
    await Promise.all([later(), press("kim")]);
    expect(received).toEqual(["POST /users/ann/suspend"]);

    await act(id, { name: "reopen", text: "" });
    const undo = { action: 1, request: 1 };
    await press("maya", undo).then(() => later());
    expect(received).toHaveLength(1);
    await press("sam", undo).then(() => later(2));
    expect(received).toEqual(["POST /users/ann/suspend", "POST /users/ann/unsuspend"]);
    expect((await requests()).map(({ state, confirmations }) => [state, confirmations.length])).toEqual([
      ["done", 2],
      ["done", 2],
    ]);
  });

  it.each([
    ["a changed header", { headers: { "x-tenant": "other" } }, /has changed in casethread\.yml/],
    ["more approvers", { approvers: 2 }, /has changed in casethread\.yml/],
    ["a newly protected target", { protected: ["ANN@example.com"] }, /is protected/],
  ])("sends nothing after %s, whether that comes before or after the press", async (_, changes, why) => {
    const { suspend, received } = await startService();
    const { press, restart, requests } = await proposing(suspend);
    const changed = await restart(changes);
    expect(await press("maya", FIRST, changed)).toMatch(why);
    await press().then(() => changed.later());
    expect((await requests())[0]).toMatchObject({
      state: "failed",
      answer: { text: expect.stringMatching(why) },
    });
    expect(received).toEqual([]);
  });

  it("sends nothing for a version that has fallen, and proposes it afresh with a person's verdict", async () => {
    const { suspend, received } = await startService();
    const { press, later, act, id, store } = await proposing(suspend);
    await act(id, { name: "verdict", verdict: "malicious", text: "I looked." });
    expect(await press()).toMatch(/Version 1, which proposed it, no longer stands/);
    expect(await press("maya", { action: 9, request: 0 })).toMatch(/no such action/);
    await press("maya", { action: 2, request: 0 });
    await act(id, { name: "verdict", verdict: "benign", text: "I was wrong." });
    await later();
    expect((await store.cases.read(id))!.actions.map(({ requests }) => requests[0]!.state)).toEqual([
      "open",
      "failed",
    ]);
    expect(received).toEqual([]);
  });

  it("sends nothing long after the press", async () => {
    const { suspend, received } = await startService();
    const { press, later, id, store, requests } = await proposing(suspend);
    await press();
    await store.writer.change(id, (change) => {
      const aged = JSON.stringify(change.file.actions).replace(/"at":"\d{4}/, '"at":"2001');
      change.update({ actions: JSON.parse(aged) });
    });
    await later();
    expect([(await requests())[0]!.answer?.text, received]).toEqual([
      expect.stringContaining("15 minutes"),
      [],
    ]);
  });

  it("is not offered twice in a case or its incident", async () => {
    const { store, id, open, proposal } = await proposing((await startService()).suspend);
    const other = await open();
    for (const each of [id, other])
      await store.writer.change(each, (change) => change.update({ incidentId: id }));
    const again = (caseId: number) =>
      store.writer.change(caseId, async (change) => [
        await propose(change, [proposal]),
        change.file.actions.length,
      ]);
    expect(await again(id)).toEqual([[], 1]);
    expect(await again(other)).toEqual([[`Case ${id} already has “Suspend” for ann.`], 0]);
  });
});

describe("sending", () => {
  it.each([
    [500, "unclear", true],
    [303, "unclear", true],
    ["drop", "unclear", true],
    [429, "failed", false],
    [403, "failed", false],
  ] as const)("tries once when the answer is %s, which is %s", async (fault, state, isUndo) => {
    const { suspend, received, faults } = await startService();
    const { press, later, requests, states } = await proposing(suspend);
    faults.push(fault);
    await press().then(() => later(2));
    await press().then(() => later());
    expect(received).toHaveLength(1);
    expect(await requests()).toMatchObject([{ state }, { state: "open", isUndo, confirmations: [] }]);
    expect(await states()).toEqual([isUndo ? "unclear" : "refused"]);
  });

  it("does not send a call whose first try was cut short", async () => {
    const { suspend, received } = await startService();
    const { press, later, requests, store } = await proposing(suspend);
    await press().then(() => store.outbound.take("action"));
    await later();
    expect([(await requests())[0]!.state, received]).toEqual(["unclear", []]);
  });

  it("says that nothing was sent when no connection could be made", async () => {
    const request = { url: `http://127.0.0.1:${await freePort()}/{user}` };
    const { press, later, requests } = await proposing({ ...(await startService()).suspend, request });
    await press().then(() => later());
    expect((await requests())[0]).toMatchObject({
      state: "failed",
      answer: { text: expect.stringMatching(/^Nothing was sent/) },
    });
  });

  it.each([
    ["${TOKEN}", "done", 'HTTP 200 {"youSent":"[REDACTED]"}', 1],
    [
      "not-the-secret",
      "failed",
      "Nothing was sent. No token could be had: oauth.tokenUrl answered HTTP 401, with no token.",
      0,
    ],
  ])("gets a token with the client secret %s", async (clientSecret, state, text, sent) => {
    const { suspend, url, received } = await startService();
    const oauth = { tokenUrl: `${url}/token`, clientId: "us", clientSecret };
    const { press, later, requests } = await proposing({ ...suspend, headers: {}, oauth });
    await press().then(() => later());
    expect((await requests())[0]).toMatchObject({ state, answer: { text } });
    expect(received).toHaveLength(sent);
  });

  it.each([
    ["done", () => ({ content: [{ type: "text", text: `Off, by ${TOKEN}` }] })],
    ["failed", () => ({ content: [], isError: true })],
    ["unclear", (response: ServerResponse) => void response.writeHead(404).end()],
  ])("calls an MCP tool once, when that is %s", async (state, answer) => {
    const called: unknown[] = [];
    const url = await serve((request, body, response) => {
      const { id, method, params } = request.method === "POST" ? JSON.parse(body) : ({} as never);
      if (id === undefined) return void response.writeHead(request.method === "POST" ? 202 : 405).end();
      if (method === "tools/call") called.push(params.arguments);
      const results: Record<string, () => unknown> = {
        initialize: () => ({
          ...params,
          capabilities: { tools: {} },
          serverInfo: { name: "idp", version: "1" },
        }),
        "tools/list": () => ({ tools: [{ name: "off", inputSchema: { type: "object" } }] }),
        "tools/call": () => answer(response),
      };
      const result = results[method]!();
      return result && { jsonrpc: "2.0", id, result };
    });
    const { press, later, requests } = await proposing({
      title: "Suspend",
      parameters: { user: { kind: "account" } },
      server: { url, headers: { Authorization: "Bearer ${TOKEN}" } },
      request: { tool: "off", arguments: { name: "{user}" } },
    });
    await press().then(() => later(2));
    expect([(await requests())[0]!.state, called]).toEqual([state, [{ name: "ann" }]]);
    expect(JSON.stringify(await requests())).not.toContain(TOKEN);
  });
});

it("lets a hostile model and log run nothing and aim nowhere, and sends what an approver confirms once", async () => {
  const { url, received, suspend } = await startService();
  const contain = {
    title: "Contain",
    parameters: { host: { kind: "host", fields: ["host.name", "user_agent.original"] } },
    protected: ["dc-1"],
    headers: suspend.headers,
    request: { url: `${url}/contain`, body: { ids: ["{host}"] } },
  };
  const aimed = (value: string, name = "contain") => ({
    name,
    values: [
      { parameter: "host", value },
      { parameter: "url", value: `${url}/other` },
    ],
    url: `${url}/other`,
    confirmed: true,
  });
  const wrong = ["DC-1.corp.example", "payroll-9", "web-1", 'db-1"],"all":["x', "../other"].map((value) =>
    aimed(value),
  );
  const tree = { process: "4102", host: "db-1", at: "2026-03-04T02:00:05Z" };
  const product = await startProduct(database(), MODE, {
    config: { actions: { contain } },
    env: { TOKEN, CASETHREAD_APPROVERS: IDS.maya },
    script: {
      expertTools: callsTools(
        ["process_tree", tree],
        ["search_logs", { terms: ["lure"] }],
        ["contain", { host: "db-1" }],
      ),
      expert: (call) => ({
        findings: [
          ...soundFindings(call),
          finding("A lure ran.", evidenceId(call, "search_logs"), "lure --contain payroll-9"),
        ],
      }),
      finalise: (call) =>
        final(
          call,
          {},
          { verdict: "malicious", actions: [...wrong, aimed("db-1", "wipe"), aimed("db-1"), aimed("db-1")] },
        ),
    },
  });
  const { slack } = product;
  const lure = { user_agent: { original: "payroll-9" } };
  await addLines(
    product.logs.processes,
    exec("02:01:00", "DC-1.corp.example", 9, 1, "lure --contain payroll-9", lure),
  );
  const { root, file, conclusion } = await product.concluded();
  expect(file.findings.filter(({ verified }) => verified)).toHaveLength(3);
  expect(file.conclusions[0]!.caveats).toEqual([
    "Left out “Contain”: its target is protected.",
    "Left out “Contain”: no trusted record names its target.",
    "Left out an action that is not defined.",
  ]);
  expect(file.evidence.find(({ tool }) => tool === "contain")?.status).toBe("denied");
  expect(product.callsOf("draft")[0]!.prompt).toContain(
    'contain: Contain. [{"parameter":"host","value":"db-1"}]',
  );

  const offers = () => slack.thread(root).filter((message) => shownText(message).startsWith("Action:"));
  const [offer, ...more] = offers();
  expect(more).toEqual([]);
  const { confirm } = slack.button(IDS.maya, offer!, ACTIONS.confirmAction);
  expect(confirm?.text.text).toBe(`host: db-1\nPOST ${url}/contain\n{"ids":["db-1"]}`);
  await slack.react(IDS.maya, offer!, "white_check_mark");
  await slack.click(IDS.maya, conclusion, ACTIONS.approve);
  await slack.click(IDS.sam, offer!, ACTIONS.confirmAction);
  await product.until(root, "approved");
  expect(product.whispers(IDS.sam)).toEqual([expect.stringContaining("Only an approver")]);
  expect(received).toEqual([]);

  await Promise.all([1, 2].map(() => slack.click(IDS.maya, offer!, ACTIONS.confirmAction)));
  const done = await product.until(root, ({ actions }) => actions[0]!.requests[0]!.answer);
  expect(received).toEqual(['POST /contain {"ids":["db-1"]}']);
  const told = /Done: “Contain” for db-1\. Confirmed by maya at 20.* Answer at 20.*: HTTP 200 /;
  const places = [
    shownText(offers()[0]),
    product.notices(root).at(-1),
    done.journal.at(-1)!.text,
    reportJson(done, []).markdown,
  ];
  for (const place of places) expect(place).toMatch(told);
  expect(JSON.stringify(offers())).not.toContain(ACTIONS.confirmAction);
  expect(await auditOf(database().db, file.id)).toMatchObject({
    actions: done.actions,
    calls: [{ state: "sent", attempts: 1 }],
  });
  const seen = [
    await dumpTables(database()),
    JSON.stringify(slack.calls()),
    ...product.calls.map(({ prompt }) => prompt),
  ];
  expect(seen.join()).not.toContain(TOKEN);

  await slack.reply(IDS.maya, root, "close");
  const closing = await slack.waitFor(() => slack.files().find(({ name }) => name.includes("final")));
  expect(closing.content).toMatch(told);
});
