import { pino } from "pino";
import { z } from "zod";
import type { Logger } from "../../domain/logger.js";

const entrySchema = z.looseObject({ level: z.string(), time: z.string(), msg: z.string() });

/** Writes to standard error: a line for a person at a terminal, and otherwise JSON. */
export function createLogger(level: string): Logger {
  const options = {
    level,
    base: null,
    timestamp: pino.stdTimeFunctions.isoTime,
    formatters: { level: (label: string) => ({ level: label }) },
  };
  return pino(options, {
    write: (line) => process.stderr.write(process.stderr.isTTY ? readable(line) : line),
  });
}

function readable(line: string): string {
  const { level, time, msg, ...details } = entrySchema.parse(JSON.parse(line));
  const rest = Object.entries(details).map(([name, value]) => ` ${name}=${JSON.stringify(value)}`);
  return `${time.slice(11, 19)} ${level} ${msg}${rest.join("")}\n`;
}
