// Numbers that are new with every event: the firing's own ids, and the port that a client happened to use.
import { ASIDE, END, label } from "./patterns.js";

const OWN_ID_LABEL = label(
  "(?:alert|incident|finding|detection|notification|search)[ ._]?(?:id|uuid|number)",
);
const EVENT_ID_LABEL = label("(?:event|request|record|trace)[ ._]?(?:id|uuid)");
const DOCUMENT_ID_LABEL = label(String.raw`(?<![\w.])_id`);
/** A short event id is a kind of event, as in Windows logs, and an id made of words may hold a name. */
const LONG_ID = String.raw`(?:(?:[a-z]{2,4}:)?[\da-f]{8,64}(?:[:-][\da-f]{1,64}){0,6}|(?=[a-z]{0,40}\d)[a-z\d]{14,64})`;

const PORT = String.raw`\d{1,5}(?!\w|[.:]\d)`;
const SOURCE = "(?:src|source|client)";
const PORT_NAME = `(?:${SOURCE}[ ._-]?(?:transport)?port|s_?port|spt|orig_p|ipport)`;
const IPV4 = String.raw`\d{1,3}(?:\[?\.\]?\d{1,3}){3}`;
const HOST = String.raw`(?:${IPV4}|\[[\da-f:.]{2,45}\]|[a-z]\w{0,62}[.-][\w.-]{1,190})`;
/** Up to the port, as firewalls, name servers and tcpdump write it. `/24` is a network. */
const ENDPOINT = String.raw`(?<![\w.-])(?:${HOST}(?:[:#(]| \(?port )|${IPV4}(?:\.|/(?=\d{4})))`;
const ARROW = "(?:[-=]{0,2}>|→)";
/** What a file came from is a server. */
const FROM = String.raw`(?<!(?:download|payload|fetch|pull|retriev)[^,;]{0,60})\bfrom:? `;

/** The first group of each is what leads up to the value, and stays. */
const RULES = [
  String.raw`(\[(?:firing|resolved):|, ?resolved:) ?\d{1,9}(?=[\],])`,
  String.raw`(^\*?(?:(?:incident|alert) )?\[?#)\d{1,12}\b`,
  String.raw`(${ASIDE} [\w.-]{1,63} [\w./-]{1,48}\[)\d{1,10}(?=\]: )`,
  String.raw`(${OWN_ID_LABEL})(?:(?:#|inc-?)?\d{1,20}|${LONG_ID})${END}`,
  `(${EVENT_ID_LABEL})${LONG_ID}${END}`,
  String.raw`(${DOCUMENT_ID_LABEL})(?:[\w-]{20}|${LONG_ID})${END}`,

  String.raw`(${label(PORT_NAME)}|\b${PORT_NAME} |"${SOURCE}": ?\{[^{}]{0,200}"port": ?"?)${PORT}`,
  String.raw`((?:${label(`(?:${SOURCE}|attacker)(?:[ ._]?(?:ip|addr|address))?`)}|` +
    String.raw`\b${SOURCE} (?:\w{1,20}:)?)${ENDPOINT})${PORT}`,
  String.raw`((?<!${ARROW} ?|\bto )${ENDPOINT})${PORT}(?=\)? ?${ARROW}| to ${HOST})`,
  String.raw`(\bport )${PORT}(?= ssh2\b| \[preauth\])`,
  // With no other sign, only a high port is taken for a client's.
  String.raw`((?=from)${FROM}(?:${ENDPOINT}|` +
    String.raw`(?:(?:\w{1,14} )?user \S{1,60} )?[\w.:-]{1,63}(?<=[.:]\w{1,63}) port ))(?=\d{5})${PORT}`,
].map((source) => new RegExp(source, "gi"));

/** Takes text whose times are already set aside. */
export function withoutEventIds(text: string): string {
  return RULES.reduce((rest, rule) => rest.replace(rule, `$1${ASIDE}`), text);
}
