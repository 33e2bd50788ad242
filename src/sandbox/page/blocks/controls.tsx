import { useId, type ReactNode } from "react";
import type { Control, InputBlock } from "../../slack/block-kit.js";
import { BlockButton, type Place } from "./button.js";
import { plainTextOf } from "./rich-text.js";

/** An image is never fetched, since its address could be anywhere. */
export function ImageText({ alt }: { alt: string }): ReactNode {
  return <span className="muted">[image: {alt}]</span>;
}

export function BlockControl({ control, ...place }: Place & { control: Control }): ReactNode {
  if (control.type === "button") return <BlockButton button={control} {...place} />;
  if (control.type === "image") return <ImageText alt={control.alt_text} />;
  return (
    <button type="button" className="button" disabled>
      {control.placeholder?.text ?? "Menu"}
    </button>
  );
}

interface FieldProps {
  block: InputBlock;
  name: string;
  error: string | undefined;
}

export function Field({ block, name, error }: FieldProps): ReactNode {
  const id = useId();
  const { element, hint } = block;
  const shared = {
    id,
    name,
    defaultValue: element.initial_value,
    placeholder: element.placeholder?.text,
    "aria-invalid": error !== undefined,
    "aria-describedby": `${id}-help`,
  };

  return (
    <div className="field">
      <label htmlFor={id}>
        {plainTextOf(block.label)}
        {block.optional && <span className="muted"> (optional)</span>}
      </label>
      {element.multiline ? <textarea {...shared} rows={5} /> : <input {...shared} />}
      <p id={`${id}-help`} className={error ? "error" : "muted"} aria-live="polite">
        {error ?? (hint && plainTextOf(hint))}
      </p>
    </div>
  );
}
