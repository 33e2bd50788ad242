import { z } from "zod";
import { IDS, WORKSPACE_URL } from "../directory.js";
import { OUR_BOT, postMessage } from "../messages.js";
import type { JsonObject, UploadedFile } from "../records.js";
import { SlackRefusal } from "../refusal.js";
import { changed, joinedChannel, newId, requireScope, type Workspace } from "../workspace.js";
import { optional, read, required, type Method } from "./method.js";

function fileOnWire({ id, name, title, content }: UploadedFile): JsonObject {
  const permalink = `${WORKSPACE_URL}files/${IDS.botUser}/${id}/${encodeURIComponent(name)}`;
  return { id, name, title, size: Buffer.byteLength(content), mimetype: "text/plain", permalink };
}

/** The second of the three steps. */
export function receiveUpload(workspace: Workspace, id: string, content: string): JsonObject {
  const upload = workspace.uploads.get(id);
  if (!upload) throw new SlackRefusal("file_not_found");
  upload.content = content;
  return {};
}

export const fileMethods: Record<string, Method> = {
  "files.getUploadURLExternal"({ workspace, args }) {
    requireScope(workspace, "files:write");
    const { filename } = read(args, { filename: required, length: z.coerce.number().int().min(1) });
    const id = newId("F");
    workspace.uploads.set(id, { name: filename });
    return { file_id: id, upload_url: `${workspace.origin}/upload/${id}` };
  },

  "files.completeUploadExternal"({ workspace, args, echo }) {
    requireScope(workspace, "files:write");
    const { channel_id, thread_ts, initial_comment, ...listed } = read(args, {
      files: z.array(z.object({ id: required, title: optional })).min(1),
      channel_id: optional,
      thread_ts: optional,
      initial_comment: optional,
    });
    const files = listed.files.map(({ id, title }): UploadedFile => {
      const { name, content } = workspace.uploads.get(id) ?? {};
      if (name === undefined || content === undefined) throw new SlackRefusal("file_not_found");
      return { id, name, title: title ?? name, content, channel: channel_id, thread_ts };
    });
    if (channel_id) {
      joinedChannel(workspace, channel_id);
      const share = { subtype: "file_share", text: initial_comment, files: files.map(fileOnWire), thread_ts };
      echo(postMessage(workspace, channel_id, { ...OUR_BOT, ...share }).events);
    }
    for (const { id } of files) workspace.uploads.delete(id);
    workspace.files.push(...files);
    changed(workspace);
    return { files: files.map(fileOnWire) };
  },
};
