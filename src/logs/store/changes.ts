import { stat } from "node:fs/promises";
import { inodeOf, type LogFile, markOf } from "../files.js";
import type { FileEntry } from "./manifest.js";

export interface PendingRead {
  file: LogFile;
  /** Present when the file has only grown, and reading carries on from where this stopped. */
  earlier?: FileEntry;
}

export interface Changes {
  /** Files whose stored records still hold, under their present names. */
  kept: FileEntry[];
  reads: PendingRead[];
  /** Whether any file that was read has since gone, or been renamed or replaced. */
  any: boolean;
}

/** Compares what is on disk with what was read. A file is followed through a rename by its inode. */
export async function findChanges(files: LogFile[], entries: FileEntry[]): Promise<Changes> {
  const byPath = new Map(entries.map((entry) => [entry.path, entry]));
  const byInode = new Map(entries.map((entry) => [entry.inode, entry]));
  const kept = new Map<number, FileEntry>();
  const touched: LogFile[] = [];
  for (const file of files) {
    const entry = byPath.get(file.path);
    if (entry && isUntouched(file, entry) && isNamedAlike(file, entry)) kept.set(entry.id, entry);
    else touched.push(file);
  }

  const reads: PendingRead[] = [];
  for (const file of touched) {
    const candidates = [byInode.get(file.inode), byPath.get(file.path)].filter(
      (entry) => entry !== undefined,
    );
    const unclaimed = candidates.filter((entry) => !kept.has(entry.id));
    const earlier = file.fetch ? undefined : await findEarlier(file, unclaimed);
    if (!earlier) {
      reads.push({ file });
    } else if (earlier.size === file.size) {
      kept.set(earlier.id, { ...earlier, ...file });
    } else {
      kept.set(earlier.id, earlier);
      reads.push({ file, earlier });
    }
  }
  return { kept: [...kept.values()], reads, any: entries.some((entry) => kept.get(entry.id) !== entry) };
}

export function bytesToRead({ file, earlier }: PendingRead): number {
  return Math.max(0, file.size - (earlier?.resume?.offset ?? 0));
}

function isUntouched(file: LogFile, entry: FileEntry): boolean {
  return isSameContent(file, entry) && file.inode === entry.inode && file.changedMs === entry.changedMs;
}

function isSameContent(file: LogFile, entry: FileEntry): boolean {
  return file.size === entry.size && file.modifiedMs === entry.modifiedMs;
}

/** Records that no mapping knows are named for their file's family, which its neighbours or a rename can change. */
function isNamedAlike(file: LogFile, { family, kinds }: FileEntry): boolean {
  return file.family === family || !kinds.some((kind) => kind.endsWith(`/${family}`));
}

/** The mark of a file that is to be read. Null if it was rotated or replaced since it was listed. */
export async function markNow({ file, earlier }: PendingRead): Promise<string | null> {
  if (file.fetch) return "";
  try {
    const [mark, stats] = await Promise.all([markOf(file.path, file.size), stat(file.path)]);
    const isSame = inodeOf(file.path, stats) === file.inode && stats.size >= file.size;
    return isSame && (!earlier || (await markOf(file.path, earlier.size)) === earlier.mark) ? mark : null;
  } catch {
    return null;
  }
}

async function findEarlier(file: LogFile, candidates: FileEntry[]): Promise<FileEntry | undefined> {
  for (const entry of candidates) {
    if (entry.refusal !== null || !isNamedAlike(file, entry)) continue;
    const hasGrown = entry.resume !== null && file.size > entry.size && file.size >= entry.resume.offset;
    if (!hasGrown && !isSameContent(file, entry)) continue;
    if ((await markOf(file.path, entry.size).catch(() => null)) === entry.mark) return entry;
  }
  return undefined;
}
