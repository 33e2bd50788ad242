import { expect, it } from "vitest";
import { parseMrkdwn } from "../../src/sandbox/page/blocks/mrkdwn.js";

/** Each piece that is drawn, as "part kind styles: text". */
function pieces(text: string): string[] {
  return parseMrkdwn(text).flatMap((part) => {
    if (part.type === "rich_text_list") return [];
    return part.elements.flatMap((inline) => {
      const shown = "url" in inline ? inline.url : "text" in inline ? inline.text : "@";
      const kinds = [part.type.replace("rich_text_", ""), inline.type, ...Object.keys(inline.style ?? {})];
      return shown ? [`${kinds.join(" ")}: ${shown}`] : [];
    });
  });
}

it.each([
  ["*_both_*", ["section text bold italic: both"]],
  ["snake_case_name 2*3*4", ["section text: snake_case_name 2*3*4"]],
  ["`*raw* :x:`", ["section text code: *raw* :x:"]],
  ["&lt;@U0MAYA&gt; &amp;lt; :x:", ["section text: <@U0MAYA> &lt; ❌"]],
  ["<@U0MAYA><!subteam^S0ONCALL>", ["section user: @", "section usergroup: @"]],
  ["<https://example.com/?a&amp;b|here>", ["section link: https://example.com/?a&b"]],
  ["<javascript:void(0)|here>", ["section text: here"]],
  [
    "&gt; said\nplain\n```\n*code*\n```",
    ["quote text: said", "section text: plain", "preformatted text: *code*"],
  ],
])("reads %j", (text, expected) => {
  expect(pieces(text)).toEqual(expected);
});
