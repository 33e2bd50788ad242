import { escapedSpan } from "./named-value.js";
import { anyOf, type Detector, matchAt, shifted, type Span } from "./span.js";
import { couldBeSecret, readValue, type Value } from "./values.js";

interface CommandRule {
  program: RegExp;
  /** Matches the command's arguments up to where the secret begins. */
  before: RegExp;
  /** The argument is a user name, this character, then the password. */
  afterUser?: string;
}

const WORD = String.raw`(?:\\?"[^"]{1,200}"|'[^']{1,200}'|[^\s"']{1,200})`;
const SECURE_STRING_SWITCH = String.raw`-(?:AsPlainText|Force|String) +`;

/** Programs that take a password by position or through a short option. Long options are assignments. */
const RULES: CommandRule[] = [
  {
    program: /mysql(?:dump|admin|import|check|sh)?|mariadb(?:-dump)?|7z[ar]?|(?:un)?rar/,
    before: /\s["']?-h?p(?=\S)/g,
  },
  { program: /curl/, before: /\s(?:-[a-zA-Z]{0,5}[uU] *|--(?:proxy-)?user[ =]+)/g, afterUser: ":" },
  { program: /curl/, before: /\s(?:-b|--cookie) +["']?[\w.-]{1,80}=/g },
  { program: /smbclient|rpcclient|winexe/, before: /\s(?:-U *|--user[ =]+)/g, afterUser: "%" },
  { program: /sshpass/, before: /^(?: +-[ev])? +-p */g },
  {
    program: /(?:docker|podman|az|oc|cf|registry) login|mongo(?:sh|dump|restore|export)?/,
    before: /\s-p +/g,
  },
  { program: /psexec(?:64)?|paexec|evil-winrm|crackmapexec|netexec|nxc/, before: /\s[-/]p +/gi },
  { program: /sqlcmd|osql|bcp|ipmitool|(?:un)?zip/, before: /\s-P +/g },
  { program: /redis-cli/, before: /\s-a +/g },
  { program: /ldap(?:search|add|modify|delete|whoami)/, before: /\s-w +/g },
  { program: /schtasks|xfreerdp/, before: /\s\/r?p[ :]+/gi },
  { program: /openssl/, before: /\s(?:-k +|-pass(?:in|out|word)? +["']?pass:)/g },
  { program: /htpasswd/, before: new RegExp(`^ +-[a-zA-Z]{0,4}b[a-zA-Z]{0,4} +${WORD} +${WORD} +`, "g") },
  {
    program: /net1?/,
    before: new RegExp(`^ +user +(?:/\\w{1,10} +)?(?!/)${WORD} +(?:/\\w{1,10} +)?(?![/>|&]|2>)`, "gi"),
  },
  {
    program: /net1?/,
    before: new RegExp(
      String.raw`^ +use +(?:[a-z*]:? +)?(?="?\\)${WORD} +(?:\/\w{1,12}(?::${WORD})? +){0,3}(?![/>|&]|2>)`,
      "gi",
    ),
  },
  {
    program: /ConvertTo-SecureString/,
    before: new RegExp(`^ +(?:${SECURE_STRING_SWITCH}){0,3}(?![-(])`, "gi"),
  },
  { program: /IDENTIFIED/, before: /^ (?:WITH \w{1,40} )?BY +(?=\\?["'])/gi },
  { program: /(?:CREATE|ALTER) (?:USER|ROLE|LOGIN)/, before: /\sPASSWORD +(?=')/gi },
];

const END_OF_COMMAND = /(?<![\\`^]\r?)\n| \|\|? | && |; |", ?"\w{1,40}":/g;

function commandDetector(rule: CommandRule): Detector {
  const program = new RegExp(
    String.raw`(?:(?<![\w.-])|(?<=\\[nrt]))(?:${rule.program.source})(?:\.exe)?(?:\\?")?(?= )`,
    "gi",
  );
  const isPositional = rule.before.source.startsWith("^");
  return {
    hint: new RegExp(`(?:${rule.program.source})(?:\\.exe)?[ "\\\\]`),
    find(text) {
      const spans: Span[] = [];
      for (let match = matchAt(program, text, 0); match;) {
        const start = match.index + match[0].length;
        const end = isPositional ? text.length : (matchAt(END_OF_COMMAND, text, start)?.index ?? text.length);
        const found = secretsAmong(text, start, end, rule);
        for (const span of found) spans.push(span);
        match = matchAt(program, text, isPositional ? (found[0]?.end ?? start) : end);
      }
      return spans;
    },
  };
}

/** No password is longer, and the bound keeps a text that is full of options linear. */
const LONGEST_ARGUMENT = 512;

function secretsAmong(text: string, start: number, end: number, rule: CommandRule): Span[] {
  const window = rule.before.source.startsWith("^") ? start + 2 * LONGEST_ARGUMENT : end;
  return [...text.slice(start, window).matchAll(rule.before)].flatMap((option) => {
    const value = readValue(text, start + option.index + option[0].length, LONGEST_ARGUMENT);
    return passwordIn(value, rule.afterUser);
  });
}

function passwordIn(value: Value, afterUser?: string): Span[] {
  if (!value.quote && value.text.startsWith("-")) return [];
  const offset = afterUser === undefined ? 0 : value.text.indexOf(afterUser) + 1;
  if (afterUser !== undefined && offset === 0) return [];
  const rest = value.text.slice(offset);
  // `user:'password'`, or `key:` where the user name is the secret.
  const quoted = /^(["'])(.*?)\1?$/.exec(rest);
  if (quoted?.[2] && offset > 0)
    return passwordIn({ start: value.start + offset + 1, text: quoted[2], quote: "'" });
  return couldBeSecret(rest) ? [shifted(escapedSpan(offset, rest, "password"), value.start)] : [];
}

const PIPED = anyOf([/chpasswd|passwd --stdin|sudo -[a-z]?S|ConvertTo-SecureString/], "i");
const PIPE_INTO_READER = new RegExp(
  String.raw`\| ?(?:sudo )?(?:${PIPED.source}|\w{1,10} login [^|\n]{0,200}--password-stdin)`,
  "gi",
);
const PIPED_VALUE = /(?:(?:echo|printf) (?:-[ne] )?(?=[^\s"']+ ?$)|(?=\\?"[^"]+" ?$|'[^']+' ?$))/;

/** `echo user:x | chpasswd`, `echo x | sudo -S`, `'x' | ConvertTo-SecureString`. */
const pipedPasswords: Detector = {
  hint: /\| ?(?:sudo|chpasswd|passwd|ConvertTo|\w{1,10} login)/,
  find(text) {
    return [...text.matchAll(PIPE_INTO_READER)].flatMap((pipe) => {
      if (/sudo -[a-z]?s$/.test(pipe[0])) return [];
      const from = Math.max(0, pipe.index - 200);
      const lead = PIPED_VALUE.exec(text.slice(from, pipe.index));
      if (!lead) return [];
      const value = readValue(text.slice(0, pipe.index), from + lead.index + lead[0].length);
      return passwordIn(value, /chpasswd/.test(pipe[0]) ? ":" : undefined);
    });
  },
};

export const commands: Detector[] = [...RULES.map(commandDetector), pipedPasswords];
