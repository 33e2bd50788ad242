// The month's records in memory, behind the real log tools. A record is there once its time has come.
import { nth } from "../../src/company/random.js";
import { mentions } from "../../src/domain/indicators/mentions.js";
import { grouped } from "../../src/domain/text.js";
import type { SourceRecord } from "../../src/domain/tools.js";
import type { Answer, Condition, Filter, LogBackend, LogRecord, Page } from "../../src/logs/backend.js";

type Row = LogRecord & { ms: number; text: string };

function meets(row: Row, condition: Condition): boolean {
  switch (condition.type) {
    case "all":
    case "any":
      return condition.of[condition.type === "all" ? "every" : "some"]((each) => meets(row, each));
    case "not":
      return !meets(row, condition.of);
    case "text":
      return row.text.includes(condition.text) && (!condition.whole || mentions(row.text, condition.text));
    case "equals":
      return condition.values.includes(row.fields[condition.field] ?? "");
    case "has":
      return Boolean(row.fields[condition.field]);
    default:
      throw new Error("The month's logs cannot be searched by meaning.");
  }
}

export function logsAt(records: readonly SourceRecord[], now: () => number): LogBackend {
  const rows = records.map((record, n): Row => {
    const { source, at, fields, facets } = record;
    return {
      source,
      at,
      fields,
      facets,
      id: `${n}`,
      ms: Date.parse(at ?? ""),
      text: Object.values(fields).join("\n"),
    };
  });
  const { ms: first, fields } = nth(rows, 0);
  const named = (names: string[]): Map<string, null> => new Map(names.map((name) => [name, null]));

  function matching({ from = 0, to = Infinity, conditions }: Filter, order: unknown): Row[] {
    const end = Math.min(to, now());
    const found = rows.filter(
      (row) => row.ms >= from && row.ms <= end && conditions.every((each) => meets(row, each)),
    );
    const near =
      order === "latest" ? end : order instanceof Object && "near" in order ? Number(order.near) : 0;
    return found.sort((a, b) => Math.abs(a.ms - near) - Math.abs(b.ms - near));
  }
  function page<Item>(all: Item[], { offset, limit }: Page, records: number): Promise<Answer<Item>> {
    const items = all.slice(offset, offset + limit);
    return Promise.resolve({ items, total: all.length, records, complete: true, gaps: [], notes: [] });
  }

  return {
    isLocal: true,
    sources: () =>
      Promise.resolve([
        {
          name: "processes",
          aliases: [],
          format: "json",
          records: null,
          undated: 0,
          skipped: 0,
          first,
          last: now(),
          hasProcesses: false,
          hosts: { counts: named([]), complete: false },
          fields: { counts: named(Object.keys(fields)), complete: true },
          gaps: [],
          assumptions: [],
          partial: false,
        },
      ]),
    search(query) {
      const found = matching(query, query.order);
      return page(found, query, found.length);
    },
    group(query) {
      const keyOf = (row: Row): (string | null)[] =>
        query.by.map((by) =>
          by === "source" ? row.source : typeof by === "string" ? row.id : row.fields[by.field] || null,
        );
      const found = matching(query, query.order).filter(
        (row) => !(query.skipMissing && keyOf(row).includes(null)),
      );
      const groups = [...grouped(found, (row) => keyOf(row).join()).values()].flatMap((own) => {
        const [example, times] = [own[0], own.map(({ ms }) => ms)];
        const span = { first: Math.min(...times), last: Math.max(...times) };
        return example ? { key: keyOf(example), count: own.length, ...span, example } : [];
      });
      if (query.order === "common") groups.sort((a, b) => b.count - a.count);
      return page(groups, query, found.length);
    },
  };
}
