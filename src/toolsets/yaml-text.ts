// Reading the YAML that people type: casethread.yml, and a runbook's front matter.
import { parseDocument, visit } from "yaml";

/** Throws an error whose first line names the cause. Its other lines quote the text. */
export function parseYamlText(text: string): unknown {
  // Text copied from a web page can have no-break spaces, which YAML takes for letters.
  const document = parseDocument(text.replaceAll("\u00a0", " "), { merge: true });
  const [problem] = document.errors;
  if (problem) throw problem;

  visit(document, {
    Scalar(_key, scalar) {
      // 0123 and 1.10 may be a password or a version, and as numbers they would lose a digit.
      const isTyped = typeof scalar.value === "number" || typeof scalar.value === "boolean";
      if (isTyped && String(scalar.value) !== scalar.source) scalar.value = scalar.source;
      // YAML would drop the first word of "!important note" as a tag.
      if (scalar.tag?.startsWith("!")) {
        const line = text.slice(0, scalar.range?.[0]).split("\n").length;
        throw new Error(`A value that opens with ! needs quotes, at line ${line}:\n`);
      }
    },
  });
  return document.toJS();
}
