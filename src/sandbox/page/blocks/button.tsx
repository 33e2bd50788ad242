import type { ReactNode } from "react";
import { Dialog } from "../../../web/page/shared/dialog.js";
import { actionIdOf, type Button } from "../../slack/block-kit.js";
import type { MessageRef } from "../../slack/records.js";
import { useSession } from "../session.js";
import { Link } from "./link.js";
import { plainTextOf, Text } from "./rich-text.js";

/** The message or view that blocks are in. Undefined for another app's message: only its links work. */
export type Surface = MessageRef | { id: string } | undefined;

export interface Place {
  on: Surface;
  blockId: string;
}

export function valuesOf(form: HTMLFormElement | null): Record<string, string> {
  const values: Record<string, string> = {};
  for (const [name, value] of new FormData(form ?? undefined))
    if (typeof value === "string") values[name] = value;
  return values;
}

type FaceProps = Pick<Button, "text" | "style" | "url" | "accessibility_label"> & { onClick?: () => void };

function Face({ text, style, url, accessibility_label, onClick }: FaceProps): ReactNode {
  const shared = { className: `button ${style ?? ""}`, onClick, children: plainTextOf(text) };
  if (url) return <Link url={url} {...shared} />;
  return <button type="button" aria-label={accessibility_label} disabled={!onClick} {...shared} />;
}

export function BlockButton({ button, on, blockId }: Place & { button: Button }): ReactNode {
  const { user, act, showDialog } = useSession();
  const { value, url, confirm } = button;
  const close = (): void => showDialog(null);

  function press(): void {
    close();
    if (!on) return;
    const values = valuesOf(document.forms.namedItem("id" in on ? on.id : ""));
    void act({ type: "click", user, on, button: { actionId: actionIdOf(button), blockId, value }, values });
  }

  if (!confirm) return <Face {...button} onClick={on && press} />;
  const dialog = (
    <Dialog title={plainTextOf(confirm.title)} onClose={close}>
      <div className="dialog-body">
        <Text object={confirm.text} />
      </div>
      <footer>
        <Face text={confirm.deny} onClick={close} />
        <Face text={confirm.confirm} style={confirm.style ?? "primary"} url={url} onClick={press} />
      </footer>
    </Dialog>
  );
  return <Face {...button} url={undefined} onClick={on && (() => showDialog(dialog))} />;
}
