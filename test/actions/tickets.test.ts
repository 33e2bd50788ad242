import { sql } from "kysely";
import { expect, it } from "vitest";
import { checkJira } from "../../src/actions/check.js";
import { createTickets } from "../../src/store/tickets.js";
import { dumpTables, useDatabase } from "../support/database.js";
import { ATTACK, settingsFor, startRig } from "./rig.js";
import { JIRA_TOKEN, startJira } from "./services.js";

const database = useDatabase();
const CREATE = "POST /rest/api/3/issue";

async function ticketing(verdicts = ["malicious"]) {
  const jira = await startJira();
  const rig = await startRig(database(), { jira: { ...jira.config, verdicts } });
  return {
    ...jira,
    ...rig,
    summaries: () => jira.issues.map(({ summary }) => summary.split(" · ")[0]),
    linked: async (id: number) => (await rig.store.cases.read(id))!.links.ticket?.text,
    passLag: () => sql`update tickets set tried_at = tried_at - interval '6 minutes'`.execute(database().db),
  };
}

it.each([500, 0])(
  "waits for the search to show an issue whose answer was %i, and makes no other",
  async (status) => {
    const { faults, requests, index, open, conclude, act, later, linked, summaries } = await ticketing();
    faults.push({ status: 429, headers: { "retry-after": "30" } }, { status, accept: true });
    const [a, b] = [await open(), await open()];
    await conclude(b);
    await later(3);
    // Meanwhile it joins an incident, whose first case would be filed too.
    await conclude(a);
    await act(b, { name: "merge", other: a });
    await later(2);
    expect(requests.filter((route) => route === CREATE)).toHaveLength(2);
    expect(await linked(b)).toBeUndefined();

    index();
    await later();
    expect(summaries()).toEqual(["Incident 1: malicious, 2 alerts"]);
    expect([await linked(a), await linked(b)]).toEqual(["SEC-1", "SEC-1"]);
  },
);

it("files again once the search has had its time, also after a crash in mid-call", async () => {
  const { faults, open, conclude, later, passLag, summaries } = await ticketing();
  faults.push({ status: 503 });
  for (const id of [await open(), await open()]) await conclude(id);
  await createTickets(database().db).begin(2);
  await later(2);
  expect(summaries()).toEqual([]);
  await passLag();
  await later(2);
  expect(summaries()).toEqual(["Case 1: malicious", "Case 2: malicious"]);
});

it("makes two calls of a storm and its approval", async () => {
  const { requests, issues, open, conclude, act, send, later } = await ticketing();
  const first = await open();
  await conclude(first).then(send);
  const ids = [first];
  for (let n = 0; n < 3; n++) {
    ids.push(await open());
    await act(ids.at(-1)!, { name: "merge", other: first });
    await conclude(ids.at(-1)!);
  }
  for (const id of ids) await act(id, "approve");
  const { rows } = await sql<{ ms: number }>`
    select (extract(epoch from not_before - created_at) * 1000)::integer as ms
    from webhooks where state = 'pending' order by id`.execute(database().db);
  expect([...new Set(rows.map(({ ms }) => ms))]).toEqual([0, 500, 1000, 1500]);
  await later(2);
  expect(requests).toEqual([CREATE, "PUT /rest/api/3/issue/SEC-1"]);
  expect(JSON.stringify(issues[0]!.description)).toContain("Approved: cases 1–4.");
});

it("points a merged case's issue to the older one, and gives each side of a split its own", async () => {
  const { open, conclude, act, later, linked, summaries } = await ticketing();
  const [a, b, c] = [await open(), await open(), await open()];
  for (const id of [a, b]) await conclude(id).then(() => later());
  for (const id of [b, c]) await act(id, { name: "merge", other: a });
  await conclude(c).then(() => later());
  expect(summaries()).toEqual([
    "Incident 1: malicious, 3 alerts",
    "Case 2 is now part of the incident in SEC-1",
  ]);
  expect(await linked(b)).toBe("SEC-1");

  await act(a, { name: "split" }).then(() => later());
  expect(summaries()).toEqual(["Case 1: malicious", "Incident 2: malicious, 2 alerts"]);
  expect(await linked(b)).toBe("SEC-2");
});

it("files when an approver asks, tells of a refusal, and can be asked again", async () => {
  const { faults, requests, open, conclude, act, later, notices, summaries } = await ticketing([]);
  const id = await open();
  await conclude(id).then(() => later());
  expect(requests).toEqual([]);

  faults.push({ status: 400, body: { errors: { duedate: `Due date is required for ${JIRA_TOKEN}.` } } });
  await act(id, { name: "ticket" }).then(() => later(2));
  expect(requests).toEqual([CREATE]);
  expect(await notices(id)).toEqual([expect.stringMatching(/Jira was refused.*Due date is required/)]);
  expect(await dumpTables(database())).not.toContain(JIRA_TOKEN);

  for (let press = 0; press < 2; press++) await act(id, { name: "ticket" });
  await later();
  expect(summaries()).toEqual(["Case 1: malicious"]);
  await expect(act(id, { name: "ticket" })).rejects.toThrow("Its ticket is SEC-1.");
});

it("keeps hostile and huge text as text, within Jira's limits", async () => {
  const { issues, open, conclude, send } = await ticketing();
  const hostile = `[~admin] [click|https://evil.example/a]\n{code}${'"'.repeat(3000)}`;
  const id = await open({ alert: `${hostile}\nHost: db-1` });
  await conclude(id, {
    ...ATTACK,
    headline: hostile,
    summary: "",
    nextSteps: ["", ...Array(40).fill(hostile)],
  });
  await send();
  expect(issues).toHaveLength(1);
  expect(JSON.stringify(issues).match(/https:[^"]+/g)).toEqual([
    "https://slack.com/archives/C1/p15",
    "https://casethread.example/dashboard/cases/1",
  ]);
});

it("has doctor name what is wrong, and file nothing", async () => {
  const jira = await startJira();
  const check = async (changes = {}) =>
    checkJira((await settingsFor({ jira: { ...jira.config, ...changes } })).jira!);
  expect(await check()).toMatchObject({ status: "ok" });
  expect(await check({ token: "wrong" })).toMatchObject({ status: "failed", detail: "HTTP 401" });
  expect(await check({ issueType: "Bug" })).toMatchObject({ fix: expect.stringContaining("one of: Task") });
  jira.granted.delete("BROWSE_PROJECTS");
  expect(await check()).toMatchObject({ detail: expect.stringContaining("lacks BROWSE_PROJECTS") });
  expect(jira.requests.filter((route) => !route.startsWith("GET"))).toEqual([]);
  await expect(check({ project: "a/b" })).rejects.toThrow("jira.project: is a project's key");
});
