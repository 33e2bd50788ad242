import { describe, expect, it } from "vitest";
import { InputError } from "../../../src/domain/errors.js";
import { callTool, fieldOf, toolOf } from "../call-tool.js";
import { serve } from "../loopback.js";
import { mcp, NODE } from "./servers.js";

const ANY_OBJECT = { type: "object" };

/** Lists one tool a page. A call answers with the tool's own name, unless `padding` makes it long. */
function pagedServer(tools: { name: string; inputSchema: object }[], padding = 0): Promise<string> {
  return serve((request, body, response) => {
    if (request.headers.authorization !== "Bearer not-a-real-token") {
      return void response.writeHead(401).end(`Refused ${request.headers.authorization?.slice(7)}`);
    }
    const { id, method, params } = JSON.parse(body || "{}");
    if (id === undefined) return void response.writeHead(request.method === "POST" ? 202 : 405).end();
    const page = Number(params?.cursor ?? 0);
    const serverInfo = { name: "paged", version: "1" };
    const results: Record<string, object> = {
      initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo },
      "tools/list": {
        tools: [tools[page]],
        ...(page + 1 < tools.length && { nextCursor: String(page + 1) }),
      },
      "tools/call": { content: [{ type: "text", text: params?.name + " ".repeat(padding) }] },
    };
    return { jsonrpc: "2.0", id, result: results[method] };
  });
}

const headers = { Authorization: "Bearer not-a-real-token" };

describe("an MCP toolset", () => {
  it("reads every page of tools, and gives each a safe name of its own", async () => {
    const allow = ["logs.search", "logs/search", "logs_search", "x".repeat(100)];
    const url = await pagedServer(allow.map((name) => ({ name, inputSchema: ANY_OBJECT })));
    const toolset = mcp({ url, headers, allow });
    const names = (await toolset.open()).tools.map((tool) => tool.name);

    expect(names).toEqual(allow.map(() => expect.stringMatching(/^\w{1,48}$/)));
    const answers = await Promise.all(names.map((name) => callTool(toolset, name, {})));
    expect(answers.flatMap((answer) => fieldOf(answer, "text"))).toEqual(allow);
  });

  it("refuses unknown fields at any depth, unless the schema asks for them", async () => {
    const filter = { type: "object", properties: { field: { type: "string" } } };
    const properties = { filters: { type: "array", items: filter }, labels: ANY_OBJECT };
    const url = await pagedServer([{ name: "find", inputSchema: { type: "object", properties } }]);
    const find = await toolOf(mcp({ url, headers, allow: ["find"] }), "find");

    expect(find.prepare({ filters: [{ field: "a" }], labels: { any: 1 } })).toHaveProperty("run");
    expect(find.prepare({ filters: [{ feild: "a" }] })).toEqual({
      problem: "Unknown field filters.0.feild. The fields are: field.",
    });
    expect(find.prepare("find it")).toHaveProperty("problem");
  });

  it("refuses an answer that is too large", async () => {
    const url = await pagedServer([{ name: "find", inputSchema: ANY_OBJECT }], 11 * 2 ** 20);
    const result = await callTool(mcp({ url, headers, allow: ["find"] }), "find", {});
    expect(result).toMatchObject({ status: "error", notes: [expect.stringContaining("larger than 10 MB")] });
  });

  it("is down when no allowed tool is there, and says which are", async () => {
    const url = await pagedServer([{ name: "find", inputSchema: ANY_OBJECT }]);
    const state = await mcp({ url, headers, allow: ["fnid"] }).open();
    expect(state).toMatchObject({ status: "down", summary: expect.stringContaining("offers find") });
  });

  it("is down when its token is refused, and does not repeat the token", async () => {
    const url = await pagedServer([]);
    const state = await mcp({ url, headers: { Authorization: "Bearer mistaken" }, allow: ["find"] }).open();
    expect(state).toMatchObject({ status: "down", summary: expect.stringContaining("401") });
    expect(state.summary).not.toContain("mistaken");
  });

  it("sends its headers to no other server", async () => {
    let reached = 0;
    const other = await serve(() => ({ reached: ++reached }));
    const url = await serve(
      (_request, _body, response) => void response.writeHead(307, { location: other }).end(),
    );
    expect((await mcp({ url, headers, allow: ["find"] }).open()).status).toBe("down");
    expect(reached).toBe(0);
  });

  it("says why a command did not start", async () => {
    const missing = await mcp({ command: "casethread-no-such-command", allow: ["find"] }).open();
    expect(missing).toMatchObject({ status: "down", summary: expect.stringContaining("PATH") });
    const args = ["-e", "console.error('Set a region'); process.exitCode = 1"];
    const dying = await mcp({ command: NODE, args, allow: ["find"] }).open();
    expect(dying).toMatchObject({ status: "down", summary: expect.stringContaining("Set a region") });
  });

  it.each([
    {},
    { command: "server", url: "http://127.0.0.1/mcp" },
    { command: "server", headers },
    { url: "http://127.0.0.1/mcp", env: {} },
    { url: "http://user:word@127.0.0.1/mcp" },
    { url: "http://127.0.0.1/mcp", headers: { Authorization: "a\nb" } },
  ])("refuses the settings %j", (settings) => {
    expect(() => mcp({ ...settings, allow: ["find"] })).toThrow(InputError);
  });
});
