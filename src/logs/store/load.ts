// Takes a cache from one manifest to the next.
import pLimit from "p-limit";
import type { Redactor } from "../../domain/redactor.js";
import { unique } from "../../domain/text.js";
import type { LogFile } from "../files.js";
import { prefetching } from "../prefetch.js";
import type { LogSourceSettings } from "../types.js";
import { bytesToRead, markNow, type PendingRead } from "./changes.js";
import { remove } from "./cleanup.js";
import { createIngest, type FileOutcome, type FileRead } from "./ingest.js";
import { type FileEntry, idsOf, type Manifest } from "./manifest.js";
import { BLOCK_ROWS, type Segment, segmentFiles } from "./segment.js";

const MAX_SMALL_SEGMENTS = 6;
const MAX_GAPS_PER_FILE = 20;
const MARKS_AT_ONCE = 16;

export interface Contents {
  manifest: Manifest;
  segments: Segment[];
}

/** A file that failed for a reason that may pass. */
export interface Failure {
  file: LogFile;
  gap: string;
  /** It took a download or a long read to find out. */
  costly: boolean;
}

/** Its manifest lists only the files whose stored records still hold. */
interface LoadJob extends Contents {
  folder: string;
  settings: LogSourceSettings;
  reads: PendingRead[];
  redactor: Redactor;
  signal: AbortSignal;
  save: (manifest: Manifest) => Promise<void>;
  onProgress: (bytes: number) => void;
}

/** Reads the files into new segments and publishes them. If it throws, the cache is as it was. */
export async function load(job: LoadJob): Promise<Contents & { failures: Failure[] }> {
  const { folder, reads, redactor, signal } = job;
  const files = new Map(job.manifest.files.map((entry) => [entry.id, entry]));
  const failures: Failure[] = [];
  const written: Segment[] = [];
  let published: Segment[] = [];
  let { nextFileId } = job.manifest;

  function fileRead(file: LogFile, id: number, bytes: number, own: Partial<FileRead["options"]>): FileRead {
    const { time = {}, mappings } = job.settings;
    const { path, label, family, size, fetch } = file;
    const options = { time, mappings, family, ...(!fetch && { end: size }), ...own };
    return { id, path, label, bytes, options, fetch };
  }

  const ingest = createIngest({ folder, firstRowId: job.manifest.nextRowId, redactor, signal });
  async function read(
    list: FileRead[],
    onProgress: LoadJob["onProgress"],
  ): Promise<Map<number, FileOutcome>> {
    if (list.length === 0) return new Map();
    const { segments, outcomes } = await ingest.read(list, onProgress);
    written.push(...segments);
    signal.throwIfAborted();
    return new Map(outcomes.map((outcome, index) => [list[index]?.id ?? 0, outcome]));
  }

  try {
    const fetched = prefetching(reads.map(({ file }) => file));
    const numbered = reads.map((pending) => ({ ...pending, id: pending.earlier?.id ?? nextFileId++ }));
    // A file that is written over in place while it is read would otherwise pass for one that has grown.
    const takeMarks = (): Promise<(string | null)[]> => pLimit(MARKS_AT_ONCE).map(numbered, markNow);
    const marksBefore = await takeMarks();
    const bodies = await read(
      numbered.map((pending, index) => {
        const { file, id, earlier } = pending;
        const own = { resume: earlier?.resume ?? undefined, holdBack: !file.fetch };
        return fileRead(fetched[index] ?? file, id, bytesToRead(pending), own);
      }),
      job.onProgress,
    );

    // Tails get segments of their own, so that dropping one rewrites next to nothing.
    const tailReads = new Map<number, FileRead>();
    for (const { id, file } of numbered) {
      const body = bodies.get(id);
      const { heldBack, resume } = body && "summary" in body && !file.fetch ? body.summary : {};
      if (heldBack && resume)
        tailReads.set(id, fileRead(file, nextFileId++, file.size - resume.offset, { resume }));
    }
    const tails = await read([...tailReads.values()], () => undefined);

    const marks = (await takeMarks()).map((mark, index) => (mark === marksBefore[index] ? mark : null));
    for (const [index, pending] of numbered.entries()) {
      const { id, earlier } = pending;
      const [body, tailId] = [bodies.get(id), tailReads.get(id)?.id];
      if (!body) continue;
      const tail = tailId === undefined ? undefined : { id: tailId, outcome: tails.get(tailId) };
      const settled = settle(pending, marks[index] ?? null, body, tail);
      if ("gap" in settled) {
        failures.push(settled);
        if (!earlier || body.kinds.length > 0) files.delete(id);
      } else {
        files.set(id, settled);
      }
    }

    const wanted = new Set([...files.values()].flatMap(idsOf));
    const all = [...job.segments, ...written];
    const stale = all.filter((segment) => segment.files.some((id) => !wanted.has(id)));
    // Those just written are left, since one may be a tail that the next load drops.
    const retired = unique([
      ...stale,
      ...segmentsToMerge(job.segments.filter((old) => !stale.includes(old))),
    ]);
    const useful = retired.filter((segment) => segment.files.some((id) => wanted.has(id)));
    const repacked = await ingest.repack(useful, wanted);
    written.push(...repacked.segments);

    const segments = [...job.segments, ...written].filter((segment) => !retired.includes(segment));
    const manifest = {
      ...job.manifest,
      files: [...files.values()],
      segments: segments.map((segment) => ({ name: segment.name, files: segment.files })),
      nextFileId,
      nextRowId: repacked.nextRowId,
    };
    await job.save(manifest);
    published = segments;
    return { manifest, segments, failures };
  } finally {
    await remove(written.filter((segment) => !published.includes(segment)).flatMap(segmentFiles));
  }
}

/** What to remember of a file that was read. */
function settle(
  { file, earlier, id }: PendingRead & { id: number },
  mark: string | null,
  body: FileOutcome,
  tail?: { id: number; outcome: FileOutcome | undefined },
): FileEntry | Failure {
  const { fetch, datedUntil: _datedUntil, ...known } = file;
  if ("failure" in body) {
    const nothing = { kinds: [], resume: null, skipped: 0, gaps: [], assumptions: [] };
    if (body.refused && !earlier && mark !== null)
      return { ...known, id, mark, ...nothing, refusal: body.failure };
    return { file, gap: body.failure, costly: fetch !== undefined || body.kinds.length > 0 };
  }
  const rest = tail?.outcome;
  if (rest && "failure" in rest) return { file, gap: rest.failure, costly: true };
  if (mark === null) return { file, gap: `${file.label} was replaced while it was read.`, costly: false };

  const { resume, skipped, gaps, assumptions } = body.summary;
  return {
    ...known,
    id,
    mark,
    resume,
    kinds: unique([...(earlier?.kinds ?? []), ...body.kinds, ...(rest?.kinds ?? [])]),
    skipped: (earlier?.skipped ?? 0) + skipped,
    gaps: unique([...(earlier?.gaps ?? []), ...gaps]).slice(-MAX_GAPS_PER_FILE),
    tail: tail &&
      rest && {
        id: tail.id,
        hasGrown: earlier !== undefined,
        skipped: rest.summary.skipped,
        gaps: rest.summary.gaps,
      },
    assumptions: unique([...(earlier?.assumptions ?? []), ...assumptions]),
    refusal: null,
  };
}

/**
 * The small segments of each kind that has many. One that outweighs all the smaller ones together is left, or a
 * growing log would be written again for every few lines.
 */
export function segmentsToMerge<Part extends Pick<Segment, "kind" | "rows" | "full">>(
  segments: Part[],
): Part[] {
  return unique(segments.map(({ kind }) => kind)).flatMap((kind) => {
    const small = segments.filter((segment) => segment.kind === kind && !segment.full);
    const sizes = small.map(({ rows }) => rows).toSorted((a, b) => a - b);
    let [below, largest] = [0, 0];
    for (const rows of sizes) {
      if (rows <= Math.max(below, BLOCK_ROWS)) largest = rows;
      below += rows;
    }
    const merged = small.filter(({ rows }) => rows <= largest);
    return merged.length > MAX_SMALL_SEGMENTS ? merged : [];
  });
}
