import { describe, expect, it, onTestFinished } from "vitest";
import { InputError } from "../../../src/domain/errors.js";
import { createMappings } from "../../../src/formats/mappings/index.js";
import { createSplunkToolset } from "../../../src/logs/backends/splunk/index.js";
import { splunkSettings } from "../../../src/logs/backends/splunk/settings.js";
import { HOSTILE } from "../contract/data.js";
import { logContract } from "../contract/index.js";
import { at, callTool, cloudTrail, notesOf, redactor } from "../support.js";
import { anEvent, type Faults, startSplunk, TOKEN } from "./server.js";

function toolsetAt(url: string, changes: object = {}) {
  const settings = splunkSettings.parse({ url, token: TOKEN, index: "audit", ...changes });
  return createSplunkToolset("siem", { settings, redactor, mappings: createMappings() });
}

describe("Splunk", () => {
  let splunk: Awaited<ReturnType<typeof startSplunk>>;
  const failing = (faults: Faults) => () => {
    splunk.faults = faults;
    return () => void (splunk.faults = {});
  };
  logContract({
    async load(sets) {
      splunk = await startSplunk(
        sets.flatMap(({ name, timeField, records }) =>
          records.map((record) => anEvent("audit", `vendor:${name}`, record[timeField], record)),
        ),
      );
      return { toolset: toolsetAt(splunk.url), close: splunk.close };
    },
    faults: { down: failing({ status: 503 }), partial: failing({ loses: true, job: { isFinalized: true } }) },
  });
});

const EVENTS = [
  anEvent(
    "audit",
    "aws:cloudtrail",
    at(0),
    cloudTrail(0, "GetObject", { errorMessage: "denied\nmallory tried <eve>" }),
  ),
  anEvent(
    "audit",
    "aws:cloudtrail",
    at(1),
    JSON.stringify(cloudTrail(1, "PutObject", { userAgent: "<zoë>" })).replace("<zoë", "\\u003czo\\u00eb"),
  ),
  anEvent(
    "audit",
    "aws:cloudtrail",
    at(2),
    cloudTrail(2, "TagRole", { requestParameters: { tags: [{ key: "team", value: "red" }] } }),
  ),
  anEvent(
    "audit",
    "linux_secure",
    at(3),
    "Mar  1 12:00:03 bastion-1 sshd[41]: Accepted publickey for ada from 203.0.113.77 port 5022 ssh2",
    { host: "bastion-1" },
  ),
  anEvent(
    "audit",
    "access_combined",
    at(4),
    '198.51.100.7 - - [01/Mar/2026:12:00:04 +0000] "GET /a HTTP/1.1" 200 5 "-" "curl/8"',
    { host: "web-1.corp.example", sourcetype: "renamed", action: "allowed" },
  ),
  anEvent("hr", "payroll", at(5), { salary: "mallory" }),
];

async function opened(changes: object = {}) {
  const splunk = await startSplunk(EVENTS);
  const toolset = toolsetAt(splunk.url, changes);
  onTestFinished(() => toolset.close().then(splunk.close));
  const state = await toolset.open();
  const search = (args: object) => callTool(state.tools, "search_logs", { from: at(0), to: at(9), ...args });
  return { splunk, toolset, state, search };
}

it.each([
  ["a word after an escaped line break", { terms: ["mallory"] }, 0],
  ["text that JSON wrote with \\u escapes", { terms: ["<ZOË>"] }, 1],
  ["a field that flattening made", { where: [{ field: "requestParameters.tags.team", equals: "red" }] }, 2],
  [
    "facets that are cut from a line",
    {
      where: [
        { field: "user", equals: "ada" },
        { field: "meaning", equals: "sign-in" },
      ],
    },
    3,
  ],
  ["a host that the line does not name", { terms: ["web-1"] }, 4],
  ["a field that an add-on works out", { where: [{ field: "action", equals: "allowed" }] }, 4],
])("finds %s, in its own index alone", async (_name, args, second) => {
  const { rows } = await (await opened()).search(args);
  expect(rows.map(({ record }) => record?.at)).toEqual([at(second)]);
});

it("does not take a field's name for text", async () => {
  const { rows } = await (await opened()).search({ source: "siem/aws:cloudtrail", exclude: ["eventName"] });
  expect(rows).toHaveLength(3);
});

it("lets no sign of a value or a field's name into a search, and leaves no job behind", async () => {
  const { splunk, search } = await opened();
  for (const value of HOSTILE) {
    await search({
      source: "siem/aws:cloudtrail",
      terms: [value],
      exclude: [value],
      where: [{ field: "userAgent", equals: value }],
    });
    await search({ source: "siem/aws:cloudtrail", where: [{ field: value, equals: "x" }] });
  }
  const sent = splunk.searches.join("\n");
  expect(HOSTILE.filter((value) => !/^[\w ]+$/.test(value) && sent.includes(value))).toEqual([]);
  expect(sent).not.toMatch(/delete \||\[search|`|star\*/);
  expect(splunk.jobs.size).toBe(0);
});

it("cancels a job that is no longer wanted", async () => {
  const { splunk, state } = await opened();
  splunk.faults = { job: { dispatchState: "RUNNING" } };
  const prepared = state.tools
    .find(({ name }) => name === "search_logs")!
    .prepare({ source: "siem/linux_secure" });
  const wanted = new AbortController();
  const running = "run" in prepared && prepared.run(wanted.signal);
  await expect.poll(() => splunk.jobs.size).toBe(1);
  wanted.abort(new Error("Stopped."));
  await expect(running).rejects.toThrow("Stopped.");
  await expect.poll(() => splunk.jobs.size).toBe(0);
});

it.each([
  [{ isFinalized: true }, /finalised/],
  [
    {
      messages: [
        {
          type: "WARN",
          text: "Search results might be incomplete: the search process on the peer idx2 ended prematurely",
        },
      ],
    },
    /peer idx2/,
  ],
  [{ resultCount: 9 }, /only some/],
  [{ dispatchState: "FAILED", messages: [{ type: "FATAL", text: "Out of disk quota" }] }, /disk quota/],
  [{ dispatchState: "RUNNING", isZombie: true }, /search failed/],
])("proves no absence from a job that ends as %j", async (job, cause) => {
  const { splunk, search } = await opened();
  splunk.faults = { job };
  const result = await search({ terms: ["nobody"] });
  expect(result.truncated || result.status === "error").toBe(true);
  expect(notesOf(result)).toMatch(cause);
});

it("takes a warning about a lookup for no loss of events", async () => {
  const { splunk, search } = await opened();
  splunk.faults = { job: { messages: [{ type: "ERROR", text: "Could not load lookup=LOOKUP-geo" }] } };
  expect(await search({ terms: ["nobody"] })).toMatchObject({ status: "empty", truncated: false });
});

it("is down, with the cause, when the token is refused, and does not stop the start", async () => {
  const { state, toolset } = await opened({ token: "expired" });
  expect(state).toMatchObject({ status: "down", summary: expect.stringMatching(/401.*Check the token/) });
  await expect(toolset.verify!(5000)).resolves.toBeUndefined();
});

it("refuses an index that Splunk lacks, with the near matches, and takes one that is only empty", async () => {
  const wrong = (await opened({ index: "audit, audti" })).toolset.verify!(5000);
  await expect(wrong).rejects.toThrow(InputError);
  await expect(wrong).rejects.toThrow(/no index named audti. The nearest names are: audit/);
  expect((await opened({ index: "main" })).state.status).toBe("empty");
});
