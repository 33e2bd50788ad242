// The control and the checks, over real log tools but with no case around them.
import { describe, expect, it } from "vitest";
import { toAlert } from "../../src/alerts/alert.js";
import { generalise } from "../../src/alerts/parameters.js";
import type { Check } from "../../src/domain/checks.js";
import type { Evidence } from "../../src/domain/evidence.js";
import type { CaseRecord } from "../../src/domain/store.js";
import type { View } from "../../src/domain/team.js";
import { checkFinding } from "../../src/evidence/citations.js";
import { runControl } from "../../src/investigation/checks/control.js";
import { runChecks } from "../../src/investigation/checks/run-check.js";
import { searcher } from "../../src/investigation/checks/searcher.js";
import { conclusion } from "../../src/roles/director/schemas.js";
import { checkGuide } from "../../src/roles/prompt/checks.js";
import { withOutsiderFields } from "../../src/toolsets/outsider-fields.js";
import { lines, redactor, workspace } from "../logs/support.js";
import { aCase, aFinding, anEvidence } from "../support/case-files.js";
import { aCheck } from "../support/checks.js";

const DAY = 24 * 60;
const ALERTED = Date.parse("2026-03-04T02:00:05Z");
const ALERT = "Archive tool run\nHost: db-1\nUser: maya\nCommand: tar czf /tmp/a.tgz /srv";
const at = (minutes: number, zero = ALERTED) => new Date(zero + minutes * 60_000).toISOString();
const every = (step: number, from: number, to: number) =>
  Array.from({ length: Math.floor((to - from) / step) + 1 }, (_, nth) => from + nth * step);
const where = (fields: object) => ({
  where: Object.entries(fields).map(([field, equals]) => ({ field, equals })),
});

const exec = (host: string, time: string, more: object = {}) => ({
  "@timestamp": time,
  event: { category: "process", type: "start", action: "exec" },
  host: { name: host },
  user: { name: "maya" },
  process: { pid: 9, executable: "/usr/bin/beat", command_line: "beat" },
  ...more,
});
const beats = (host: string, times: number[], zero = ALERTED) =>
  times.map((time) => exec(host, at(time, zero)));
const windows = (Computer: string, Channel: string, EventID: number) =>
  every(5, -60, 90).map((time) => ({ TimeCreated: at(time), Computer, Channel, EventID, ProcessId: "8" }));
const ticket = (time: number, more: object = {}) => ({
  created: at(time),
  ticket_id: `CHG-${-time}`,
  requester: "lee",
  summary: "patching",
  ...more,
});
const audit = (time: number, name: string) => ({
  auditID: `id-${time}`,
  verb: "get",
  stage: "ResponseComplete",
  requestReceivedTimestamp: at(time),
  user: { username: name },
  annotations: { "authorization.k8s.io/decision": "allow" },
  requestObject: { metadata: { annotations: { "authorization.k8s.io/decision": "fine" } } },
});

async function over(files: Record<string, object[]>, alertedAt = ALERTED) {
  const written = Object.entries(files).map(([name, records]) => [`${name}.jsonl`, lines(records)]);
  const { library } = await workspace(Object.fromEntries(written)).open();
  const state = await withOutsiderFields(
    library.toolset("logs", () => true),
    [],
  ).open();
  const toolset = { name: "logs", kind: "logs", prefix: "", ...state } as const;
  const file = aCase({ alert: toAlert(ALERT) });
  const view = { file, roster: [{ name: "endpoint", brief: "", toolsets: [toolset] }] } as View;
  const stored = new Map<string, Evidence>();
  const toolCall: CaseRecord["toolCall"] = async (step, run) => {
    if (!stored.has(step)) stored.set(step, anEvidence({ id: `E${stored.size + 1}`, ...(await run()) }));
    return stored.get(step)!;
  };
  const evidence: CaseRecord["evidence"] = async () => [...stored.values()];
  const record = { toolCall, evidence, file } as CaseRecord;
  const dispatch = { record, redactor, signal: new AbortController().signal };
  const occasion = { step: "test", round: 1, occasion: "recheck", alertedAt } as const;
  const search = searcher(dispatch, occasion, toolset);
  return {
    guide: () => checkGuide(view, record),
    control: async (query: object, claim = "") => {
      const window = { from: at(-5, alertedAt), to: at(60, alertedAt) };
      const call = await search("search_logs", { terms: ["scp"], ...window, ...query });
      return runControl(search, { call, claim, alert: file.alert, alertedAt });
    },
    check: async (changes: object) => {
      const [checked] = await runChecks(
        dispatch,
        view,
        [{ version: 2, ...aCheck(changes) } as Check],
        occasion,
      );
      return checked!.run;
    },
    cite: async (query: object, quote: string) => {
      const call = await search("search_logs", query);
      const draft = {
        claim: "It was so.",
        kind: "positive" as const,
        citations: [{ evidenceId: call.id, quote }],
      };
      const finding = checkFinding(draft, new Map([[call.id, call]]), ALERT);
      file.findings.push(aFinding(finding));
      file.evidence.push(call);
      return { ...finding.citations[0]!, record: call.rows[0]!.record! };
    },
  };
}

describe("an absence", () => {
  const SENSORS: [string, number[], boolean][] = [
    ["steady", every(2, -120, 90), true],
    ["one-record-before", [-0.07], false],
    ["one-record-inside", [30], false],
    ["stops-before", every(1, -120.07, 0), false],
    ["stops-after", every(1, -120, 2), false],
    ["has-a-hole", [...every(1, -120, 5), ...every(1, 50, 90)], false],
    ["uneven-with-a-lull", [...every(1, -150, -120), ...every(8, -115, 5), ...every(8, 45, 90)], true],
    ["steady-with-a-lull", [...every(5, -200, 5), ...every(5, 45, 90)], false],
    ["starts-late", every(1, 45, 90), false],
    ["hourly", every(60, -610, 90), true],
    ["in-bursts", every(55, -330, 0).flatMap((start) => every(0.1, start, start + 3)), true],
    ["goes-home", [...every(2, -DAY - 200, -DAY + 10), ...every(2, -240, 10)], true],
    ["off-at-night-only", [...every(2, -DAY - 30, -DAY + 400), ...every(2, -30, 2)], false],
  ];

  it("is judged by each host's own rhythm, over the whole window", async () => {
    const { control } = await over({ sensor: SENSORS.flatMap(([host, times]) => beats(host, times)) });
    for (const [host, , proven] of SENSORS)
      expect.soft(await control(where({ host })), host).toMatchObject({ proven });
    expect((await control(where({ host: "steady" }))).evidenceIds.length).toBeLessThanOrEqual(6);
    expect(await control({ ...where({ host: "stops-after" }), from: at(-100), to: at(-10) })).toMatchObject({
      proven: true,
    });
  });

  it("says how far it reaches when the logs end, or the window is not over", async () => {
    const exported = await over({ sensor: beats("db-1", every(1, -30, 3)) });
    expect(await exported.control({ from: at(-600) })).toMatchObject({
      proven: true,
      text: expect.stringMatching(
        /known before 2026-03-04 01:30:05 UTC.*logs end at 2026-03-04 02:03:05 UTC/,
      ),
    });
    expect(await exported.control({ from: at(30) })).toMatchObject({ proven: false });

    const trailing = await over({ sensor: [...beats("db-1", every(0.5, -30, 3)), ...beats("web-1", [200])] });
    expect(await trailing.control({})).toMatchObject({
      proven: true,
      text: expect.stringContaining("logs end"),
    });

    const lately = Date.now() - 60_000;
    const live = await over({ sensor: beats("db-1", every(1, -30, 0), lately) }, lately);
    expect(await live.control({})).toMatchObject({ proven: true, text: expect.stringContaining("so far") });
    expect(await live.control({ from: at(30, lately) })).toMatchObject({ proven: false });
  });

  it("needs a source that records that kind of event for the host", async () => {
    const { control } = await over({
      events: [
        ...windows("db-1", "Microsoft-Windows-Sysmon/Operational", 1),
        ...windows("dc-1", "Microsoft-Windows-Sysmon/Operational", 1),
        ...windows("dc-1", "Security", 4624),
      ],
    });
    for (const [host, proven] of [
      ["db-1", false],
      ["dc-1", true],
    ] as const) {
      const asked: [object, string?][] = [
        [where({ host, EventID: "4720" })],
        [where({ host, Channel: "Security" })],
        [where({ host, meaning: "failed sign-in" })],
        [{ ...where({ host }), terms: ["1102"] }],
        [where({ host }), "There are no Security events of it."],
      ];
      for (const [query, claim] of asked)
        expect.soft(await control(query, claim), JSON.stringify(query)).toMatchObject({ proven });
    }
    expect(await control(where({ host: "db-1", EventID: "11" }))).toMatchObject({ proven: true });
  });

  it("is judged by what its source records", async () => {
    const flow = { uid: "C1", "id.orig_h": "10.0.0.5", "id.resp_h": "203.0.113.9", conn_state: "SF" };
    const { control } = await over({
      "zeek/conn": every(2, -60, 90).map((time) => ({ ts: at(time), ...flow })),
      "cluster/audit": [
        audit(-50, "system:node:db-1"),
        ...every(2, -60, 90).map((time) => audit(time, "ci")),
      ],
      "desk/tickets": every(DAY, -5.5 * DAY, 0).map((time) => ticket(time)),
      "people/staff": [{ name: "Lee", team: "IT" }],
    });
    const claim = "db-1 and maya did no such thing.";
    const asked: [object, boolean][] = [
      [{ source: "logs/zeek", ...where({ address: "10.0.0.5" }) }, true],
      [{ source: "logs/zeek", terms: ["198.51.100.7"] }, true],
      [{ source: "logs/zeek", ...where({ address: "10.9.9.9" }) }, false],
      [{ source: "logs/zeek", terms: ["db-1"] }, false],
      [{ source: "logs/kubernetes" }, true],
      [{ source: "logs/kubernetes", terms: ["db-1"] }, true],
      [{ source: "logs/kubernetes", ...where({ host: "db-1" }) }, false],
      [{ source: "logs/tickets", terms: ["maya"] }, true],
      [{ source: "logs/staff", from: null, to: null }, true],
    ];
    for (const [query, proven] of asked) {
      const found = await control(query, claim);
      expect.soft(found.proven, `${JSON.stringify(query)}: ${found.text}`).toBe(proven);
    }
  });
});

describe("a check", () => {
  const TAR = "tar czf /tmp/a.tgz /srv";
  const run = (time: number, pid: number, command_line: string, more: object = {}) =>
    exec("db-1", at(time), { process: { pid, executable: "/bin/x", command_line }, ...more });
  const comparing = (field: string, is: string, value: string, more: object = {}) => ({
    terms: [],
    compare: [{ field, is, value }],
    ...more,
  });
  const alerted = (device: string) =>
    run(0, 4102, TAR, {
      instance: { id: device },
      file: { size: 5000 },
      user_agent: { original: "backup-agent" },
    });

  it("takes the alerted record's values, afresh for each alert, but none of an outsider's", async () => {
    const files = (device: string) => ({
      sensor: [alerted(device), run(1, 7, "curl x", { instance: { id: "dev-2" } })],
    });
    const first = await over(files("dev-1"));
    const { record } = await first.cite({ terms: ["tar"] }, TAR);
    const literal = aCheck({ terms: ["curl", "dev-1"] }) as Check;
    const check = generalise(literal, toAlert(ALERT), record);
    expect(check.terms).toEqual(["curl", "{{record.instance.id}}"]);
    expect(await first.check(check)).toMatchObject({ outcome: "held" });
    expect(await first.check({ terms: ["{{record.agent}}"] })).toMatchObject({ outcome: "not_run" });
    expect(await first.check({ terms: ["{{record.user_agent.original}}"] })).toMatchObject({
      outcome: "not_run",
    });
    expect(await first.guide()).toMatch(
      /{{record.pid}} = 4102.*{{record.instance.id}} = dev-1.*: user_agent.original/s,
    );

    const next = await over(files("dev-2"));
    expect(await next.check(check)).toMatchObject({ outcome: "not_run" });
    await next.cite({ terms: ["tar"], fields: ["command", "host", "user"] }, TAR);
    expect(await next.check(check)).toMatchObject({ outcome: "failed" });
  });

  it("binds a term to a field, and compares sizes", async () => {
    const { check, cite } = await over({
      sensor: [
        alerted("dev-1"),
        ...every(1, 1, 30).map((nth) => run(nth / 10, nth, "put", { sent: nth, note: "rsync" })),
        run(9, 99, "put big", { sent: 2_000_000, headers: { length: 1 } }),
      ],
    });
    await cite({ terms: ["tar"] }, TAR);
    const some = { expect: "some" };
    const checks: [object, string][] = [
      [comparing("command", "contains", "big"), "failed"],
      [comparing("command", "contains", "dev-1"), "held"],
      [comparing("process.command_line", "contains", "big", some), "held"],
      [comparing("comand", "contains", "big"), "not_run"],
      [comparing("note", "contains", "rsync"), "failed"],
      [comparing("note", "contains", "rsync", some), "failed"],
      [comparing("sent", "above", "1MB"), "failed"],
      [comparing("sent", "above", "2 MiB"), "held"],
      [comparing("sent", "above", "{{record.file.size}}"), "failed"],
      [comparing("sent", "below", "2", some), "held"],
      [comparing("sent", "above", "lots"), "not_run"],
      [comparing("command", "above", "1"), "not_run"],
      [comparing("headers.length", "above", "1000"), "not_run"],
      [comparing("headers.length", "below", "1000", some), "failed"],
    ];
    for (const [changes, outcome] of checks)
      expect.soft(await check(changes), JSON.stringify(changes)).toMatchObject({ outcome });
    expect((await check(comparing("sent", "above", "1MB"))).detail).toContain("where sent is above 1MB");
  });

  it("may be written without comparisons", () => {
    expect(conclusion.shape.wrongIf.parse([aCheck()])).toMatchObject([{ compare: [] }]);
  });

  it("trusts a server's annotation, but no ticket that the alert's subject can edit", async () => {
    const { cite, check, guide } = await over({
      audit: [audit(0, "ci")],
      tickets: [
        ticket(-1, { asset: "own", requester: "maya@corp.example" }),
        ticket(-2, { asset: "self", requester: "maya", approver: "maya" }),
        ticket(-3, { asset: "signed", requester: "maya", approver: "lee" }),
        ticket(-4, { asset: "lees" }),
      ],
    });
    const quotes: [string, string, boolean][] = [
      ["ci", "allow", false],
      ["ci", "fine", true],
      ["own", "CHG-1", true],
      ["self", "CHG-2", true],
      ["signed", "CHG-3", false],
      ["signed", "patching", true],
      ["lees", "CHG-4", false],
    ];
    for (const [term, quote, isOutsiders] of quotes) {
      expect.soft((await cite({ terms: [term] }, quote)).outsider ?? false, quote).toBe(isOutsiders);
      const { outcome } = await check({ expect: "some", terms: [term, quote], where: [] });
      expect.soft(outcome, quote).toBe(isOutsiders ? "failed" : "held");
    }
    expect(await guide()).toMatch(/: requestObject.metadata.annotations\S+\n.*: summary, all of a ticket/);
  });
});
