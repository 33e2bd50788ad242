import { readFile } from "node:fs/promises";
import type { BlockButtonAction } from "@slack/bolt";
import type { Page } from "playwright-core";
import { expect, it, type TestContext } from "vitest";
import { IDS, type SlackStandIn } from "../../src/sandbox/slack/index.js";
import { launchBrowser } from "../support/browser.js";
import { listen, SAMPLE, sandboxApp, serveSandbox } from "./running-sandbox.js";
import { button, plain, section, startApi, startBolt, table } from "./slack/support.js";

const channel = IDS.alerts;
const PHONE = { viewport: { width: 375, height: 844 }, hasTouch: true, isMobile: true };

async function visit(context: TestContext, slack: SlackStandIn, device = {}) {
  const page = await (await launchBrowser(context)).newPage(device);
  const problems: string[] = [];
  const requests: string[] = [];
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("request", (request) => requests.push(request.url()));
  const server = await serveSandbox(slack);
  page.setDefaultTimeout(60_000);
  await page.goto(server.url);
  return { server, page, problems, requests, thread: page.getByRole("region", { name: "Thread" }) };
}

const press = (within: Pick<Page, "getByRole">, name: string) =>
  within.getByRole("button", { name, exact: true }).click();

it("shows script-laden text as text, even with the content security policy off", async (context) => {
  const { slack, client } = await startApi();
  const run = "document.title='ran'";
  const markup = `<img src=/planted onerror="${run}"><script>${run}</script>${"w".repeat(200)}`;
  const url = `javascript:${run}`;
  const mrkdwn = { type: "mrkdwn", text: `${markup} <${url}|link>` };
  const inlines = [
    { type: "text", text: markup },
    { type: "link", url, text: "link" },
  ];
  const { ts } = await slack.postAlert({
    username: markup,
    blocks: [
      { type: "section", text: mrkdwn, fields: [plain(markup)], accessory: { ...button("go"), url } },
      { type: "context", elements: [mrkdwn, { type: "image", image_url: "/planted", alt_text: "picture" }] },
      { type: "rich_text", elements: [{ type: "rich_text_preformatted", elements: inlines }] },
      { type: "markdown", text: `${markup} ![picture](/planted) [link](${url})` },
      table([[markup]]),
      { type: "video", video_url: "/planted" },
    ],
    attachments: [
      { color: "url(/planted)", title: markup, title_link: url, text: null, fields: [{ value: markup }] },
    ],
  });
  await client.filesUploadV2({ channel_id: channel, thread_ts: ts, filename: "r.html", content: markup });
  const report = [
    "# Report",
    markup,
    `![picture](/planted) [link](${url}) www.example.com ann@example.com [case](https://example.com/1)`,
    "| When | What |\n| - | - |\n| 02:00 | **tar** |",
  ].join("\n\n");
  const rows = `\uFEFFhost,command\r\n"a,b","${markup.replaceAll('"', '""')}"\r\n${"db-1,tar\r\n".repeat(300)}`;
  for (const [filename, content] of Object.entries({ "r.md": report, "rows.csv": rows, "bad.csv": 'a,"b' }))
    await client.filesUploadV2({ channel_id: channel, thread_ts: ts, filename, content });

  const { page, thread, requests } = await visit(context, slack, { ...PHONE, bypassCSP: true });
  const dialog = page.getByRole("dialog");
  async function preview(name: string, check: () => Promise<unknown>) {
    await press(thread, `Open ${name}`);
    await check();
    expect(await dialog.locator("script, img").count()).toBe(0);
    await page.keyboard.press("Escape");
    // The dialog has a Download link of its own, and is removed a moment after it is hidden.
    await thread.locator("dialog").waitFor({ state: "detached" });
  }
  await preview("r.html", () => dialog.getByText(markup).waitFor());
  expect(requests.join()).not.toMatch(/markdown|csv/);
  await preview("r.md", async () => {
    await dialog.getByRole("heading", { name: "Report", exact: true }).waitFor();
    await dialog.getByText(markup).waitFor();
    expect(await dialog.getByRole("cell").allInnerTexts()).toEqual(["02:00", "tar"]);
    expect(await dialog.getByRole("link").allInnerTexts()).toEqual(["case", "Download"]);
  });
  await preview("rows.csv", async () => {
    await dialog.getByText("the first 200 rows").waitFor();
    expect(await dialog.locator("tr").count()).toBe(201);
    expect(await dialog.locator("tr").nth(1).locator("td").allInnerTexts()).toEqual(["a,b", markup]);
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      dialog.getByText("Download", { exact: true }).click(),
    ]);
    expect([download.suggestedFilename(), await readFile(await download.path(), "utf8")]).toEqual([
      "rows.csv",
      rows,
    ]);
  });
  await preview("bad.csv", () => dialog.getByText('a,"b').waitFor());

  expect((await thread.innerText()).split(`<script>${run}</script>`)).toHaveLength(10);
  expect(await thread.locator("script, iframe, a, img:not(.avatar), [onerror]").count()).toBe(0);
  expect(await page.title()).toBe("Casethread sandbox");
  expect(requests.filter((address) => !address.startsWith(`${page.url()}sandbox/`))).toEqual([page.url()]);
  expect(await thread.getByRole("log").evaluate((list) => list.scrollWidth)).toBeLessThanOrEqual(375);
});

it("lets two people post, reply, edit, react, click and fill in a form", async (context) => {
  const { slack, app } = await startBolt("socket");
  const element = { type: "plain_text_input", action_id: "t" };
  const input = { type: "input", block_id: "what", label: plain("What"), element };
  app.command("/investigate", async ({ ack, command, client }) => {
    await ack();
    const view = { type: "modal" as const, callback_id: "f", title: plain("Form"), submit: plain("Go") };
    await client.views.open({ trigger_id: command.trigger_id, view: { ...view, blocks: [input] } });
  });
  app.view("f", async ({ ack, view, client }) => {
    await ack();
    const blocks = [
      section(`Got ${view.state.values.what?.t?.value}`),
      { type: "actions", elements: [button("Ask")] },
    ];
    await client.chat.postMessage({ channel, text: "t", blocks });
  });
  app.action("Ask", async ({ ack, body, client }) => {
    await ack();
    await client.chat.postEphemeral({ channel, user: body.user.id, text: "For your eyes" });
  });
  app.shortcut(/./, ({ ack }) => ack());
  app.event("app_home_opened", async ({ event, client }) => {
    await client.views.publish({
      user_id: event.user,
      view: { type: "home", blocks: [section(event.user)] },
    });
  });
  const { page, thread, problems } = await visit(context, slack);

  await press(page, "Post an alert");
  await page.getByRole("button", { name: SAMPLE.title }).click();
  await thread.getByText(SAMPLE.message.text).waitFor();
  await press(thread.getByRole("article", { name: "Message from Watcher" }), "Investigate");
  await slack.waitFor(() => slack.deliveries().some(({ payload }) => payload.type === "message_action"));

  await thread.getByRole("textbox", { name: "Reply" }).fill("ask @sa");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  const reply = thread.getByRole("article", { name: "Message from Maya" });
  await press(reply, "Edit message");
  await page.keyboard.type(" & wait\n");
  await slack.waitFor(() => slack.messages()[1]?.text === "ask <@U0SAM> &amp; wait");
  await press(reply, "React with check mark");
  await press(reply, "check mark from Maya");
  await slack.waitFor(() => !slack.messages()[1]?.reactions);
  await press(reply, "Delete message");
  await reply.waitFor({ state: "detached" });

  await press(page, "Sam");
  await page.getByRole("textbox", { name: "Message #alerts" }).fill("/investigate");
  await page.keyboard.press("Enter");
  await press(page, "Go");
  await page.getByText("Please complete this required field.").waitFor();
  await page.getByRole("textbox", { name: "What" }).fill("it");
  await press(page, "Go");
  await press(page.getByRole("article").filter({ hasText: "Got it" }), "Ask");
  await page.getByText("For your eyes").waitFor();
  await press(page, "Maya");
  await page.getByText("For your eyes").waitFor({ state: "detached" });

  await press(page, "App Home");
  await page.getByRole("main").getByText(IDS.maya).waitFor();
  expect(problems).toEqual([]);
});

it("carries a person on a phone through a direct message, a reload and a restart", async (context) => {
  const { slack, app } = await startBolt("socket");
  slack.reinstall({ messagesTab: true });
  const confirm = {
    title: plain("Sure?"),
    text: plain("It escalates."),
    confirm: plain("Do it"),
    deny: plain("Back"),
  };
  const actions = (...elements: object[]) => ({ type: "actions", elements });
  const input = {
    type: "input",
    block_id: "why",
    label: plain("Why"),
    element: { type: "plain_text_input" },
  };
  const form = (...blocks: { type: string }[]) => ({
    type: "modal" as const,
    title: plain("Form"),
    submit: plain("Go"),
    blocks: [...blocks, input, actions({ ...button("More"), confirm })],
  });
  const pressed: string[] = [];
  app.action<BlockButtonAction>(/./, async ({ ack, action, body, client }) => {
    pressed.push(action.action_id);
    await ack();
    if (action.action_id === "No") await client.views.open({ trigger_id: body.trigger_id, view: form() });
    if (!body.view) return;
    const view = form(section(`Typed ${body.view.state.values.why?.input?.value}`));
    await client.views.update({ view_id: body.view.id, view });
  });
  let opens = 0;
  app.event("app_home_opened", async ({ event, client }) => {
    await client.views.publish({
      user_id: event.user,
      view: { type: "home", blocks: [section(`Open ${++opens}`)] },
    });
  });
  const older = await slack.postAlert("older");
  await slack.reply(IDS.sam, older, "a reply");
  await slack.postAlert("newer");
  const { server, page, thread, problems } = await visit(context, slack, PHONE);

  await press(page, "Close thread");
  await page.getByRole("button", { name: "1 reply" }).click();
  await press(page, "Sam");
  await page.reload();
  await thread.getByText("a reply").waitFor();
  await thread.getByPlaceholder("Reply as Sam").waitFor();

  const link = { type: "button", text: plain("Help"), url: `${server.url}/healthz` };
  const wide = { ...section("Was it you?"), accessory: button("A label that takes most of the width") };
  const blocks = [wide, actions({ ...button("No"), confirm }, link)];
  await app.client.chat.postMessage({ channel: IDS.imran, text: "t", blocks });
  await press(page, "Close thread");
  await press(page, "Messages");
  await page.getByText("Only Sam sees them").waitFor();
  await press(page, "Imran");
  expect((await page.getByText("Was it you?").boundingBox())?.width).toBeGreaterThan(300);
  await press(page, "Maya");
  await page.getByText("Was it you?").waitFor({ state: "detached" });
  await press(page, "Imran");

  const [popup] = await Promise.all([
    page.waitForEvent("popup"),
    page.getByRole("link", { name: "Help" }).click(),
  ]);
  await popup.waitForURL(link.url);
  await popup.close();
  for (const name of ["No", "Back", "No", "Do it"]) await press(page, name);
  await page.getByRole("textbox", { name: "Why" }).fill("asleep");
  await press(page, "More");
  await page.keyboard.press("Escape");
  await page.getByText("It escalates.").waitFor({ state: "detached" });
  for (const name of ["More", "Do it"]) await press(page, name);
  await page.getByText("Typed asleep").waitFor();
  expect(await page.getByRole("textbox", { name: "Why" }).inputValue()).toBe("asleep");
  expect(pressed).toEqual(["button-Help", "No", "More"]);
  await press(page, "Close");

  await press(page, "App Home");
  await page.getByText("Open 1").waitFor();
  for (const tab of await page.locator("nav > :is(a, button), .people button").all())
    expect(await tab.evaluate((one) => one.getBoundingClientRect().right)).toBeLessThanOrEqual(375);
  expect(problems).toEqual([]);

  await server.close();
  await page.getByRole("status").getByText("Reconnecting").waitFor();
  const starting = page.waitForResponse((response) => response.status() === 503);
  const restarted = await listen(Number(new URL(server.url).port));
  await starting;
  restarted.serve(sandboxApp(slack));
  await page.getByText("Open 2").waitFor();
  expect(await page.getByRole("status").count()).toBe(0);
});
