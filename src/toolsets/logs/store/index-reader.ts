import { type FileHandle, open } from "node:fs/promises";
import { HEX_CHARACTERS } from "./index-writer.js";
import type { Segment } from "./segment.js";

const NEWLINE = 10;

/** Folded text with no separator in it, to be found anywhere inside a token. */
export interface Probe {
  text: string;
  /** The token must match this too. */
  pattern?: RegExp;
}

/** Exactly the rows that satisfy every probe, in no order. */
export async function lookUp(
  segment: Pick<Segment, "indexPath" | "index">,
  probes: Probe[],
): Promise<number[]> {
  const file = await open(segment.indexPath);
  try {
    const { tokens, wordBytes, dictionaryBytes } = segment.index;
    const needsHexIds = probes.some(({ text }) => HEX_CHARACTERS.test(text));
    const dictionary = await readBytes(file, 0, needsHexIds ? dictionaryBytes : wordBytes);
    const hits: number[][] = [];
    for (const probe of probes) {
      const positions = findTokens(dictionary, probe);
      if (positions.length === 0) return [];
      hits.push(positions);
    }

    const tableBytes = await readBytes(file, dictionaryBytes, 8 * (tokens + 1));
    const table = new Uint32Array(tableBytes.buffer);
    let rows: Set<number> | undefined;
    for (const positions of hits) {
      const spans = positions.map((position) => postingSpan(table, position));
      rows = await readPostings(file, dictionaryBytes + tableBytes.length, spans, rows);
    }
    return [...(rows ?? [])];
  } finally {
    await file.close();
  }
}

/** Where each matching token starts, in order. */
function findTokens(dictionary: Buffer, { text, pattern }: Probe): number[] {
  const needle = Buffer.from(text);
  const starts: number[] = [];
  let found = dictionary.indexOf(needle);
  while (found !== -1) {
    const start = dictionary.lastIndexOf(NEWLINE, found) + 1;
    const end = dictionary.indexOf(NEWLINE, found);
    if (end === -1) throw new Error("The index is damaged.");
    if (!pattern || pattern.test(dictionary.toString("utf8", start, end))) starts.push(start);
    found = dictionary.indexOf(needle, end);
  }
  return starts;
}

type Span = [start: number, end: number];

function postingSpan(table: Uint32Array, textStart: number): Span {
  let low = 0;
  let high = table.length / 2 - 1;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((table[2 * middle] ?? 0) < textStart) low = middle + 1;
    else high = middle;
  }
  return [table[2 * low + 1] ?? 0, table[2 * low + 3] ?? 0];
}

async function readPostings(
  file: FileHandle,
  offset: number,
  spans: Span[],
  among: Set<number> | undefined,
): Promise<Set<number>> {
  const first = spans[0]?.[0] ?? 0;
  const last = spans.at(-1)?.[1] ?? 0;
  const postings = new Uint16Array((await readBytes(file, offset + 2 * first, 2 * (last - first))).buffer);
  const rows = new Set<number>();
  for (const [start, end] of spans) {
    for (const row of postings.subarray(start - first, end - first))
      if (!among || among.has(row)) rows.add(row);
  }
  return rows;
}

/** The buffer is not pooled, so a typed array can be laid over it. */
async function readBytes(file: FileHandle, position: number, length: number): Promise<Buffer> {
  const buffer = Buffer.allocUnsafeSlow(length);
  const { bytesRead } = await file.read(buffer, 0, length, position);
  if (bytesRead < length) throw new Error("The index is cut short.");
  return buffer;
}
