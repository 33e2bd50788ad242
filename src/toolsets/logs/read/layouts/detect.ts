import { isObject, parseJson } from "../fields/json.js";
import { JsonDocumentParser } from "./json-document.js";
import type { Layout, Output, Parser } from "./layout.js";
import { LineSplitter } from "./line-splitter.js";
import { MixedLines } from "./lines.js";

export function detectLayout(opening: string, _isWhole: boolean): Layout {
  return isObject(parseJson(opening.split("\n", 1)[0] ?? ""))
    ? { type: "lines", mostly: "json" }
    : { type: "json" };
}

export function createParser(layout: Layout, output: Output, line: number): Parser {
  if (layout.type === "json") return new JsonDocumentParser(output);
  return new LineSplitter(new MixedLines(output), output.report, line);
}
