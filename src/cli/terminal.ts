import { Presets, SingleBar } from "cli-progress";

const BAR_DELAY_MS = 700;

/** Control characters in an alert or a log must not drive the terminal. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, (character) =>
    "\n\t".includes(character) ? character : "\ufffd",
  );
}

export function print(text: string): void {
  process.stdout.write(`${printable(text)}\n`);
}

export function printJson(value: unknown): void {
  // JSON escapes only the first 32 control characters.
  const escaped = (character: string): string =>
    `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const text = JSON.stringify(value, null, 2).replace(/[\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g, escaped);
  process.stdout.write(`${text}\n`);
}

/** Progress and warnings go to standard error, which keeps standard output fit for a pipe. */
export function tell(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}

/** Rows as columns of equal width. */
export function table(rows: readonly (readonly string[])[]): string {
  const width = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  const widths = rows[0]?.map((_, column) => width(column)) ?? [];
  return rows
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join("  ")
        .trimEnd(),
    )
    .join("\n");
}

/** A bar that appears only on a terminal, and only once loading has taken a while. */
export function loadingBar(): { update: (doneBytes: number, totalBytes: number) => void; stop(): void } {
  const format = "Reading logs {bar} {percentage}% of {total} MB, {eta_formatted} left";
  const bar = new SingleBar(
    { format, stream: process.stderr, clearOnComplete: true, barsize: 24 },
    Presets.shades_classic,
  );
  const startedAt = Date.now();
  const megabytes = (bytes: number): number => Math.ceil(bytes / 2 ** 20);
  let state: "waiting" | "shown" | "stopped" = "waiting";

  return {
    update(doneBytes, totalBytes) {
      if (state === "waiting" && Date.now() - startedAt > BAR_DELAY_MS) {
        state = "shown";
        bar.start(megabytes(totalBytes), megabytes(doneBytes));
      }
      if (state === "shown") bar.update(megabytes(doneBytes));
    },
    stop() {
      if (state === "shown") bar.stop();
      state = "stopped";
    },
  };
}

/** Aborted by the first signal to end. A later one, as npm and the terminal both send, changes nothing. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.on(name, () => {
      controller.abort();
      setTimeout(() => process.exit(1), 30_000).unref();
    });
  }
  return controller.signal;
}
