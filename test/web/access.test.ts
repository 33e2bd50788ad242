import { readFile, stat, writeFile } from "node:fs/promises";
import { describe, expect, it, vi } from "vitest";
import { tokenFile } from "../../src/cli/wiring/api-token.js";
import { dumpTables, useDatabase } from "../support/database.js";
import { METHODS, watchRoutes } from "./routes.js";
import {
  BEARER,
  browserOf,
  JSON_TYPE,
  rawRequest,
  signIn,
  startAlone,
  startWithSlack,
  TOKEN,
} from "./support.js";

const database = useDatabase();

/** Each method on each path that does not give one of these statuses. */
async function exceptions(url: string, paths: string[], statuses: number[], headers = {}) {
  const found = [];
  for (const path of paths) {
    for (const method of METHODS) {
      const response = await rawRequest(url + path, method, headers);
      response.destroy();
      expect(response.headers["content-security-policy"]).toMatch(
        /^default-src 'none'(?!.*(unsafe|\*|http))/,
      );
      if (!statuses.includes(response.statusCode!)) found.push(`${method} ${path} ${response.statusCode}`);
    }
  }
  return found;
}

const OPEN = ["GET /sign-in/link 200", "HEAD /sign-in/link 200", "POST /sign-out 303"];

describe("with Slack", () => {
  it("answers no registered route but /healthz, Slack's and those for signing in without the token", async () => {
    const routes = watchRoutes();
    const product = await startWithSlack(database(), { script: null }, "http");
    await product.concluded();
    const paths = routes();
    expect(paths).toEqual(expect.arrayContaining(["/metrics", "/api/cases/1/events", "/slack/events"]));

    const home = await fetch(product.url, { headers: BEARER, redirect: "manual" });
    expect(home.headers.get("location")).toBe("/dashboard");
    expect(await product.api.send("/anything")).toEqual({ status: 404, body: { error: expect.any(String) } });
    const nearMisses = [
      {},
      { cookie: `casethread_session=${"0".repeat(64)}` },
      { authorization: `Bearer ${TOKEN}x` },
    ];
    for (const headers of nearMisses)
      expect(await exceptions(product.url, paths, [401, 429], headers)).toEqual([
        "GET /healthz 200",
        "HEAD /healthz 200",
        "OPTIONS /slack/events 200",
        ...OPEN,
      ]);
    expect((await fetch(`${product.url}/api/cases?token=${TOKEN}`)).status).toBe(401);
  });
});

describe("a browser", () => {
  it("may write with its cookie only from our own pages", async () => {
    const publicUrl = "https://cases.example.test";
    const { url } = await startAlone(database(), {
      script: null,
      env: { CASETHREAD_PUBLIC_URL: `${publicUrl}/` },
    });
    const setCookie = (await signIn(url, { token: TOKEN }, { origin: publicUrl })).headers.get("set-cookie")!;
    expect(setCookie).toContain("; Secure");
    const cookie = `other=1; ${setCookie.split(";")[0]}`;
    const write = async (headers: object, path = "/api/cases") => {
      const init = { method: "POST", body: '{"alert":"a"}', headers: { ...JSON_TYPE, cookie, ...headers } };
      return fetch(url + path, { ...init, redirect: "manual" });
    };

    const foreign = [
      {},
      { origin: "null" },
      { origin: "http://127.0.0.1:1" },
      { "sec-fetch-site": "same-site" },
    ];
    for (const headers of foreign) expect((await write(headers)).status).toBe(403);
    for (const headers of [{ origin: url }, { origin: publicUrl }, { "sec-fetch-site": "same-origin" }])
      expect((await write(headers)).status).toBe(201);
    expect((await signIn(url, { token: TOKEN }, { origin: "https://example.test" })).status).toBe(403);
    const signedOut = await write({ origin: url }, "/sign-out");
    expect(signedOut.headers.get("set-cookie")).toMatch(/^casethread_session=;.*1970/);
  });

  it("is never sent to another site, and sees its own address as text", async () => {
    const { url } = await startAlone(database(), { script: null });
    for (const next of ["//example.test", "/\\example.test", "https://example.test", "/\t/example.test", ""])
      expect((await signIn(url, { token: TOKEN, next })).headers.get("location")).toBe("/dashboard");
    const refused = await signIn(url, { token: "", next: '/"><b>' }, { accept: "text/html" });
    expect(await refused.text()).toContain('value="/&quot;&gt;&lt;b&gt;"');
  });

  it("loses its session on the server when it signs out, or the token changes", async () => {
    const { url, context, start } = await startAlone(database(), { script: null });
    const [kept, ended] = [await browserOf(url, { token: TOKEN }), await browserOf(url, { token: TOKEN })];
    await ended.send("/sign-out", {});
    expect([(await kept.send("/api/cases")).status, (await ended.send("/api/cases")).status]).toEqual([
      200, 401,
    ]);

    const statusWith = async (apiToken: string) => {
      await context.closers.closeAll();
      context.settings.apiToken = apiToken;
      return (await fetch(`${await start()}/api/cases`, { headers: { cookie: kept.cookie } })).status;
    };
    expect([await statusWith(TOKEN), await statusWith("another")]).toEqual([200, 401]);
  });
});

it("slows down wrong tokens and links, and locks out no session and no other address", async () => {
  const { url } = await startAlone(database(), { script: null });
  const browser = await browserOf(url, { token: TOKEN });
  const from = (address: string) => ({ "x-forwarded-for": `10.9.9.9, ${address}` });
  const status = async (address: string, token = TOKEN) =>
    (await fetch(`${url}/api/cases`, { headers: { ...from(address), authorization: `Bearer ${token}` } }))
      .status;
  const times = (length: number, send: (n: number) => Promise<number>) =>
    Promise.all(Array.from({ length }, (_, n) => send(n)));

  expect(new Set(await times(15, () => status("192.0.2.1")))).toEqual(new Set([200]));
  const stale = await times(12, () => status("192.0.2.1", "old"));
  expect([stale.filter((each) => each === 429).length, await status("192.0.2.1")]).toEqual([2, 200]);
  const wrong = await times(12, (n) => status("192.0.2.2", `wrong ${n}`));
  expect(wrong.filter((each) => each === 429)).toHaveLength(2);
  // Trying a guess again does not tell it from the right token.
  expect(new Set(await times(12, (n) => status("192.0.2.2", `wrong ${n}`)))).toEqual(new Set([429]));
  const form = await signIn(url, { token: TOKEN }, from("192.0.2.2:5000"));
  expect([form.status, form.headers.get("retry-after"), await status("192.0.2.2")]).toEqual([429, "60", 429]);
  const withSession = await fetch(`${url}/api/cases`, {
    headers: { ...from("192.0.2.2"), cookie: browser.cookie },
  });
  expect([withSession.status, await status("192.0.2.3")]).toEqual([200, 200]);
  expect(
    await times(11, async (n) => (await signIn(url, { link: `wrong ${n}` }, from("192.0.2.4"))).status),
  ).toContain(429);

  // Forging the header buys a bounded number of tries, and does not lock out a client that is known.
  const forged = await times(90, (n) => status(`198.51.100.${n}`, "wrong"));
  expect(forged.filter((each) => each === 401)).toHaveLength(80);
  expect([await status("198.51.100.200"), await status("192.0.2.1")]).toEqual([429, 200]);
  vi.spyOn(Date, "now").mockReturnValue(Date.now() + 61_000);
  expect(await status("192.0.2.2")).toBe(200);
});

it("makes a token when none is set, and keeps it in a private file across restarts", async () => {
  const { context, start } = await startAlone(database(), {
    script: null,
    env: { CASETHREAD_API_TOKEN: "" },
  });
  const file = tokenFile(context.settings);
  const token = (await readFile(file, "utf8")).trim();
  expect((await stat(file)).mode & 0o077).toBe(0);

  await context.closers.closeAll();
  const url = await start();
  expect((await fetch(`${url}/api/cases`)).status).toBe(401);
  expect((await fetch(`${url}/api/cases`, { headers: { authorization: `bearer ${token}` } })).status).toBe(
    200,
  );
  expect(await dumpTables(database())).not.toContain(token);

  await context.closers.closeAll();
  await writeFile(file, "\n");
  await expect(start()).rejects.toThrow("holds no token");
});

describe("the sandbox", () => {
  it("needs no token, and refuses other hosts and origins on every route", async () => {
    const routes = watchRoutes();
    const { url } = await startAlone(database(), { script: null, env: { CASETHREAD_API_TOKEN: "" } }, true);
    expect(routes()).toEqual(expect.arrayContaining(["/sandbox/actions", "/healthz", "/api/cases"]));
    for (const headers of [{ host: "example.test" }, { origin: "http://127.0.0.1:1" }])
      expect(await exceptions(url, routes(), [403], headers)).toEqual([]);
    for (const path of ["/api/cases", "/metrics"]) expect((await fetch(url + path)).status).toBe(200);
  });

  it("needs a token that is set for all but its chat page", async () => {
    const routes = watchRoutes();
    const { url, api } = await startAlone(database(), { script: null }, true);
    const rest = routes().filter((path) => !/^\/($|sandbox\/|healthz$)/.test(path));
    expect(await exceptions(url, rest, [401])).toEqual(OPEN);
    expect((await rawRequest(`${url}/sandbox/updates`, "GET", {})).statusCode).toBe(200);
    expect((await api.send("/api/cases")).status).toBe(200);
  });
});
