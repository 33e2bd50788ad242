// The nightly backup of incident.ts on more hosts, an hour apart, for standing approvals to cover.
import crypto from "node:crypto";
import { syncBuiltinESMExports } from "node:module";
import { onTestFinished, vi } from "vitest";
import { JOB_RAN, naming, NO_UPLOAD } from "./checks.js";
import { ALERT, CRON_JOB, exec, TAR, UNRELATED } from "./incident.js";
import { callsTools, type Script } from "./scripted-team.js";

const hourOf = (host: number) => String(host === 1 ? 2 : host + 4).padStart(2, "0");

export const alertOn = (host: number, severity = "Medium") =>
  ALERT.replace("T02", `T${hourOf(host)}`)
    .replace("db-1", `db-${host}`)
    .replace(/\[Medium\] (.*)/, `$1\nSeverity: ${severity}`);

export const backups = () =>
  [2, 3, 4, 5, 6, 7, 8, 9].flatMap((host) => [
    exec(`${hourOf(host)}:00:01`, `db-${host}`, 4100, 400, CRON_JOB),
    exec(`${hourOf(host)}:00:05`, `db-${host}`, 4102, 4100, TAR),
    // A check finds nothing only if the host was recording.
    ...[10, 20, 30, 40, 50, 59].map((minute) =>
      exec(`${hourOf(host)}:${minute}:00`, `db-${host}`, minute, 1, UNRELATED),
    ),
  ]);

export const upload = (host: number) =>
  exec(`${hourOf(host)}:04:00`, `db-${host}`, 4300, 4100, "curl -T /var/backups/nightly.tgz 203.0.113.77");

export const script: Script = {
  ...naming(JOB_RAN, NO_UPLOAD),
  expertTools: (call) =>
    callsTools(["process_tree", { process: "4102", host: /Host: (\S+)/.exec(call.prompt)?.[1] }])(call),
};

/** No case is drawn for a person, unless the test makes this give 0. */
export function drawing() {
  const [real, draw] = [crypto.randomInt, vi.fn(() => 1)];
  const spy = vi
    .spyOn(crypto as { randomInt(a: number, b?: number): number }, "randomInt")
    .mockImplementation((a, b) => (b !== undefined ? real(a, b) : a === 10 ? draw() : real(a)));
  syncBuiltinESMExports();
  onTestFinished(() => (spy.mockRestore(), syncBuiltinESMExports()));
  return draw;
}
