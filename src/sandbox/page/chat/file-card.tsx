import { useEffect, useState, type ReactNode } from "react";
import { z } from "zod";
import { Dialog } from "../../../web/page/shared/dialog.js";
import { Icon } from "../../../web/page/shared/icon.js";
import { fileUrl } from "../server.js";

const sharedFile = z.object({ id: z.string(), name: z.string(), title: z.string() });

/** The code for a format is fetched only when such a file is opened. */
async function formatted(name: string, text: string): Promise<ReactNode> {
  if (/\.md$/i.test(name)) return (await import("../files/markdown.js")).markdownPreview(text);
  if (/\.csv$/i.test(name)) return (await import("../files/csv.js")).csvPreview(text);
  return undefined;
}

async function load(id: string, name: string): Promise<ReactNode> {
  const response = await fetch(fileUrl(id));
  if (!response.ok) throw new Error(response.statusText);
  const text = await response.text();
  return (await formatted(name, text).catch(() => undefined)) ?? <pre className="file-text">{text}</pre>;
}

function Preview({ id, name }: { id: string; name: string }): ReactNode {
  const [content, setContent] = useState<ReactNode>("Loading…");
  useEffect(() => {
    load(id, name).then(setContent, () => setContent("The file could not be loaded."));
  }, [id, name]);
  return (
    <div className="dialog-body column" tabIndex={0} data-first-focus>
      {content}
    </div>
  );
}

export function FileCard({ value }: { value: unknown }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const file = sharedFile.safeParse(value).data;
  if (!file) return null;
  return (
    <>
      <button
        type="button"
        className="file row card"
        aria-label={`Open ${file.name}`}
        onClick={() => setOpen(true)}
      >
        <Icon name="file" />
        <span>
          <strong>{file.title}</strong>
          <span className="muted">{file.name}</span>
        </span>
      </button>
      {isOpen && (
        <Dialog title={file.title} className="preview" onClose={() => setOpen(false)}>
          <Preview id={file.id} name={file.name} />
          <footer>
            <a className="button" href={fileUrl(file.id)} download>
              Download
            </a>
          </footer>
        </Dialog>
      )}
    </>
  );
}
