import { describe, expect, it } from "vitest";
import type { HealthCheck } from "../../src/domain/health.js";
import { IDS } from "../../src/sandbox/slack/index.js";
import { readManifest } from "../../src/sandbox/slack/manifest.js";
import { checkSlack } from "../../src/slack/index.js";
import { MODES, settingsFor, standIn } from "./running-app.js";

const NONE = { alertChannels: [], sharedChannels: [], approvers: [], investigators: [] };
const GOOD = { ...NONE, alertChannels: ["#alerts", IDS.private], approvers: [IDS.maya, IDS.onCall] };
const PLAIN = { ...NONE, alertChannels: ["alerts"] };
const { scopes: ALL_SCOPES } = readManifest();

const lacking = async (...scopes: string[]) =>
  settingsFor(await standIn({ scopes: ALL_SCOPES.filter((scope) => !scopes.includes(scope)) }));

/** Each check that did not pass, as one line under its name. */
function problems(checks: HealthCheck[]): Record<string, string> {
  const bad = checks.filter(({ status }) => status !== "ok");
  return Object.fromEntries(bad.map((one) => [one.name, `${one.status}: ${one.detail} FIX ${one.fix}`]));
}

describe("checking the Slack set-up", () => {
  it.each(MODES)("passes a good %s set-up without opening a socket", async (mode) => {
    const slack = await standIn();
    const checks = await checkSlack({ ...settingsFor(slack, mode), onCall: IDS.onCall }, GOOD);
    expect(checks).toHaveLength(8);
    expect(problems(checks)).toEqual({});
    expect(slack.connections()).toBe(0);
  });

  it("reports both tokens when both are wrong", async () => {
    const transport = { mode: "socket", appToken: "xapp-wrong" } as const;
    const settings = { ...settingsFor(await standIn()), botToken: "xoxb-wrong", transport };
    expect(problems(await checkSlack(settings, GOOD))).toEqual({
      "Slack bot token": expect.stringMatching(/^failed.*SLACK_BOT_TOKEN.*FIX.*OAuth/),
      "Slack app token": expect.stringMatching(/^failed.*SLACK_APP_TOKEN.*FIX.*connections:write/),
    });
  });

  it("names the scopes that are missing", async () => {
    const slack = await standIn({ scopes: ["chat:write", "channels:read", "groups:read", "users:read"] });
    expect(problems(await checkSlack(settingsFor(slack), GOOD))).toEqual({
      "Slack scopes": expect.stringMatching(/^failed.*reactions:read.*FIX.*reinstall/),
      [`Approver ${IDS.onCall}`]: expect.stringMatching(/^failed.*missing_scope.*FIX.*reinstall/),
    });
  });

  it("says which feature needs each missing scope", async () => {
    expect(problems(await checkSlack(await lacking("files:write", "reactions:read"), PLAIN))).toEqual({
      "Slack scopes": expect.stringMatching(
        /^failed: Attaching the report needs files:write. Approving by reaction needs reactions:read. FIX.*reinstall/,
      ),
    });
  });

  it("knows a feature for every scope in the manifest", async () => {
    const checks = await checkSlack(
      await lacking(...ALL_SCOPES.filter((scope) => scope !== "channels:read")),
      { ...GOOD, asksEmployee: true },
    );
    const named = problems(checks)["Slack scopes"]?.match(/\b(\w+:\w+(?:\.email)?|commands)\b/g);
    expect([...named!, "channels:read"].sort()).toEqual(ALL_SCOPES.toSorted());
  });

  it("passes without the scopes of features that are off", async () => {
    const settings = await lacking(
      "usergroups:read",
      "groups:read",
      "groups:history",
      "im:write",
      "users:read.email",
    );
    const checks = await checkSlack(settings, PLAIN);
    expect(problems(checks)).toEqual({});
    expect(checks.find(({ name }) => name === "Slack scopes")?.detail).toContain("usergroups:read");
    // Mentioning a group needs no scope.
    expect(problems(await checkSlack({ ...settings, onCall: IDS.onCall }, PLAIN))).toEqual({
      [`On-call ${IDS.onCall}`]: expect.stringMatching(/^warning.*usergroups:read/),
    });
  });

  it.each([
    ["usergroups:read", { investigators: [IDS.onCall] }, "Slack scopes"],
    ["im:write", { asksEmployee: true }, "Slack scopes"],
    ["groups:history", { alertChannels: ["security-private"] }, "Slack scopes"],
    ["groups:history", { sharedChannels: [IDS.private] }, "Slack scopes"],
    ["groups:read", { alertChannels: [IDS.private] }, "Slack scopes"],
    ["groups:read", { alertChannels: ["security-private"] }, "Alert channel security-private"],
  ])("asks for %s once %j is set", async (scope, changes, name) => {
    const found = problems(await checkSlack(await lacking(scope), { ...PLAIN, ...changes }));
    expect(found[name]).toMatch(new RegExp(`^failed.*\\b${scope}.*reinstall`));
  });

  it("gives the fix for each channel and person", async () => {
    const settings = { ...settingsFor(await standIn()), onCall: "S0NONE" };
    const configured = {
      ...NONE,
      alertChannels: ["general", "typo", IDS.shared],
      digestChannel: "handover",
      approvers: ["maya", IDS.guest],
    };
    expect(problems(await checkSlack(settings, configured))).toEqual({
      "Alert channel general": expect.stringMatching(/^failed.*FIX.*\/invite/),
      "Alert channel typo": expect.stringMatching(/^failed.*FIX.*CASETHREAD_ALERT_CHANNELS/),
      [`Alert channel ${IDS.shared}`]: expect.stringMatching(/^warning.*another organisation/),
      "Digest channel handover": expect.stringMatching(/^failed.*FIX.*digest\.channel/),
      "Approver maya": expect.stringMatching(/^failed.*FIX.*member id/),
      [`Approver ${IDS.guest}`]: expect.stringMatching(/^failed.*guest/),
      "On-call S0NONE": expect.stringMatching(/^failed.*no such user group/),
    });
  });

  it("warns when no alert channel is set", async () => {
    const checks = await checkSlack(settingsFor(await standIn()), NONE);
    expect(problems(checks)).toEqual({
      "Alert channels": expect.stringContaining("CASETHREAD_ALERT_CHANNELS"),
    });
  });

  it("reports an outage instead of throwing", async () => {
    const slack = await standIn();
    slack.faults.fail("auth.test", { status: 502, times: Infinity });
    expect(problems(await checkSlack(settingsFor(slack), GOOD))).toEqual({
      "Slack bot token": expect.stringMatching(/Could not reach Slack.*FIX.*SLACK_API_URL/),
    });
  });
});
