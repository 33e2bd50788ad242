// Parts an alert's text by how much of it may vary between repeats.
import { oneLine } from "../../domain/text.js";
import { LONE_LABEL } from "../entities/labelled.js";
import { isToolLink } from "./links.js";
import { label } from "./patterns.js";

export interface Piece {
  /** `unsure` words may be a command. `exact` ones are a quoted value, a path or a reported URL. */
  kind: "prose" | "unsure" | "command" | "exact" | "tool_link";
  text: string;
}

const COMMAND_LABEL = label(
  "[a-z]{0,20}(?:command|cmd)(?:[ _-]?line)?s?|proctitle|arg[sv]|arguments|script(?:[ _]?block)?(?:[ _]?text)?|query|sql",
);
const COMMAND_START = new RegExp(String.raw`${COMMAND_LABEL}|^(?:\$|PS>) |\bCMD \(`, "i");
const PATH_LINE = new RegExp(
  `^[-•* ]{0,4}${label("(?:file|path|(?:parent ?)?(?:process|image)|parent|object|key)(?: ?name)?")}`,
  "i",
);
/** A verb of running, a flag, a pipe into a program, or a program that takes times and amounts. */
const MAYBE_COMMAND = new RegExp(
  String.raw`\b(?:ran|runs?|running|executed|executing|spawned|launched|typed)\b|(?<!\S)--?[a-z]|` +
    String.raw`\b(?:sudo|sleep|shutdown|schtasks|crontab)\b(?![:[])`,
  "i",
);
const SPAN_OR_URL = /(?<!`)`[^`]+`(?!`)|\b[a-z]{2,8}:\/\/[^\s<>"`|)]+/gi;
/** Templates set a size or a port in code type, which does not make it code. */
const QUOTED_NUMBER = /^`(\d[\d.,:]{0,30}(?: ?[a-z]{1,9})?)`$/i;
const NEW_FIELD =
  /^(?:[-•* ]{0,4}[A-Z][\w .-]{0,39}|[a-z_.@]{1,40}|"[\w.@-]{1,60}")\*?:\*? |^https?:\/\/\S+$/;

/** The pieces of each line that is not empty. */
export function piecesOf(text: string): Piece[][] {
  let inCommand = false;
  return linesOf(text).map((line) => {
    // A script runs on until the next field.
    if (inCommand && !NEW_FIELD.test(line)) return [{ kind: "exact", text: line }];
    const pieces = linePieces(line);
    const last = pieces.at(-1);
    inCommand = last?.kind === "command" && runsOn(line, last.text);
    return pieces;
  });
}

function runsOn(line: string, command: string): boolean {
  const isOwnField = line.length - command.length < 40;
  return isOwnField && !/^`{1,3}[^`]+`{1,3}$/.test(command);
}

/** Those that are not empty. A label on a line of its own is joined to its value. */
export function linesOf(text: string): string[] {
  const lines: string[] = [];
  let waiting = "";
  for (const line of text.split("\n").map(oneLine).filter(Boolean)) {
    const [, bold, plain] = LONE_LABEL.exec(line) ?? [];
    const name = bold ?? plain;
    if (name === undefined) lines.push(waiting + line);
    else if (waiting !== "") lines.push(waiting);
    waiting = name === undefined ? "" : `${name}: `;
  }
  return waiting === "" ? lines : [...lines, waiting];
}

function linePieces(line: string): Piece[] {
  const pieces: Piece[] = [];
  const starts = new RegExp(COMMAND_START, "gi");
  let done = 0;
  for (let match = starts.exec(line); match; match = starts.exec(line)) {
    const from = starts.lastIndex;
    const to = /^\w+" ?: ?"$/.test(match[0]) ? endOfJsonString(line, from) : line.length;
    for (const piece of wordPieces(line.slice(done, from))) pieces.push(piece);
    pieces.push({ kind: "command", text: line.slice(from, to) });
    done = starts.lastIndex = to;
  }
  return pieces.concat(wordPieces(line.slice(done)));
}

function endOfJsonString(line: string, from: number): number {
  let at = from;
  while (at < line.length && line[at] !== '"') at += line[at] === "\\" ? 2 : 1;
  return Math.min(at, line.length);
}

function wordPieces(written: string): Piece[] {
  if (PATH_LINE.test(written)) return [{ kind: "exact", text: written }];
  const words = written.replace(SPAN_OR_URL, (span) => QUOTED_NUMBER.exec(span)?.[1] ?? span);
  const pieces: Piece[] = [];
  let isUnsure = false;
  const addWords = (text: string): void => {
    const at = isUnsure ? 0 : text.search(MAYBE_COMMAND);
    isUnsure = at !== -1;
    pieces.push({ kind: "prose", text: isUnsure ? text.slice(0, at) : text });
    if (isUnsure) pieces.push({ kind: "unsure", text: text.slice(at) });
  };

  let done = 0;
  for (const { 0: found, index } of words.matchAll(SPAN_OR_URL)) {
    addWords(words.slice(done, index));
    const before = words.slice(Math.max(0, index - 200), index);
    const isLink = !found.startsWith("`") && isToolLink(found, before);
    pieces.push({ kind: isLink ? "tool_link" : "exact", text: found });
    done = index + found.length;
  }
  addWords(words.slice(done));
  return pieces.filter(({ text }) => text !== "");
}
