import { useMemo, type ReactNode } from "react";
import { blockIdOf, blockSchema, type Block } from "../../slack/block-kit.js";
import type { Surface } from "./button.js";
import { BlockControl, Field, ImageText } from "./controls.js";
import { plainTextOf, RichText, Text } from "./rich-text.js";
import { Table } from "./table.js";

interface BlockProps {
  block: Block;
  blockId: string;
  on: Surface;
  error: string | undefined;
}

function OneBlock({ block, blockId, on, error }: BlockProps): ReactNode {
  switch (block.type) {
    case "header":
      return <h3>{plainTextOf(block.text)}</h3>;
    case "divider":
      return <hr />;
    case "rich_text":
      return <RichText parts={block.elements} />;
    case "table":
      return <Table {...block} />;
    case "markdown":
      return <div className="text">{block.text}</div>;
    case "image":
      return <ImageText alt={block.alt_text} />;
    case "input":
      return <Field block={block} name={blockId} error={error} />;
    case "section":
      return (
        <div className="section">
          <div>
            {block.text && <Text object={block.text} />}
            {block.fields && (
              <div className="fields">
                {block.fields.map((field, index) => (
                  <Text key={index} object={field} />
                ))}
              </div>
            )}
          </div>
          {block.accessory && <BlockControl control={block.accessory} on={on} blockId={blockId} />}
        </div>
      );
    case "context":
      return (
        <div className="context wrap muted">
          {block.elements.map((item, index) =>
            item.type === "image" ? (
              <ImageText key={index} alt={item.alt_text} />
            ) : (
              <Text key={index} object={item} />
            ),
          )}
        </div>
      );
    case "actions":
      return (
        <div className="actions wrap">
          {block.elements.map((control, index) => (
            <BlockControl key={index} control={control} on={on} blockId={blockId} />
          ))}
        </div>
      );
  }
}

interface BlocksProps {
  blocks: readonly unknown[];
  on?: Surface;
  /** A form's errors by block id. */
  errors?: Record<string, string>;
}

export function Blocks({ blocks, on, errors }: BlocksProps): ReactNode {
  const parsed = useMemo(() => blocks.map((block) => blockSchema.safeParse(block).data), [blocks]);
  return (
    <div className="blocks column">
      {parsed.map((block, index) => {
        if (!block) {
          return (
            <p key={index} className="muted">
              [a block that the sandbox cannot show]
            </p>
          );
        }
        const blockId = blockIdOf(block, index);
        // When a view is updated, what was typed stays with the input of the same id.
        const key = block.type === "input" ? blockId : index;
        return <OneBlock key={key} block={block} blockId={blockId} on={on} error={errors?.[blockId]} />;
      })}
    </div>
  );
}
