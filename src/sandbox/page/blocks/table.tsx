import type { ReactNode } from "react";
import type { TableBlock } from "../../slack/block-kit.js";
import { RichText } from "./rich-text.js";

/** A table that is wider than its place scrolls sideways, by touch or by keyboard. */
export function ScrollingTable({ children }: { children?: ReactNode }): ReactNode {
  return (
    <div className="table" role="group" aria-label="Table" tabIndex={0}>
      <table>{children}</table>
    </div>
  );
}

export function Table({ rows, column_settings = [] }: Omit<TableBlock, "type">): ReactNode {
  return (
    <ScrollingTable>
      <tbody>
        {rows.map((row, rowIndex) => (
          <tr key={rowIndex}>
            {row.map((cell, index) => {
              const Cell = rowIndex === 0 ? "th" : "td";
              const { align, is_wrapped } = column_settings[index] ?? {};
              return (
                <Cell key={index} className={is_wrapped ? "" : "unwrapped"} style={{ textAlign: align }}>
                  {cell.type === "rich_text" ? <RichText parts={cell.elements} /> : cell.text}
                </Cell>
              );
            })}
          </tr>
        ))}
      </tbody>
    </ScrollingTable>
  );
}
