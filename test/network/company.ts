// A company's network on loopback: a real proxy, and servers that take connections only from it.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { connect, createServer, type AddressInfo, type Socket } from "node:net";
import { join } from "node:path";
import { createServer as createTlsServer } from "node:tls";
import { expect, onTestFinished, type TestContext } from "vitest";
import type { Certificates } from "../support/certificates.js";
import { scratchFolder } from "../support/incident.js";
import { freePort } from "../toolsets/loopback.js";

/** On loopback, but not one of the three names that are never proxied. */
export const OUTSIDE = "127.0.0.2";
const PROXY_SOURCE = "127.0.0.3";
export const PROXY_PASSWORD = "open-sesame-4711";
const MISSING = "No tinyproxy found. Install it.";

/** Where there is no tinyproxy, the test is skipped with a note, unless CI=true, where it fails. */
export async function startTinyproxy(context: TestContext, ...moreSettings: string[]) {
  if (spawnSync("tinyproxy", ["-v"]).error) {
    if (process.env.CI === "true") throw new Error(MISSING);
    context.skip(MISSING);
  }
  const port = await freePort();
  const file = join(await scratchFolder(), "tinyproxy.conf");
  const settings = [
    "Listen 127.0.0.1",
    `Port ${port}`,
    `Bind ${PROXY_SOURCE}`,
    "Timeout 600",
    "LogLevel Info",
  ];
  writeFileSync(
    file,
    [...settings, `BasicAuth casethread ${PROXY_PASSWORD}`, ...moreSettings, ""].join("\n"),
  );

  const child = spawn("tinyproxy", ["-d", "-c", file], { stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(child, "exit");
  let log = "";
  child.stdout.on("data", (chunk) => (log += chunk));
  onTestFinished(async () => {
    child.kill("SIGKILL");
    await exited;
  });
  await expect.poll(() => log).toContain("Accepting connections");
  return { url: `http://casethread:${PROXY_PASSWORD}@127.0.0.1:${port}`, log: () => log };
}

interface FrontOptions {
  tls?: Certificates;
  onlyFromProxy?: boolean;
}

/** Puts a server at a second address, on `OUTSIDE`. `refused` counts those who came past the proxy. */
export async function startFront(url: string, { tls, onlyFromProxy = false }: FrontOptions = {}) {
  const { port, pathname } = new URL(url);
  const sockets = new Set<Socket>();
  const front = { url: "", refused: 0, sockets };

  function pass(outer: Socket): void {
    if (onlyFromProxy && outer.remoteAddress !== PROXY_SOURCE) {
      front.refused++;
      return void outer.destroy();
    }
    const inner = connect(Number(port), "127.0.0.1");
    sockets.add(outer);
    outer.on("error", () => {}).on("close", () => (sockets.delete(outer), inner.destroy()));
    inner.on("error", () => outer.destroy());
    outer.pipe(inner).pipe(outer);
  }

  const server = tls
    ? createTlsServer({ cert: readFileSync(tls.certFile), key: readFileSync(tls.keyFile) }, pass)
    : createServer(pass);
  await once(server.listen(0, OUTSIDE), "listening");
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  const host = `${OUTSIDE}:${(server.address() as AddressInfo).port}`;
  front.url = `${tls ? "https" : "http"}://${host}${pathname.replace(/^\/$/, "")}`;
  return front;
}
