import { z } from "zod";
import { checkIndicators } from "../../domain/intel-queries.js";
import { defineTool, type Toolset, type ToolsetState } from "../../domain/tools.js";
import { fileProblem, findFiles, readTextFile } from "../text-files.js";
import { check, describeLibrary, gapsOf, type Library } from "./check.js";
import { readList, type ThreatList } from "./list.js";

export const intelSettings = z.strictObject({
  /** Files or folders. */
  paths: z.array(z.string().min(1)).min(1),
});
export type IntelSettings = z.infer<typeof intelSettings>;

const MAX_LIST_MEGABYTES = 128;
/** What comes with a feed that was cloned or unpacked, and is not a list. */
const NOT_A_LIST = /\.md$|(?:^|\/)(?:readme|licen[cs]e)(?:\.txt)?$/i;

export function createIntelToolset(name: string, settings: IntelSettings): Toolset {
  let loaded = new Map<string, ThreatList>();
  let loading: Promise<Library> | null = null;

  async function load(): Promise<Library> {
    const { files, problems } = await findFiles(settings.paths, (file) => !NOT_A_LIST.test(file));
    const current = new Map<string, ThreatList>();
    for (const file of files) {
      const key = `${file.path}:${file.version}`;
      try {
        const list =
          loaded.get(key) ?? (await readList(file.name, await readTextFile(file, MAX_LIST_MEGABYTES)));
        current.set(key, list);
      } catch (error) {
        problems.push(fileProblem(file.path, error));
      }
    }
    loaded = current;
    const lists = [...current.values()];
    const unreadable = lists.flatMap((list) => (list.size === 0 && list.gap ? [list.gap] : []));
    return { lists: lists.filter((list) => list.size > 0), failures: [...problems, ...unreadable] };
  }

  /** Cases that run side by side share one load. */
  function refresh(): Promise<Library> {
    loading ??= load().finally(() => {
      loading = null;
    });
    return loading;
  }

  const tool = defineTool({ ...checkIndicators, run: async ({ values }) => check(await refresh(), values) });

  async function open(): Promise<ToolsetState> {
    const library = await refresh();
    if (library.lists.length > 0) {
      const summary = `${describeLibrary(library)}.`;
      return { status: "ready", summary, gaps: gapsOf(library), tools: [tool] };
    }
    if (library.failures.length > 0) {
      const summary = `No threat list could be read. ${library.failures.slice(0, 5).join(" ")}`;
      return { status: "down", summary, gaps: [], tools: [] };
    }
    const summary = `There are no indicators in ${settings.paths.join(", ")}. Add a text or CSV list.`;
    return { status: "empty", summary, gaps: [], tools: [] };
  }

  return { name, kind: "intel", open, close: async () => loaded.clear() };
}
