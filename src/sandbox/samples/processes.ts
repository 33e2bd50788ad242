import type { LogEntry, Random } from "./random.js";

export interface Process {
  host: string;
  user: string;
  pid: number;
  entityId: string;
  executable: string;
  command: string;
}

interface Overrides {
  user?: string;
  pid?: number;
}

/** Writes process events in the Elastic Common Schema. */
export interface ProcessLog {
  entries: LogEntry[];
  /** A process that was already running when the logs begin. */
  daemon(host: string, executable: string): Process;
  /** The command's first word is the program's path. */
  start(parent: Process, at: number, command: string, overrides?: Overrides): Process;
}

export function processLog(random: Random): ProcessLog {
  const entries: LogEntry[] = [];
  const daemons = new Map<string, Process>();
  return {
    entries,
    daemon(host, executable) {
      const key = `${host} ${executable}`;
      const daemon = daemons.get(key) ?? {
        host,
        user: "root",
        pid: random.int(400, 1200),
        entityId: random.hex(16),
        executable,
        command: executable,
      };
      daemons.set(key, daemon);
      return daemon;
    },
    start(parent, at, command, overrides = {}) {
      const [executable = command] = command.split(" ");
      const child: Process = {
        host: parent.host,
        user: overrides.user ?? parent.user,
        pid: overrides.pid ?? (parent.pid < 2000 ? random.int(2000, 30_000) : parent.pid + random.int(1, 40)),
        entityId: random.hex(16),
        executable,
        command,
      };
      entries.push({ at, record: startEvent(at, child, parent) });
      return child;
    },
  };
}

function startEvent(at: number, child: Process, parent: Process): object {
  return {
    "@timestamp": new Date(at).toISOString(),
    event: { category: "process", type: "start", action: "exec" },
    host: { name: child.host },
    user: { name: child.user },
    process: { ...processFields(child), parent: processFields(parent) },
  };
}

function processFields({ pid, entityId, executable, command }: Process): object {
  return { pid, entity_id: entityId, name: executable.split("/").at(-1), executable, command_line: command };
}
