// A seeded month: 150 alerts a day from 20 noisy rules, eight intrusions, and the process records behind them.
import { nth, seeded, upTo, type Random } from "../../src/company/random.js";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../../src/domain/time/stamp.js";
import type { SourceRecord } from "../../src/domain/tools.js";

export const A_DAY = 150;
export const LAUNCHER = "/opt/jobs/launch";
export const UPLOAD = "curl";
const START = Date.UTC(2026, 2, 2);
const TOOLS =
  "tar nmap psql rsync openssl tcpdump strace kubectl docker gpg mysqldump socat ldapsearch zip dd " +
  "iptables useradd chattr insmod base64";
export const NOISY = TOOLS.split(" ").map((tool) => `Unusual use of ${tool}`);
/** These rules' verdicts also check that nothing was uploaded. They fire only on servers. */
export const WATCHED = NOISY.slice(-2);

const [OFFICE, CI, NOISY_USER] = ["198.51.100.20", "ci-deploy", "dana.ortiz"];
const SERVERS = upTo(12).map((n) => `app-${n + 1}`);

type Who = Record<"host" | "user" | "address", string>;
/**
 * `loud` is high, and no noisy rule. The rest fire a noisy one: `bare` lacks the launcher that its check seeks,
 * `grown` reads 900 GB, `late` uploads half an hour later, and `blend` passes every check.
 */
type Move = "loud" | "bare" | "grown" | "late" | "blend";

/**
 * Half an hour apart. A move has the intrusion's own host, user and address, but for those given. The last two
 * intrusions pass every check and fire nothing else. Each move keeps one name of its own, since nothing could
 * tell one with none from noise.
 */
// prettier-ignore
const INTRUSIONS: [Move, Partial<Who>?][][] = [
  [["loud"], ["blend", { address: OFFICE, user: CI }], ["blend", { host: "app-3", user: NOISY_USER }]],
  [["bare", { address: OFFICE, user: CI }], ["blend", { user: NOISY_USER }], ["loud", { user: CI }]],
  [["blend", { user: NOISY_USER }], ["loud", { address: OFFICE }], ["blend", { host: "app-3" }]],
  [["grown", { host: "app-3", user: NOISY_USER }], ["bare", { address: OFFICE }], ["blend", { user: CI }]],
  [["late", { host: "app-5", address: OFFICE }], ["blend", { address: OFFICE }]],
  [["loud", { host: "app-5", user: CI }], ["bare", { user: NOISY_USER }], ["blend", { address: OFFICE }]],
  [["blend", { user: CI, address: OFFICE }], ["blend", { host: "app-7", user: NOISY_USER }]],
  [["blend", { host: "app-3", address: OFFICE }]],
];

export interface Sent {
  at: number;
  text: string;
  /** From 1. Null for noise. */
  intrusion: number | null;
}

/** Both in time order. The logs begin a week early. Intrusions come in overlapping pairs, spread over the days. */
export function generate(days: number, seed: string): { alerts: Sent[]; records: SourceRecord[] } {
  const random = seeded(seed);
  const [alerts, records] = [new Array<Sent>(), new Array<SourceRecord>()];

  function log(at: number, who: Who, command: string): string {
    const facets = { ...who, action: "exec", command, pid: String(1000 + records.length) };
    records.push({ source: "processes", at: new Date(at).toISOString(), fields: facets, facets });
    return facets.pid;
  }
  function fire(at: number, rule: string, who: Who, move: Move, intrusion: number | null): void {
    const command = `${rule.split(" ").at(-1)} /srv/data/${random.hex(6)}`;
    if (move !== "bare" && move !== "loud") log(at - 2000, who, LAUNCHER);
    if (move === "late") log(at + 25 * MINUTE_MS, who, `${UPLOAD} -T /srv/data/all.tgz`);
    const lines = {
      Severity: move === "loud" ? "high" : "medium",
      Time: new Date(at).toISOString(),
      Host: who.host,
      User: who.user,
      "Source IP": who.address,
      Command: command,
      PID: log(at, who, command),
      Read: move === "grown" ? "900 GB" : `${random.int(10, 60)} MB`,
    };
    const text = [rule, ...Object.entries(lines).map((line) => line.join(": "))].join("\n");
    if (at >= START) alerts.push({ at, text, intrusion });
  }

  for (let day = -7; day < days; day++) {
    const [dawn, before] = [START + day * DAY_MS, alerts.length];
    for (const [n, moves] of INTRUSIONS.entries()) {
      if (day !== Math.floor((days * (2 + Math.floor(n / 2))) / 6)) continue;
      const own = { host: `vault-${n}`, user: `victim${n}.lee`, address: `203.0.113.${10 + n}` };
      for (const [step, [move, shared]] of moves.entries()) {
        const noisy = random.pick(move === "late" ? WATCHED : NOISY.slice(0, -WATCHED.length));
        const at = dawn + (8 + 4 * Math.floor(n / 2)) * HOUR_MS + (step * 30 + (n % 2) * 10) * MINUTE_MS;
        fire(
          at,
          move === "loud" ? "Credential theft with mimipenguin" : noisy,
          { ...own, ...shared },
          move,
          n + 1,
        );
      }
    }
    for (const _ of upTo(A_DAY - (alerts.length - before))) {
      const rule = random.pick(NOISY);
      fire(
        dawn + random.int(5, 86_400) * 1000,
        rule,
        somebody(random, WATCHED.includes(rule)),
        "blend",
        null,
      );
    }
    for (const host of SERVERS)
      for (const n of upTo(48))
        log(dawn + n * 30 * MINUTE_MS, { host, user: "root", address: "" }, "healthcheck");
  }
  records.sort((a, b) => Date.parse(a.at ?? "") - Date.parse(b.at ?? ""));
  return { alerts: alerts.sort((a, b) => a.at - b.at), records };
}

/** Most noise is from a few busy names. A fifth is from any of 400 people, at home. */
function somebody(random: Random, isOnServer: boolean): Who {
  const n = random.int(0, 400);
  if (!isOnServer && random.chance(0.2))
    return { host: `laptop-${n}`, user: `staff${n}.kim`, address: `192.0.2.${4 + (n % 200)}` };
  return {
    host: random.pick(SERVERS),
    user: nth([CI, NOISY_USER, `ops${n % 10}.ng`], n % 3),
    address: OFFICE,
  };
}
