import { expect, it } from "vitest";
import { serve } from "../support/command.js";
import { ALERT } from "../support/incident.js";
import { pause } from "../support/scripted-team.js";
import { install } from "./installation.js";

it(
  "ends on SIGTERM without waiting for the model, and carries the case on from the embedded database",
  { timeout: 480_000 },
  async () => {
    const neverAnswered = pause();
    const { cwd, env, slack, team } = await install({ review: neverAnswered.step });

    const first = await serve({ cwd, env });
    const root = await slack.postAlert(ALERT);
    await neverAnswered.reached;
    // A process that has to be forced out ends with status 1.
    const { status, stderr } = await first.kill("SIGTERM");
    expect(status).toBe(0);
    expect(stderr).not.toMatch(/"level":"(?:warn|error)"/);

    await serve({ cwd, env });
    await slack.waitFor(() => slack.files().length, 90_000);
    expect(slack.thread(root).flatMap(({ metadata }) => metadata?.event_type ?? [])).toEqual([
      "casethread_status",
      "casethread_round",
      "casethread_conclusion",
    ]);
    expect([team.calls.length, team.callsOf("review").length]).toEqual([12, 2]);
  },
);
