import { once } from "node:events";
import { sql } from "kysely";
import { expect, it, vi } from "vitest";
import { IDS } from "../../src/sandbox/slack/index.js";
import { createStore } from "../../src/store/index.js";
import { precedentsFor } from "../../src/store/precedents.js";
import { runApp } from "../slack/running-app.js";
import { dumpTables, useDatabase } from "../support/database.js";
import { ALERT } from "../support/incident.js";
import { startReceiver } from "../support/receiver.js";
import { shownText } from "../support/product.js";
import { METHODS, watchRoutes } from "./routes.js";
import { browserOf, linkFor, rawRequest, signIn, startWithSlack, TOKEN } from "./support.js";

const database = useDatabase();
type Product = Awaited<ReturnType<typeof startWithSlack>>;

const secretFor = async ({ slack }: Product, user: string) => (await linkFor(slack, user)).hash.slice(1);
const signedIn = async (product: Product, user: string) =>
  browserOf(product.url, { link: await secretFor(product, user) });
const pass = (time: string) =>
  sql`update sessions set expires_at = expires_at - ${time}::interval`.execute(database().db);
const refusal = (status: number, words: string) => ({
  status,
  body: { error: expect.stringContaining(words) },
});

async function streamOf(url: string, cookie: string) {
  const response = await rawRequest(`${url}/api/cases/1/events`, "GET", { cookie });
  const heard: string[] = [];
  response.on("data", (chunk) => heard.push(String(chunk)));
  await expect.poll(() => heard.join()).toContain('"type":"state"');
  return { heard, ended: once(response, "end") };
}

it("gives a private link that works once, for one person, and not for long", async () => {
  const product = await startWithSlack(database(), { script: null });
  const { slack, url } = product;
  for (const user of [IDS.lee, IDS.guest, IDS.outsider])
    expect(JSON.stringify(await slack.command(user, "/investigate dashboard"))).not.toContain("/sign-in");
  const address = await linkFor(slack, IDS.sam);
  const link = address.hash.slice(1);
  expect(
    JSON.stringify([slack.messages(), slack.ephemerals(IDS.maya)]) + (await dumpTables(database())),
  ).not.toContain(link);

  const preview = await fetch(address);
  expect([preview.status, preview.headers.get("set-cookie")]).toEqual([200, null]);
  expect((await signIn(url, { link }, { origin: "https://example.test" })).status).toBe(403);
  const session = (cookie: string) => fetch(`${url}/api/dashboard/session`, { headers: { cookie } });
  expect((await session(`casethread_session=${link}`)).status).toBe(401);

  const tries = await Promise.all([1, 2, 3].map(() => signIn(url, { link, user: IDS.maya })));
  const cookies = tries.flatMap(({ headers }) => headers.get("set-cookie")?.split(";")[0] ?? []);
  expect(cookies).toHaveLength(1);
  expect(await (await session(cookies[0]!)).json()).toEqual({
    isSignedIn: true,
    person: { id: IDS.sam, name: "sam" },
  });
  const secret = cookies[0]!.split("=")[1]!;
  expect(await dumpTables(database())).not.toContain(secret);
  expect((await signIn(url, { link: secret })).status).toBe(401);

  const late = await secretFor(product, IDS.maya);
  await pass("10 minutes");
  expect([(await signIn(url, { link: late })).status, (await session(cookies[0]!)).status]).toEqual([
    401, 200,
  ]);
  await pass("12 hours");
  expect((await session(cookies[0]!)).status).toBe(401);
  await secretFor(product, IDS.maya);
  expect(await database().db.selectFrom("sessions").select("user_id").execute()).toEqual([
    { user_id: IDS.maya },
  ]);
});

it("says what to set when the dashboard has no address", async () => {
  const { slack } = await runApp("socket");
  expect((await slack.command(IDS.maya, "/investigate dashboard")).text).toContain(
    "set CASETHREAD_PUBLIC_URL",
  );
});

it("shows a person nothing of another channel's case, on any route", async () => {
  const routes = watchRoutes();
  const product = await startWithSlack(database());
  const { api, url, slack } = product;
  const sam = await signedIn(product, IDS.sam);
  const everything = async () => {
    const answers: Record<string, unknown> = {};
    const paths = [
      ...routes(),
      "/api/dashboard/overview?period=7d",
      "/api/dashboard/cases/1/evidence/E1",
      "/API/cases/01/",
    ];
    for (const path of paths.filter((each) => each !== "/sign-out"))
      for (const method of METHODS) {
        const response = await fetch(url + path, {
          method,
          headers: { cookie: sam.cookie, origin: url },
          redirect: "manual",
        });
        answers[`${method} ${path}`] = [response.status, await response.text()];
      }
    return answers;
  };
  const withNoCase = await everything();
  await api.post({ alert: ALERT, channel: IDS.private, idempotencyKey: "k" });
  await api.concluded(1);
  expect(await everything()).toEqual(withNoCase);
  expect(withNoCase).toMatchObject({
    "GET /metrics": [403, expect.anything()],
    "GET /anything": [403, expect.anything()],
    "GET /api/cases/1/events": [404, expect.anything()],
  });

  const maya = await signedIn(product, IDS.maya);
  await maya.send("/api/dashboard/cases/1/acts", { name: "approve", version: 1 });
  for (const path of ["/api/cases/1", "/api/dashboard/cases/1/evidence/E1", "/api/dashboard/cases/1/calls/1"])
    expect((await maya.send(path)).status).toBe(200);
  for (const send of [
    (channel: string) => sam.send(`/api/cases?channel=${channel}`),
    (channel: string) => sam.send("/api/cases", { alert: "a", channel }),
  ]) {
    const unknown = await send("no-such-channel");
    expect(unknown.status).toBeGreaterThanOrEqual(400);
    for (const channel of ["security-private", IDS.private, IDS.shared])
      expect(await send(channel)).toEqual(unknown);
  }

  // Case 2 has no thread, and is told of case 1 as a precedent. Case 3, which Sam starts, is not.
  await api.post({ alert: ALERT, group: true });
  await sam.send("/api/cases", { alert: ALERT, idempotencyKey: "k", group: true });
  await api.post({ alert: "Another rule" });
  await sam.send("/api/cases", { alert: ALERT, channel: "alerts" });
  const { db } = database();
  const learned = async (id: number) =>
    (await precedentsFor(db, (await createStore(db).cases.read(id))!)).length;
  expect([await learned(2), await learned(3)]).toEqual([1, 0]);
  const ids = async (who: typeof sam, path: string) =>
    (await who.send(path)).body.cases.map(({ id }: { id: number }) => id);
  for (const path of ["/api/cases", "/api/dashboard/cases"])
    expect([await ids(sam, path), await ids(maya, path)]).toEqual([
      [5, 4, 3],
      [5, 4, 3, 2, 1],
    ]);
  expect([await ids(sam, "/api/dashboard/cases?sameRuleAs=1"), await ids(sam, "/api/cases?q=%232")]).toEqual([
    [],
    [],
  ]);
  expect((await sam.send("/api/cases/2")).status).toBe(404);
  expect((await sam.send("/api/dashboard/overview?period=7d")).body.cases).toBe(3);
  expect(
    slack.calls("conversations.members").filter(({ args }) => args["channel"] === IDS.private).length,
  ).toBeLessThan(6);
});

it("lets a person steer, ask, reject and approve under Slack's rules, and the token do none of it", async () => {
  const { received, env } = await startReceiver();
  const product = await startWithSlack(database(), {
    script: null,
    env: { ...env, CASETHREAD_APPROVERS: IDS.maya },
  });
  const { root } = await product.concluded();
  const [maya, sam] = [await signedIn(product, IDS.maya), await signedIn(product, IDS.sam)];
  const path = "/api/dashboard/cases/1/acts";
  const approve = { name: "approve", version: 1 };

  const token = await browserOf(product.url, { token: TOKEN });
  for (const act of [approve, { name: "steer", text: "verdict benign fine" }, { name: "ask", text: "who?" }])
    expect(await token.send(path, act)).toEqual(refusal(403, "/investigate dashboard"));
  for (const act of [approve, { name: "steer", text: "approve", version: 1 }])
    expect(await sam.send(path, act)).toEqual(refusal(403, "Only an approver"));
  expect(await maya.send(path, approve, { origin: "https://example.test" })).toEqual(
    refusal(403, "own pages"),
  );
  expect(await maya.send(path, { name: "approve" })).toEqual(refusal(409, "nothing was approved"));
  expect(await maya.send(path, { name: "steer", text: "stop 2" })).toEqual(refusal(400, "for this case"));
  expect(await maya.send(path, { name: "steer", text: " " })).toEqual(refusal(400, "Write something"));

  const checking = product.slack.faults.hold("users.info", { when: ({ user }) => user === IDS.lee });
  await product.slack.reply(IDS.lee, root, "Wait, that was not us.");
  await checking.reached;
  expect(await maya.send(path, approve)).toEqual(refusal(409, "a reply has just come"));
  checking.release();

  const question = { name: "ask", text: "what ran on db-1?", key: "once" };
  await Promise.all([sam.send(path, question), sam.send(path, question)]);
  expect((await product.until(root, ({ questions }) => questions[0]?.answer)).questions).toHaveLength(1);
  expect(shownText(product.posts(root, "answer")[0])).toContain("sam asked");
  expect((await sam.send("/api/dashboard/cases/1/questions/1/rows")).body).toBe(
    product.slack.files().at(-1)!.content,
  );
  expect(product.whispers(IDS.sam).join()).not.toContain("Looking that up");

  await maya.send(path, {
    name: "reject",
    version: 1,
    text: "Check <!channel> password=Wint3r-Orchard-88 too",
  });
  await product.until(root, ({ conclusions }) => conclusions[1]);
  expect(await maya.send(path, approve)).toEqual(refusal(409, "That is version 1"));
  expect((await maya.send(path, { name: "approve", version: 2 })).body.text).toContain(
    "maya approved version 2",
  );
  await sam.send(path, { name: "steer", text: "The change ticket is closed." });
  await product.quiet();
  const notices = product.notices(root).join("\n");
  expect(notices).toMatch(
    /maya wrote in the dashboard: Check.*\nmaya rejected version 1\.\n[^]*maya approved version 2[^]*sam wrote in the dashboard: The change/,
  );
  expect(notices).not.toContain("<!channel>");
  expect(await dumpTables(database())).not.toContain("Orchard");
  await expect.poll(() => received[0]?.body).toContain(IDS.maya);
});

it("ends access, and open streams, on signing out and within 30 seconds of losing it in Slack", async () => {
  const product = await startWithSlack(database(), {
    script: null,
    env: { CASETHREAD_INVESTIGATORS: `${IDS.maya},${IDS.sam}` },
  });
  const { slack, url, store } = product;
  slack.channels.get(IDS.private)!.members.push(IDS.sam);
  await product.api.post({ alert: ALERT, channel: IDS.private });
  await product.api.concluded(1);
  const [maya, sam] = [await signedIn(product, IDS.maya), await signedIn(product, IDS.sam)];
  const streams = [await streamOf(url, maya.cookie), await streamOf(url, sam.cookie)];
  let ahead = 0;
  const now = Date.now.bind(Date);
  vi.spyOn(Date, "now").mockImplementation(() => now() + ahead);

  await maya.send("/sign-out", {});
  slack.channels.get(IDS.private)!.members.pop();
  ahead += 30_000;
  expect([(await maya.send("/api/cases/1")).status, (await sam.send("/api/cases/1")).status]).toEqual([
    401, 404,
  ]);
  await store.writer.change(1, (change) => change.update({ leaning: "Afterwards" }));
  await Promise.all(streams.map(({ ended }) => ended));
  expect(streams.flatMap(({ heard }) => heard).join()).not.toContain("Afterwards");

  slack.faults.fail("users.info", { error: "fatal_error", times: Infinity });
  ahead += 30_000;
  expect(await sam.send("/api/cases")).toEqual(refusal(503, "could not check your access"));
  slack.faults.clear();
  slack.users.get(IDS.sam)!.kind = "guest";
  expect(await sam.send("/api/cases")).toEqual(refusal(403, "guest account"));
  expect((await sam.send("/sign-out", {})).status).toBe(303);
});
