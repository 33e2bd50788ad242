import { sql } from "kysely";
import { expect, it } from "vitest";
import { NO_LINKS } from "../../src/domain/links.js";
import { IDS } from "../../src/sandbox/slack/index.js";
import { useDatabase } from "../support/database.js";
import { addCases } from "../support/queue.js";
import { browserOf, linkFor, startWithSlack } from "./support.js";

const database = useDatabase();

it("shows and approves only the members that a person may see, by Slack's rules", async () => {
  await addCases(database(), 3);
  // As if their channel had been made private after they were linked.
  await addCases(database(), 3, { channel: IDS.private, title: "Hidden", verdict: "malicious" });
  const tie = { caseId: 4, by: { id: IDS.maya, name: "maya" } };
  await sql`update cases set incident_id = case when id <= 4 then 1 else 5 end,
    links = ${JSON.stringify({ ...NO_LINKS, audience: "public", tie })}`.execute(database().db);
  const env = { CASETHREAD_APPROVERS: IDS.sam };
  const { slack, store, url, api } = await startWithSlack(database(), { script: null, env });
  await store.writer.change(3, (change) => change.update({ accounts: ["amara.schneider"] }));
  const signedIn = async (user: string) =>
    browserOf(url, { link: (await linkFor(slack, user)).hash.slice(1) });
  const [sam, maya] = [await signedIn(IDS.sam), await signedIn(IDS.maya)];
  const path = (id: number) => `/api/dashboard/incidents/${id}`;

  const { body } = await sam.send(path(2));
  expect(body).toMatchObject({ id: 1, title: "Incident 1: benign, 3 alerts", ties: [] });
  expect(JSON.stringify(body)).not.toMatch(/Hidden|malicious/);
  expect((await maya.send(path(1))).body.title).toBe("Incident 1: malicious, 4 alerts");

  const covers = [1, 2, 3, 4, 5].map((caseId) => ({ caseId, version: caseId === 2 ? 2 : 1 }));
  const acts = "/api/dashboard/cases/1/acts";
  for (const ask of [
    (id: number) => sam.send(path(id)),
    (id: number) => sam.send(`${path(id)}/approve`, { covers }),
    (id: number) => sam.send(acts, { name: "merge", other: id }),
    (id: number) => sam.send(acts, { name: "steer", text: `merge ${id}` }),
  ]) {
    const missing = JSON.stringify(await ask(9));
    for (const id of [4, 5]) expect(JSON.stringify(await ask(id))).toBe(missing.replace("9", `${id}`));
  }

  const approve = `${path(1)}/approve`;
  const init = {
    method: "POST",
    body: JSON.stringify({ covers }),
    headers: { "content-type": "application/json" },
  };
  const refused = [
    await api.send(approve, init),
    await maya.send(approve, { covers }),
    await maya.send(acts, { name: "split" }),
    await sam.send("/api/dashboard/cases/3/acts", { name: "split" }),
    await sam.send(acts, { name: "merge" }),
    await sam.send(approve, { covers: "all" }),
  ];
  expect(refused.map(({ status }) => status)).toEqual([403, 403, 403, 409, 400, 400]);
  expect((await sam.send(approve, { covers })).body.text).toMatch(
    /^sam approved incident 1: version 1 of case 1\.\nNot approved: case 2\..*\nNot approved: case 3\..*own account.*$/,
  );
  expect((await store.cases.list({ states: ["approved"], limit: 9 })).map(({ id }) => id)).toEqual([1]);
});
