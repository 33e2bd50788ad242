import { useEffect, useRef, type ReactNode } from "react";
import { IconButton } from "../../web/page/shared/icon.js";

export function Toast({ text, onDismiss }: { text: string; onDismiss: () => void }): ReactNode {
  const element = useRef<HTMLDivElement>(null);
  // Only a popover can lie over an open dialog.
  useEffect(() => element.current?.showPopover(), []);
  return (
    <div ref={element} className="toast" popover="manual" role="alert">
      <span>{text}</span>
      <IconButton icon="close" label="Dismiss" onClick={onDismiss} />
    </div>
  );
}
