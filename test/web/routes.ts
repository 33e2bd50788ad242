import express from "express";
import { onTestFinished, vi } from "vitest";

export const METHODS = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"];

interface Layer {
  route?: { path: string | string[] };
  handle: { stack?: Layer[] };
}

/** Call before the server starts, since Express does not keep the paths that routers are mounted at. */
export function watchRoutes(): () => string[] {
  const mounts = new Map<Layer, string[]>();
  const { use } = express.Router.prototype;
  const mounting = vi.spyOn(express.Router.prototype, "use").mockImplementation(function (
    this: { stack: Layer[] },
    ...args: unknown[]
  ) {
    const before = this.stack.length;
    use.apply(this, args);
    const paths = [args[0]].flat().filter((path) => typeof path === "string");
    for (const layer of this.stack.slice(before)) mounts.set(layer, paths);
    return this;
  });
  const creating = vi.spyOn(express.application, "init");
  onTestFinished(() => [mounting, creating].forEach((spy) => spy.mockRestore()));

  const pathsIn = (stack: Layer[]): string[] =>
    stack.flatMap((layer) => {
      if (layer.route) return [layer.route.path].flat();
      const inner = layer.handle.stack ? pathsIn(layer.handle.stack) : ["", "/anything"];
      const prefixes = mounts.get(layer)?.length ? mounts.get(layer)! : [""];
      return prefixes.flatMap((prefix) => inner.map((path) => prefix.replace(/\/$/, "") + path || "/"));
    });
  return () => {
    const app = creating.mock.contexts.at(-1) as { router: { stack: Layer[] } };
    const filled = pathsIn(app.router.stack).map((path) =>
      path.replace(/[:*]\w+/g, "1").replace(/[{}]/g, ""),
    );
    return [...new Set(filled)];
  };
}
