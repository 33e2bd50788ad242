import * as company from "./company.js";
import { DAY, HOUR, MINUTE, SECOND, START } from "./company.js";
import { type Process, type ProcessLog, processLog } from "./processes.js";
import { type LogEntry, type Random, seeded } from "./random.js";

const CRON = "/usr/sbin/cron";
const SHELL_COMMANDS = [
  "/usr/bin/git status",
  "/usr/bin/git pull --rebase",
  "/usr/bin/git diff --stat",
  "/usr/bin/git push origin HEAD",
  "/usr/bin/make test",
  "/usr/bin/ls -la",
  "/usr/bin/vim src/billing/invoice.py",
  "/usr/bin/rg TODO src",
  "/usr/bin/python3 -m pytest -q",
  "/usr/bin/docker compose up -d",
];

export function endpointLog(): LogEntry[] {
  const random = seeded("endpoint");
  const log = processLog(random);
  for (let day = 0; day < company.DAYS; day++) {
    const midnight = START + day * DAY;
    for (const host of company.SERVERS) healthChecks(log, random, host, midnight);
    for (const employee of company.EMPLOYEES) workingDay(log, random, employee, midnight);
    if (day < company.DAYS - 1) reportJob(log, midnight + 6.5 * HOUR + 3 * SECOND, false);
  }
  company.SERVERS.forEach((host, index) => automaticUpgrade(log, host, START + DAY + (4 + index / 7) * HOUR));
  reportJob(log, company.WHOAMI_AT, true);
  packageInstall(log);
  return log.entries;
}

function healthChecks(log: ProcessLog, random: Random, host: string, midnight: number): void {
  for (let at = midnight; at < midnight + DAY; at += 30 * MINUTE) {
    const started = at + random.int(200, 1900);
    const check = log.start(log.daemon(host, CRON), started, "/bin/sh /opt/monitor/check.sh", {
      user: "monitor",
    });
    log.start(check, started + 40, "/usr/bin/df -P /");
    log.start(check, started + 90, "/usr/bin/curl -fsS https://status.example.com/ping");
  }
}

function logIn(log: ProcessLog, { name, devbox }: company.Employee, at: number, pid?: number): Process {
  const sshd = log.start(log.daemon(devbox, "/usr/sbin/sshd"), at, "/usr/sbin/sshd -D -R", { pid });
  return log.start(sshd, at + 600, "/bin/bash --login", { user: name });
}

function workingDay(log: ProcessLog, random: Random, employee: company.Employee, midnight: number): void {
  let at = midnight + 8 * HOUR + random.int(0, HOUR);
  const shell = logIn(log, employee, at);
  for (let step = 1; step <= 40; step++) {
    at += random.int(MINUTE, 12 * MINUTE);
    log.start(shell, at, random.pick(SHELL_COMMANDS), { pid: shell.pid + step * 17 });
  }
}

/** What dpkg does when a package asks for the boot image to be rebuilt. The hook runs at `at`. */
function rebuildBootImage(log: ProcessLog, installer: Process, at: number, hookPid?: number): void {
  const dpkg = log.start(installer, at - 4100, "/usr/bin/dpkg --configure --pending");
  const update = log.start(dpkg, at - 2600, "/usr/sbin/update-initramfs -u");
  const build = log.start(
    update,
    at - 2200,
    "/usr/sbin/mkinitramfs -o /boot/initrd.img-6.8.0-55-generic.new",
  );
  log.start(build, at - 700, "/usr/share/initramfs-tools/hooks/fsck");
  const hook = log.start(build, at, "/usr/share/initramfs-tools/hooks/kmod", { pid: hookPid });
  log.start(hook, at + 60, "/usr/bin/cp -a /etc/modprobe.d /var/tmp/mkinitramfs/etc");
  log.start(build, at + 900, "/usr/share/initramfs-tools/hooks/udev", { pid: hook.pid + 45 });
}

function automaticUpgrade(log: ProcessLog, host: string, at: number): void {
  const started = Math.round(at);
  const upgrade = log.start(log.daemon(host, CRON), started, "/usr/bin/unattended-upgrade");
  rebuildBootImage(log, upgrade, started + 48 * SECOND);
}

function packageInstall(log: ProcessLog): void {
  const at = company.HOOK_AT;
  const shell = logIn(log, company.PRIYA, at - 3 * MINUTE, company.HOOK_PID - 260);
  log.start(shell, at - 70 * SECOND, "/usr/bin/apt-cache policy cryptsetup-initramfs");
  const install = "/usr/bin/apt-get install -y cryptsetup-initramfs";
  const sudo = log.start(shell, at - 21 * SECOND, `/usr/bin/sudo ${install}`, { pid: shell.pid + 50 });
  const apt = log.start(sudo, at - 19 * SECOND, install, { user: "root" });
  rebuildBootImage(log, apt, at, company.HOOK_PID);
}

/** The nightly export. On the day of the alert it has gained a token argument and a diagnostics step. */
function reportJob(log: ProcessLog, at: number, changed: boolean): void {
  const job = log.start(log.daemon("reports-1", CRON), at - 2400, "/bin/sh /opt/reports/nightly.sh", {
    user: "svc-reports",
    pid: changed ? company.WHOAMI_PID - 130 : undefined,
  });
  const publish = "/usr/bin/python3 /opt/reports/publish.py --repo finance/reports";
  const python = log.start(job, at - 2100, changed ? `${publish} --token ${company.SAMPLE_SECRET}` : publish);
  log.start(python, at + 5200, "/usr/bin/git push origin main", { pid: python.pid + 140 });
  if (!changed) return;
  const diagnostics = log.start(python, at - 300, "/bin/bash /opt/reports/print-build-info.sh");
  log.start(diagnostics, at, "/usr/bin/whoami", { pid: company.WHOAMI_PID });
  log.start(diagnostics, at + 30, "/usr/bin/date -u", { pid: company.WHOAMI_PID + 1 });
}
