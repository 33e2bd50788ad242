import type { ReactNode } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import { ImageText } from "../blocks/controls.js";
import { Link } from "../blocks/link.js";
import { ScrollingTable } from "../blocks/table.js";

/** HTML stays text, and no image is fetched. */
export function markdownPreview(text: string): ReactNode {
  const components: Components = {
    // A bare address may be an intruder's, so only `[label](address)` becomes a link.
    a: ({ node, href, children }) =>
      text[node?.position?.start.offset ?? -1] === "[" ? <Link url={href}>{children}</Link> : children,
    img: ({ alt = "" }) => <ImageText alt={alt} />,
    table: ScrollingTable,
  };
  return (
    <div className="text markdown">
      <ReactMarkdown remarkPlugins={[remarkGfm]} components={components}>
        {text}
      </ReactMarkdown>
    </div>
  );
}
