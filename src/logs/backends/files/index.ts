import { InputError, messageOf } from "../../../domain/errors.js";
import { untilAborted, withSignal } from "../../../domain/timing.js";
import { defineTool } from "../../../domain/tools.js";
import { answer } from "../../../toolsets/answer.js";
import type { LogBackend } from "../../backend.js";
import { gapsOf } from "../../query/notes.js";
import { answerSql, sqlQuery } from "../../sql/tool.js";
import type { Engine } from "../../store/duckdb.js";
import type { StoredSource } from "../../store/segment-cache.js";
import { groupRecords, searchRecords } from "./answers.js";
import { infoOf } from "./info.js";
import type { Reading } from "./scan.js";

interface FilesOptions {
  engine: Engine;
  refresh: () => Promise<unknown>;
  /** A refresh that also checks every segment, and reads the files of a damaged one again. */
  repair: () => Promise<unknown>;
  /** This back end's sources, as of the latest refresh. */
  selected: () => StoredSource[];
  closing: AbortSignal;
}

/** The cache of log files, as a back end. */
export function filesBackend({ engine, refresh, repair, selected, closing }: FilesOptions): LogBackend {
  function read<T>(
    names: string[] | null,
    asked: AbortSignal,
    work: (reading: Reading) => Promise<T>,
  ): Promise<T> {
    return withSignal([asked, closing], async (signal) => {
      const attempt = (): Promise<T> => {
        const sources = names === null ? selected() : named(selected(), names);
        const gaps = sources.every(({ segments }) => segments.length === 0)
          ? gapsOf(sources.map(infoOf))
          : [];
        if (gaps.length > 0)
          throw new Error(`Nothing could be read, so nothing was searched. ${gaps.join(" ")}`);
        return work({ sources, signal, query: (sql, row) => engine.query(sql, row, signal) });
      };
      const before = segmentNames(selected());
      try {
        return await attempt();
      } catch (error) {
        if (signal.aborted || error instanceof InputError) throw error;
        await untilAborted(repair, signal);
        if (segmentNames(selected()) === before)
          throw new Error(`The logs could not be queried: ${messageOf(error)}`, { cause: error });
        return attempt();
      }
    });
  }

  return {
    isLocal: true,
    async sources() {
      await refresh();
      return selected().map(infoOf);
    },
    search: (query, { signal }) => read(query.sources, signal, (reading) => searchRecords(reading, query)),
    group: (query, { signal }) => read(query.sources, signal, (reading) => groupRecords(reading, query)),
    nativeQuery: defineTool({
      ...sqlQuery,
      redacted: true,
      run: (input, signal) =>
        answer(signal, () => read(null, signal, (reading) => answerSql(input, reading))),
    }),
  };
}

/** A refresh since the names were given may have divided a source, as `logs` into `logs/okta` and others. */
function named(stored: StoredSource[], names: string[]): StoredSource[] {
  const found = names.flatMap((name) => {
    const same = stored.filter(({ source }) => source.name === name);
    const now = same.length > 0 ? same : stored.filter(({ source }) => source.name.startsWith(`${name}/`));
    if (now.length === 0) throw new Error(`The source ${name} is no longer there.`);
    return now;
  });
  return stored.filter((source) => found.includes(source));
}

function segmentNames(stored: StoredSource[]): string {
  return stored.flatMap(({ segments }) => segments.map(({ name }) => name)).join();
}
