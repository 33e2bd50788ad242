import type { Reply } from "../../domain/case.js";
import { replyVerb } from "../../report/wording.js";
import { bullets, type Group } from "./layout.js";
import { bold, inline, type Phrase } from "./spans.js";

/** What came of people's replies. */
export function repliesGroup(replies: Reply[], rank: number): Group {
  return { title: [bold("Heard")], items: bullets(rank, replies.map(replyLine)), most: 6 };
}

function replyLine(reply: Reply): Phrase[] {
  // The reply is in the thread in full, so quoting only its start leaves nothing out.
  const start = inline(reply.text, 80).text;
  const words = reply.kind === "deletion" || start === "" ? "" : ` “${start}”`;
  const outcome = inline(reply.outcome?.text ?? "", 300);
  return [inline(reply.author.name, 60), ` ${replyVerb(reply)}${words} → `, outcome];
}
