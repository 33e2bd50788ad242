import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { expect, it } from "vitest";
import { packagePath } from "../src/domain/paths.js";

const CORE = [
  "domain",
  "alerts",
  "redaction",
  "evidence",
  "cases",
  "investigation",
  "roles",
  "sweep",
  "report",
];

/** Each folder may import itself, `domain`, and these. `cli` wires everything together. */
const MAY_IMPORT: Record<string, string[]> = {
  actions: ["store", "workers", "network", "report", "slack", "cases", "toolsets"],
  cases: ["alerts", "report"],
  eval: ["company", "alerts", "investigation", "roles", "evidence", "report", "logs", "toolsets"],
  evidence: ["alerts", "redaction"],
  investigation: ["alerts", "evidence", "cases"],
  logs: ["formats", "redaction", "toolsets", "network"],
  models: ["network"],
  replay: ["alerts", "cases", "formats", "investigation", "report", "slack", "store", "toolsets"],
  roles: ["alerts", "evidence"],
  sandbox: ["company", "web"],
  slack: ["report", "network"],
  store: ["alerts", "report"],
  sweep: ["alerts"],
  toolsets: ["formats"],
  web: ["report", "cases"],
  workers: ["store", "cases", "investigation"],
};

const VENDOR_HOMES: [RegExp, string[]][] = [
  [/^@slack\//, ["slack"]],
  [/^(openai|@anthropic-ai|google-auth-library)\b/, ["models"]],
  [/^(pg|kysely|@electric-sql\/pglite)(\/|$)/, ["store"]],
  [/^@duckdb\//, ["logs", "formats"]],
  [/^@modelcontextprotocol\//, ["toolsets"]],
];

const root = packagePath("src");
const files = readdirSync(root, { recursive: true, encoding: "utf8" })
  .filter((path) => /\.tsx?$/.test(path))
  .map((path) => ({ path, folder: path.split(sep)[0]!, text: readFileSync(join(root, path), "utf8") }));
const imports = files.flatMap(({ path, folder, text }) =>
  [...text.matchAll(/(?:^(?:import|export|\}).* from |\bimport\()"([^"]+)"/gm)].map(([, name]) => ({
    path,
    folder,
    name: name!,
  })),
);

it("has imports that point inward", () => {
  const own = imports.filter(({ name }) => name.startsWith("."));
  const outward = own.filter(({ path, folder, name }) => {
    const target = relative(root, join(root, dirname(path), name)).split(sep)[0]!;
    return folder !== "cli" && ![folder, "domain", ...(MAY_IMPORT[folder] ?? [])].includes(target);
  });
  expect(own.length).toBeGreaterThan(files.length);
  expect(outward).toEqual([]);
});

it("has no import circle, even of types", () => {
  const stem = (path: string) => path.replace(/\.[jt]sx?$/, "");
  let edges = imports
    .filter(({ name }) => name.startsWith("."))
    .map(({ path, name }) => [stem(path), stem(join(dirname(path), name))]);
  // A file that nothing imports, or that imports nothing, is in no circle. What cannot be peeled away is one.
  for (let before = Infinity; edges.length < before;) {
    before = edges.length;
    const [from, to] = [0, 1].map((end) => new Set(edges.map((edge) => edge[end])));
    edges = edges.filter(([source, target]) => to!.has(source) && from!.has(target));
  }
  expect(edges).toEqual([]);
});

it("loads the sandbox, the evaluation and the fake company only for the commands that use them", () => {
  const onDemand = /^cli\/(wiring\/sandbox|commands\/eval.*)\.ts$/;
  const loaded = new Set(["cli/main.ts"]);
  for (const path of loaded) {
    const { text = "" } = files.find((file) => file.path === path) ?? {};
    const loads = /(?:^(?:import|export) (?!type )(?:[^";]* from )?|(\bimport\())"(\.[^"]+)\.js"/gm;
    for (const [, dynamic, name] of text.matchAll(loads)) {
      const target = join(dirname(path), `${name}.ts`);
      if (!(dynamic && onDemand.test(target))) loaded.add(target);
    }
  }
  expect([...loaded]).toEqual(expect.arrayContaining(["cli/wiring/server.ts", "web/app.ts"]));
  expect([...loaded].filter((path) => /^(sandbox|eval|company)\//.test(path))).toEqual([]);
});

it("keeps each vendor's package in its folder, and the network out of the core", () => {
  const strays = imports.filter(({ folder, name }) =>
    VENDOR_HOMES.some(([vendor, homes]) => vendor.test(name) && !homes.includes(folder)),
  );
  const reaching = imports.filter(
    ({ folder, name }) => CORE.includes(folder) && /^(node:(fs|net|http|child_process)|express)/.test(name),
  );
  expect([...strays, ...reaching]).toEqual([]);
});

it("reads the environment only in cli", () => {
  const readers = files.filter(({ text }) => text.includes("process.env")).map(({ folder }) => folder);
  expect(new Set(readers)).toEqual(new Set(["cli"]));
});
