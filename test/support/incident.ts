// A small incident: a nightly backup trips a rule, among records that have nothing to do with it.
import { appendFile, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";

export const TAR = "tar czf /var/backups/nightly.tgz /var/lib/pgsql";
export const CRON_JOB = "/bin/sh /etc/cron.daily/nightly-backup";
export const UNRELATED = "logrotate /etc/logrotate.conf";

export const ALERT = [
  "[Medium] Archive tool run on a database host",
  "Time: 2026-03-04T02:00:05Z",
  "Host: db-1",
  `Command: ${TAR}`,
  "PID: 4102",
].join("\n");

export function exec(time: string, host: string, pid: number, parent: number, command: string, more = {}) {
  return JSON.stringify({
    "@timestamp": `2026-03-04T${time}Z`,
    event: { category: "process", type: "start", action: "exec" },
    host: { name: host },
    user: { name: "root" },
    process: { pid, executable: command.split(" ")[0], command_line: command, parent: { pid: parent } },
    ...more,
  });
}

const PROCESSES = [
  exec("00:00:01", "db-1", 400, 1, "/usr/sbin/cron -f"),
  exec("02:00:01", "db-1", 4100, 400, CRON_JOB),
  exec("02:00:05", "db-1", 4102, 4100, TAR),
  exec("02:00:09", "db-1", 4200, 1, UNRELATED),
  exec("02:03:00", "web-1", 77, 1, "curl https://203.0.113.9/health"),
];

const CLOUDTRAIL = {
  Records: [
    {
      eventVersion: "1.08",
      eventTime: "2026-03-04T02:01:00Z",
      eventSource: "s3.amazonaws.com",
      eventName: "PutObject",
      awsRegion: "eu-west-1",
      sourceIPAddress: "198.51.100.7",
      userIdentity: { type: "IAMUser", userName: "backup", arn: "arn:aws:iam::111122223333:user/backup" },
      requestParameters: { bucketName: "nightly-backups", key: "db-1.tgz" },
    },
  ],
};

/** A folder that is removed when the test ends. */
export async function scratchFolder() {
  const folder = await mkdtemp(join(tmpdir(), "casethread-"));
  onTestFinished(() => rm(folder, { recursive: true, force: true }));
  return folder;
}

/** The Endpoint Expert reads `processes`, and the Cloud Expert `cloudtrail`. */
export async function writeIncident(folder: string) {
  const paths = { processes: join(folder, "processes.jsonl"), cloudtrail: join(folder, "cloudtrail.json") };
  await writeFile(paths.processes, `${PROCESSES.join("\n")}\n`);
  await writeFile(paths.cloudtrail, JSON.stringify(CLOUDTRAIL));
  return paths;
}

export function addLines(path: string, ...lines: string[]) {
  return appendFile(path, `${lines.join("\n")}\n`);
}
