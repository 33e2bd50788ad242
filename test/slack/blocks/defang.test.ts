import { describe, expect, it } from "vitest";
import { defang, defangStrictly } from "../../../src/slack/blocks/defang.js";
import { inline } from "../../../src/slack/blocks/spans.js";

describe("defanging", () => {
  it.each([
    ["https://evil.com/a.php?b=1", "hxxps[://]evil[.]com/a.php?b=1"],
    ["HTTP://203.0.113.9:8080", "HxxP[://]203.0.113[.]9:8080"],
    ["ftp://files.example", "ftp[://]files[.]example"],
    ["Went to login.shop.co.uk.", "Went to login[.]shop[.]co[.]uk."],
    ["iam.amazonaws.com", "iam.amazonaws[.]com"],
    ["eve@evil.io", "eve[@]evil[.]io"],
    ["2001:db8::7", "2001[:]db8::7"],
    ["пример.рф", "пример[.]рф"],
    ["evil.comです", "evil[.]comです"],
    ["curl get.evil.sh/x", "curl get.evil[.]sh/x"],
    ["https://evil.zip", "hxxps[://]evil[.]zip"],
    ["<!channel> <@U1> @here", "<[!]channel> <[@]U1> [@]here"],
  ])("turns %s into %s, and does so only once", (text, safe) => {
    expect(defang(text)).toBe(safe);
    expect(defang(safe)).toBe(safe);
  });

  it.each([
    "setup.py",
    "/opt/app/install.sh",
    "C:\\Windows\\System32\\lsass.exe",
    "libc.so.6",
    "user.name",
    "System.Net.WebClient",
    "[Convert]::FromBase64String",
    "09:11:04.120Z",
    "version 1.2.3",
    "root@web-1",
    "a < b && c > d",
  ])("leaves %s alone", (text) => {
    expect(defang(text)).toBe(text);
  });

  it("gives no file name the benefit of the doubt where Slack makes links", () => {
    expect(defangStrictly("setup.py lsass.exe")).toBe("setup[.]py lsass.exe");
  });

  it("sees through invisible characters", () => {
    expect(inline("ht\u200btps://evil\u200d.com \u202egpj.exe", 100).text).toBe(
      "hxxps[://]evil[.]com gpj.exe",
    );
  });

  it("does not make a live domain by cutting", () => {
    expect(inline("evil.comfortable", 9).text).not.toContain("evil.com");
  });

  it("copes with a very long run of dots and letters", () => {
    const run = "a.".repeat(200_000);
    expect(defang(run)).toBe(run);
  });
});
