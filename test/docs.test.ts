import { existsSync, readdirSync, readFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { environmentSchema } from "../src/cli/config/environment.js";
import { fileSchema } from "../src/cli/config/file-schema.js";
import { loadSettings } from "../src/cli/config/settings.js";
import { messageOf } from "../src/domain/errors.js";
import { packagePath } from "../src/domain/paths.js";
import { scratchFolder } from "./support/incident.js";

/** Prometheus's settings and Slack's manifest. */
const OTHER_YAML = /^(?:scrape_configs|features):/;

const docs = readdirSync(packagePath("docs")).filter((name) => name.endsWith(".md"));
const pages = ["README.md", ...docs.map((name) => join("docs", name))];
const read = (page: string): string => readFileSync(packagePath(page), "utf8");
const prose = (page: string): string => read(page).replace(/```[^]*?```/g, "");
const captured = (text: string, pattern: RegExp): string[] =>
  [...text.matchAll(pattern)].map(([, part = ""]) => part);

/** As GitHub makes them. */
function anchorsOf(page: string): string[] {
  return captured(prose(page), /^#+ (.+)/gm).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}

function leadsSomewhere(page: string, link: string): boolean {
  const [path, anchor] = link.split("#");
  const target = path ? join(dirname(page), path) : page;
  return existsSync(packagePath(target)) && (anchor === undefined || anchorsOf(target).includes(anchor));
}

it("has no broken link", () => {
  const broken = pages.flatMap((page) =>
    captured(prose(page), /\]\((?!https?:)([^)]+)\)/g)
      .filter((link) => !leadsSomewhere(page, link))
      .map((link) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});

it("names every page in the README", () => {
  expect(docs.filter((name) => !read("README.md").includes(`(docs/${name})`))).toEqual([]);
});

it("names every setting", () => {
  const manual = pages.map(read).join();
  const names = [environmentSchema, fileSchema].flatMap(({ shape }) => Object.keys(shape));
  expect(names.filter((name) => !new RegExp(`\`${name}[\`.]|^${name}[=:]`, "m").test(manual))).toEqual([]);
});

it("has only examples of casethread.yml that load", async () => {
  const folder = await scratchFolder();
  const keys = { CASETHREAD_MODEL: "anthropic", ANTHROPIC_API_KEY: "a", OPENAI_API_KEY: "o" };
  const problems: string[] = [];
  for (const page of pages) {
    for (const yaml of captured(read(page), /```yaml\n([^]*?)```/g).filter(
      (each) => !OTHER_YAML.test(each),
    )) {
      await writeFile(join(folder, "casethread.yml"), yaml);
      const secrets = Object.fromEntries(captured(yaml, /\$\{(\w+)\}/g).map((name) => [name, "secret"]));
      await loadSettings({ folder, env: { ...keys, ...secrets } }).catch((error: unknown) =>
        problems.push(`${page}: ${messageOf(error)}`),
      );
    }
  }
  expect(problems).toEqual([]);
});
