import type { ReactNode } from "react";
import { WORKSPACE_URL } from "../../slack/directory.js";
import { linkedMessage } from "../../slack/permalink.js";
import { useSession } from "../session.js";

interface LinkProps {
  url: string | undefined;
  className?: string;
  onClick?: () => void;
  children: ReactNode;
}

/** A link to a sandbox message opens its thread. Only web and mail addresses become other links. */
export function Link({ url = "", className, onClick, children }: LinkProps): ReactNode {
  const { openThread } = useSession();
  const message = linkedMessage(url);
  if (message) {
    const open = (event: { preventDefault: () => void }): void => {
      event.preventDefault();
      openThread(message);
      onClick?.();
    };
    return (
      <a href="/" className={className} onClick={open}>
        {children}
      </a>
    );
  }
  if (!/^(https?:\/\/|mailto:)/i.test(url) || url.startsWith(WORKSPACE_URL)) return children;
  return (
    <a
      href={url}
      className={className}
      title={url}
      target="_blank"
      rel="noopener noreferrer"
      onClick={onClick}
    >
      {children}
    </a>
  );
}
