import { useId, type ReactNode } from "react";
import { initialValueOf, type Button, type Control, type InputBlock } from "../../slack/block-kit.js";
import type { MessageRef } from "../../slack/records.js";
import type { Workspace } from "../server.js";
import { useSession } from "../session.js";
import { Link } from "./link.js";
import { plainTextOf } from "./rich-text.js";

/** The message or view that blocks are in. Undefined for another app's message: its buttons do nothing. */
export type Surface = MessageRef | { id: string } | undefined;

interface Place {
  on: Surface;
  blockId: string;
}

function BlockButton({ button, on, blockId }: Place & { button: Button }): ReactNode {
  const { user, act } = useSession();
  const { action_id: actionId, value, url, confirm } = button;
  const className = `button ${button.style ?? ""}`;
  const label = plainTextOf(button.text);

  function click(): void {
    if (!on || !actionId || (confirm && !window.confirm(plainTextOf(confirm.text)))) return;
    void act({ type: "click", user, on, button: { actionId, blockId, value } });
  }

  if (url) {
    return (
      <Link url={url} className={className}>
        {label}
      </Link>
    );
  }
  return (
    <button
      type="button"
      className={className}
      aria-label={button.accessibility_label}
      disabled={!on}
      onClick={click}
    >
      {label}
    </button>
  );
}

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

function choicesOf({ element }: InputBlock, workspace: Workspace): { id: string; name: string }[] {
  if ("options" in element) return element.options.map(({ value, text }) => ({ id: value, name: text.text }));
  return element.type === "users_select" ? workspace.users : workspace.channels;
}

interface FieldProps {
  block: InputBlock;
  name: string;
  error: string | undefined;
}

export function Field({ block, name, error }: FieldProps): ReactNode {
  const { workspace } = useSession();
  const id = useId();
  const { element, hint } = block;
  const placeholder = element.placeholder?.text;
  const shared = {
    id,
    name,
    defaultValue: initialValueOf(block),
    "aria-invalid": error !== undefined,
    "aria-describedby": `${id}-help`,
  };

  function control(): ReactNode {
    if (element.type === "plain_text_input" && element.multiline) {
      return <textarea {...shared} rows={5} placeholder={placeholder} />;
    }
    if (element.type === "plain_text_input") return <input {...shared} placeholder={placeholder} />;
    return (
      <select {...shared}>
        <option value="">{placeholder}</option>
        {choicesOf(block, workspace).map((choice) => (
          <option key={choice.id} value={choice.id}>
            {choice.name}
          </option>
        ))}
      </select>
    );
  }

  return (
    <div className="field">
      <label htmlFor={id}>
        {plainTextOf(block.label)}
        {block.optional && <span className="muted"> (optional)</span>}
      </label>
      {control()}
      <p id={`${id}-help`} className={error ? "error" : "muted"} aria-live="polite">
        {error ?? (hint && plainTextOf(hint))}
      </p>
    </div>
  );
}
