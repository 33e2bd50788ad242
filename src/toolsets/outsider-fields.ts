// Marks the fields that whoever makes a request can fill with anything, so that `benign` never rests on them.
import picomatch from "picomatch";
import { withDecodedNames } from "../domain/redactor.js";
import { clip } from "../domain/text.js";
import type { ResultRow, Tool, Toolset } from "../domain/tools.js";
import { createMappings, type Mappings } from "../formats/mappings/index.js";
import { partsOf, ticketIn } from "./tickets.js";

/** Any part of a dotted name, in any letter case and with any separators. What is nested under one goes with it. */
const IN_RECORDS = new RegExp(
  "^(?:.*(?:useragent|referr?er|headers?|cookies?|descriptions?|comments?|annotations?|justification|" +
    "commitmessage|querystring|xforwardedfor|requestbody|postdata)|ua|clientinfostring|subject|notes?|title|body|" +
    "tags|tagset|tagspecificationset|labels|ur[il]|ur[il](?:path|stem|query)|(?:cs|request)ur[il](?:stem|query)?)$",
);
/** The API server's own notes on an audit event. An object's are under its `metadata`. */
const BY_SERVER =
  /^(?:kubernetes\.audit\.|properties\.log\.)?(?:annotations|labels)\.[\w.-]*(?:k8s|kubernetes)[._]io\//;
const IN_COMMITS = /^(?:message|subject)$/;

const COPY_OPENING = 8;
const LONGEST_RESTORED = 20_000;

type Test = (field: string) => boolean;

/** `extra` holds the user's own field names, which may have `*` in them. */
export function withOutsiderFields(
  toolset: Toolset,
  extra: readonly string[],
  mappings: Mappings = createMappings(),
): Toolset {
  const pattern = toolset.kind === "git" ? IN_COMMITS : IN_RECORDS;
  const isExtra = extra.length > 0 ? picomatch([...extra], { nocase: true, dot: true }) : () => false;
  const isOpen: Test = (field) =>
    isExtra(field) || (!BY_SERVER.test(field) && partsOf(field).some((part) => pattern.test(part)));

  const { asOf } = toolset;
  return {
    ...toolset,
    asOf: asOf && ((moment) => withOutsiderFields(asOf(moment), extra, mappings)),
    close: () => toolset.close(),
    async open() {
      const state = await toolset.open();
      return { ...state, tools: state.tools.map((tool) => marking(tool, isOpen, mappings)) };
    },
  };
}

function marking(tool: Tool, isOpen: Test, mappings: Mappings): Tool {
  return {
    ...tool,
    prepare(args) {
      const prepared = tool.prepare(args);
      if ("problem" in prepared) return prepared;
      return {
        async run(signal, meter) {
          const result = await prepared.run(signal, meter);
          return { ...result, rows: result.rows.map((row) => marked(row, isOpen, mappings)) };
        },
      };
    },
  };
}

function marked({ omitted, ...row }: ResultRow, isOpen: Test, mappings: Mappings): ResultRow {
  if (!row.record) return row;
  const { fields: shown, facets } = row.record;
  const { fields: all, outsider: mapped } = mappings.understand({ ...omitted, ...shown });
  const isRequest = /^[A-Z]{3,10}$/.test(all.method ?? "");
  const names = Object.keys(all);
  const ticket = ticketIn(row.record.source, all);
  const named = names.filter(
    (name) =>
      isOpen(name) ||
      mapped.includes(name) ||
      ticket?.freeText.includes(name) ||
      (isRequest && name === "path"),
  );
  // A format may keep its user agent under a name that we do not know.
  const isAgent = (name: string): boolean => all[name] === facets.agent;
  const open = withDecodedNames(named.some(isAgent) ? named : [...named, ...names.filter(isAgent)], all);

  // One that was left out comes back if a raw line shows it, or nobody could tell which part of the line it is.
  const isInLine = (value: string): boolean =>
    value.length >= COPY_OPENING &&
    Object.values(shown).some((text) => text !== value && text.includes(value.slice(0, COPY_OPENING)));
  const restored = Object.entries(all).filter(
    ([name, value]) => !(name in shown) && open.includes(name) && isInLine(value),
  );
  const fields = {
    ...shown,
    ...Object.fromEntries(restored.map(([name, value]) => [name, clip(value, LONGEST_RESTORED)])),
  };
  const outsider = open.filter((name) => name in fields);
  const record = ticket?.editors.length ? { ...row.record, editors: ticket.editors } : row.record;
  return { ...row, record: outsider.length > 0 ? { ...record, fields, outsider } : record };
}
