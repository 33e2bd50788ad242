import { parseJson } from "../fields/json.js";
import { addJson, NOT_JSON } from "./json-document.js";
import type { Output } from "./layout.js";
import type { LineReader } from "./line-splitter.js";
import { unwrap } from "./wrappers.js";

export class MixedLines implements LineReader {
  constructor(private readonly output: Output) {}

  line(text: string, number: number): void {
    if (text.trim() === "") return;
    const value = parseJson(text);
    if (value === undefined) this.output.report.skip(number, NOT_JSON);
    else addJson(this.output, unwrap(value, false), number);
  }
}
