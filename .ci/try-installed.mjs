// Uses the Casethread that is installed in the working folder. `.ci/package` runs it.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const COMMAND = resolve("node_modules/.bin/casethread");
const PACKAGE = resolve("node_modules/casethread");
const PAGES = ["/", "/dashboard"];
const PATIENCE_MS = 180_000;
// None of the caller's settings or keys may reach the command.
const OPTIONS = { env: { PATH: dirname(process.execPath), PORT: "0" }, timeout: PATIENCE_MS };

const ADDRESS = "203.0.113.77";
const AUTH_LOG = `2026-03-04T02:00:01Z web-1 sshd[811]: Failed password for maya from ${ADDRESS} port 50122 ssh2
2026-03-04T02:00:05Z web-1 sshd[812]: Accepted password for maya from ${ADDRESS} port 50124 ssh2
2026-03-04T02:10:00Z web-1 sshd[840]: Accepted publickey for deploy from 198.51.100.7 port 40001 ssh2
`;
const ALERT = `SSH login for maya on web-1 from ${ADDRESS} at 2026-03-04T02:00:05Z`;

function json(...args) {
  return JSON.parse(
    execFileSync(COMMAND, [...args, "--json"], { ...OPTIONS, encoding: "utf8", stdio: "pipe" }),
  );
}

async function until(what, holds) {
  const deadline = Date.now() + PATIENCE_MS;
  while (!holds()) {
    assert.ok(Date.now() < deadline, `Gave up waiting for ${what}.`);
    await sleep(200);
  }
}

/** Commands load their code when they run, so running a few would not find every missing dependency. */
function checkDependencies() {
  const { dependencies } = JSON.parse(readFileSync(join(PACKAGE, "package.json"), "utf8"));
  const imported = readdirSync(join(PACKAGE, "dist"), { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(".js") && !path.includes("/page/"))
    .map((path) => readFileSync(join(PACKAGE, "dist", path), "utf8"))
    .flatMap((code) => [
      ...code.matchAll(/(?:^(?:import|export) (?:.* from )?|\bimport\()"(?!\.|node:)([^"]+)"/gm),
    ])
    .map(([, name]) => name.split("/", name.startsWith("@") ? 2 : 1).join("/"));
  assert.ok(imported.includes("zod"), "No imports were found.");
  const undeclared = imported.filter((name) => !(name in dependencies));
  assert.deepEqual(undeclared, []);
  const tools = ["typescript", "vite", "react"].filter((name) => existsSync(join("node_modules", name)));
  assert.deepEqual(tools, []);
}

function checkInvestigation() {
  writeFileSync("auth.log", AUTH_LOG);
  writeFileSync("threats.txt", `${ADDRESS}\n`);
  const report = json("investigate", ALERT, "--logs", "auth.log", "--indicators", "threats.txt");
  assert.equal(report.verdict, "suspicious");

  const citations = report.findings
    .filter(({ verified }) => verified)
    .flatMap((finding) => finding.citations);
  const fromLog = citations.find(({ quote }) => quote.includes("Accepted password for maya"));
  assert.ok(fromLog, `No verified finding quotes the login: ${JSON.stringify(report.findings)}`);
  assert.ok(report.evidence.find(({ id }) => id === fromLog.evidenceId).result.includes(fromLog.quote));
  assert.match(report.markdown, new RegExp(`\\b${fromLog.evidenceId}\\b`));
  assert.deepEqual(json("show", String(report.id)), report);
}

async function checkPage(url) {
  const page = await fetch(url);
  assert.equal(page.status, 200, url.href);
  const assets = [...(await page.text()).matchAll(/<(?:script|link)\b[^>]*\b(?:src|href)="([^"]+)"/g)];
  assert.match(assets.join(), /\.js"/, `${url.href} has no script.`);
  for (const [, path] of assets) {
    const asset = await fetch(new URL(path, page.url));
    assert.equal(asset.status, 200, asset.url);
    // A page that routes in the browser may answer any path with its own HTML.
    assert.doesNotMatch(asset.headers.get("content-type"), /html/, asset.url);
    assert.ok((await asset.arrayBuffer()).byteLength > 0, asset.url);
  }
}

async function checkSandbox() {
  const server = spawn(COMMAND, ["serve"], { ...OPTIONS, stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(server, "exit");
  let printed = "";
  server.stdout.on("data", (chunk) => (printed += chunk));
  try {
    await until("the sandbox's address", () => printed.endsWith("\n") || server.exitCode !== null);
    const [url] = /http:\S+/.exec(printed) ?? assert.fail("The sandbox did not start.");
    assert.equal((await fetch(new URL("/healthz", url))).status, 200);
    for (const path of PAGES) await checkPage(new URL(path, url));
    await until("the sample's verdict", () => json("list").some(({ id, verdict }) => id === 2 && verdict));
  } finally {
    server.kill("SIGTERM");
    await exited;
  }
  assert.equal(server.exitCode, 0);
}

checkDependencies();
checkInvestigation();
await checkSandbox();
console.log("The installed command investigates, cites its evidence and serves its pages.");
