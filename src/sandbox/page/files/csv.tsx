import { parse } from "csv-parse/browser/esm/sync";
import type { ReactNode } from "react";
import { Table } from "../blocks/table.js";

const SHOWN_ROWS = 200;

/** Throws when the text is not CSV. */
export function csvPreview(text: string): ReactNode {
  const withHeader = SHOWN_ROWS + 1;
  const rows = parse(text, { relax_column_count: true, skip_empty_lines: true, to: withHeader + 1 });
  return (
    <>
      {rows.length > withHeader && (
        <p className="muted">These are the first {SHOWN_ROWS} rows. Download the file for the rest.</p>
      )}
      <Table
        rows={rows.slice(0, withHeader).map((row) => row.map((cell) => ({ type: "raw_text", text: cell })))}
        column_settings={rows[0]?.map(() => ({ is_wrapped: true }))}
      />
    </>
  );
}
