// Looks for a value in every field. Values only ever go into queries that have no syntax, or are escaped.
import { isIP } from "node:net";
import picomatch from "picomatch";
import { count, unique } from "../../domain/text.js";
import type { Field } from "./mapping.js";
import type { Inquiry, Query } from "./search.js";

/** A cluster refuses more than 1,024 clauses by default, and a pattern of more than 1,000 characters. */
const MAX_CLAUSES = 900;
const MAX_PATTERN_LENGTH = 1000;

/** `part` is found anywhere. `whole` is not found inside a longer word or number. */
export type Extent = "part" | "whole";

export function anyOf(queries: Query[]): Query {
  return queries.length === 0 ? { match_none: {} } : { bool: { should: queries, minimum_should_match: 1 } };
}

/** `values` is how many values the whole query looks for, since they share the limit on clauses. */
export function textQuery(inquiry: Inquiry, value: string, extent: Extent, values: number): Query {
  const perField = searchedFields(inquiry).map((field) => clausesFor(field, value, extent));
  const usable = perField.filter((clauses) => clauses.length > 0);
  const clauses: Query[] = [];
  for (const [index, next] of usable.entries()) {
    if (clauses.length + next.length > MAX_CLAUSES / values) {
      const share = `${index} of ${count(usable.length, "field")}`;
      inquiry.gaps.add(`Only ${share} were searched, those in use first. Use where, or set searchFields.`);
      break;
    }
    clauses.push(...next);
  }
  return anyOf(clauses);
}

function searchedFields({ mapping, settings }: Inquiry): Field[] {
  const isChosen = picomatch(settings.searchFields ?? "**", { dot: true });
  const inOrder = unique([...[...mapping.facets.values()].flat(), ...mapping.fields.values()]);
  return inOrder.filter(
    ({ name, isView }) => isChosen(name) || (isView && isChosen(name.replace(/\.[^.]+$/, ""))),
  );
}

function clausesFor({ name, kind }: Field, value: string, extent: Extent): Query[] {
  switch (kind) {
    case "keyword":
      return [patternQuery(name, value, extent)];
    case "text":
      // Analysers keep `tool.exe` as one word, in which a phrase query would not find `tool`.
      return [
        phraseQuery(name, value),
        ...(/^[\p{L}\p{N}_.]+$/u.test(value) ? [patternQuery(name, value, extent)] : []),
      ];
    case "ip": {
      const network = extent === "part" ? networkOf(value) : null;
      return isIP(value) || network ? [lenientQuery(name, network ?? value)] : [];
    }
    case "number":
      return /^\d{1,18}$/.test(value) ? [lenientQuery(name, value)] : [];
    case "mixed":
      return [phraseQuery(name, value)];
    case "date":
      return [];
  }
}

/** `203.0.113.` is the start of an address, which an address field can match only as a network. */
function networkOf(value: string): string | null {
  if (!/^(?:\d{1,3}\.){1,2}\d{1,3}\.?$/.test(value)) return null;
  const octets = value.split(".").filter(Boolean);
  return `${[...octets, "0", "0"].slice(0, 4).join(".")}/${octets.length * 8}`;
}

/** A value that the field's type cannot hold matches nothing, instead of failing the shard. */
export function lenientQuery(field: string, value: string): Query {
  return { match: { [field]: { query: value, operator: "and", lenient: true } } };
}

export function phraseQuery(field: string, value: string): Query {
  return { multi_match: { query: value, fields: [field], type: "phrase", lenient: true } };
}

function patternQuery(field: string, value: string, extent: Extent): Query {
  const literal = value.replace(/[^a-z\d]/giu, literalCharacter);
  const before = extent === "whole" && /^[a-z\d]/i.test(value) ? "(.*[^a-zA-Z0-9])?" : ".*";
  const after = extent === "whole" && /[a-z\d]$/i.test(value) ? "([^a-zA-Z0-9].*)?" : ".*";
  const pattern = before + literal + after;
  if (pattern.length <= MAX_PATTERN_LENGTH) {
    return { regexp: { [field]: { value: pattern, flags: "NONE", case_insensitive: true } } };
  }
  return { term: { [field]: { value, case_insensitive: true } } };
}

/** The cluster ignores letter case only in ASCII. */
function literalCharacter(character: string): string {
  const cases = unique([character, character.toLowerCase(), character.toUpperCase()]);
  const single = cases.filter((each) => each.length === character.length);
  return single.length > 1 ? `[${single.join("")}]` : `\\${character}`;
}
