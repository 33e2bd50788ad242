// How much a record deserves a tired reader's attention, by what kind of thing it is.
import type { SourceRecord } from "../../../domain/tools.js";
import { hasFailed, isRun } from "./describe.js";

/** Systems do these all day. */
const CHATTER =
  /image loaded|handle|port binding|listening|token rights|privilege|membership|ended|logoff|closed|disconnect|registry key|pipe|cryptographic|key file|provider started|engine|session opened|^(?:de|en)crypt$|generatedatakey/i;
const READS =
  /^(?:describe|list|get|head|lookup|search|filter|watch|read)|accessed|listed|checked|connection allowed|registry/i;
const CHANGES =
  /creat|delet|remov|put|modif|updat|attach|add|^set|stop|disabl|enabl|install|regist|chang|reset|clear|grant|shar|send|^run|^start|^new|authoriz|terminat|assume|patch|load|invoke/i;
const SIGN_IN = /log(?:ged)?.?[io]n|sign.?in|accepted|authenticat|session.start|reconnect|unlock/i;
const SENSITIVE =
  /secret|passw|credential|access.?key|policy|lsass|\.dmp|dump|shadow|admin|sudoers|trail|logging|forward|mfa|\\run\b|cron|authorized_keys|script block|remote thread|permission/i;
const SHELLS =
  /powershell|pwsh|cmd\.exe|[cw]script|mshta|rundll32|regsvr32|certutil|\b(?:curl|wget|nc|su|(?:ba|da|z)?sh)\b/i;
const WRITABLE = /\\(?:users|temp|programdata|appdata)\\|\/(?:tmp|home|dev\/shm)\//i;
const LOCAL =
  /^(?:10\.|127\.|192\.168\.|172\.(?:1[6-9]|2\d|3[01])\.|169\.254\.|22[4-9]\.|23\d\.|255\.|0[.:]|::|f[c-f])/i;

export function isSignIn({ facets }: SourceRecord): boolean {
  return SIGN_IN.test(facets.action ?? "") && !CHATTER.test(facets.action ?? "");
}

/** About -3 for chatter, 0 for a plain read, 3 for a change, and more for what touches something sensitive. */
export function interestOf(record: SourceRecord): number {
  const { action = "", target = "", command = "", process = "", destination } = record.facets;
  if (CHATTER.test(action)) return WRITABLE.test(target) ? 0 : -3;
  const runs = isRun(record.facets);
  const signs: [boolean, number][] = [
    [runs || isSignIn(record) || (CHANGES.test(action) && !READS.test(action)), 3],
    [!runs && !READS.test(action) && !CHANGES.test(action) && !isSignIn(record), 1],
    [SENSITIVE.test(`${action} ${target} ${runs ? command : ""}`), 2],
    [SHELLS.test(process), 1],
    [WRITABLE.test(`${target} ${process}`), 1],
    [destination !== undefined, destination !== undefined && LOCAL.test(destination) ? 1 : 3],
    [hasFailed(record.facets) && !isSignIn(record), 0.5],
  ];
  return signs.reduce((sum, [applies, points]) => sum + (applies ? points : 0), 0);
}

/** 2 at the same moment, 1 at five minutes, and next to nothing after some hours. */
export function nearness(record: SourceRecord, anchor: string | null): number {
  if (record.at === null || anchor === null) return 0;
  return 2 / (1 + Math.abs(Date.parse(record.at) - Date.parse(anchor)) / 300_000);
}
