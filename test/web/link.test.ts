import { expect, it } from "vitest";
import { loadSettings, withDashboardLink } from "../../src/cli/config/settings.js";
import { scratchFolder } from "../support/incident.js";

async function linkFor(listener: string, publicUrl?: string) {
  const env = { SLACK_BOT_TOKEN: "xoxb-1", SLACK_APP_TOKEN: "xapp-1", CASETHREAD_PUBLIC_URL: publicUrl };
  return withDashboardLink(await loadSettings({ folder: await scratchFolder(), env }), listener).slack
    ?.publicUrl;
}

it("links to the public address, or else to a listener that can be browsed to", async () => {
  expect(await linkFor("http://0.0.0.0:3000", "https://Cases.example.test/")).toBe(
    "https://cases.example.test",
  );
  expect(await linkFor("http://127.0.0.1:3000")).toBe("http://127.0.0.1:3000");
  for (const listener of ["http://0.0.0.0:3000", "http://[::]:3000", "http://127.0.0.1:0"])
    expect(await linkFor(listener)).toBeNull();
});

it.each([
  "cases.example.test",
  "https://example.test/cases",
  "https://example.test/?a",
  "https://u:p@example.test",
])("refuses %s as the public address", (address) =>
  expect(linkFor("http://127.0.0.1:3000", address)).rejects.toThrow("CASETHREAD_PUBLIC_URL"),
);
