import { describe, expect, it } from "vitest";
import { toAlert } from "../../../src/alerts/alert.js";
import { defang, defangReport, unlinked } from "../../../src/slack/blocks/defang.js";
import { inLightOf, inline, textOf } from "../../../src/slack/blocks/spans.js";
import { aCitation, aFinding, threeRoundCase } from "../../support/case-files.js";

describe("defanging", () => {
  it.each([
    ["https://evil.com/a.php?b=1", "hxxps[://]evil[.]com/a.php?b=1"],
    ["HTTP://203.0.113.9:8080", "HxxP[://]203.0.113[.]9:8080"],
    ["ftp://files.example", "ftp[://]files[.]example"],
    ["Went to login.shop.co.uk.", "Went to login[.]shop[.]co[.]uk."],
    ["iam.amazonaws.com", "iam.amazonaws[.]com"],
    ["login.evil.support", "login.evil[.]support"],
    ["user.evil.com", "user.evil[.]com"],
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
    "user.email",
    "process.args",
    "client.geo.city",
    "userIdentity.email",
    "/boot/initrd.img-6.8.0-55.new",
    "10.8.0.4:443",
    "169.254.169.254",
    "fd00::1",
    "System.Net.WebClient",
    "[Convert]::FromBase64String",
    "09:11:04.120Z",
    "version 1.2.3",
    "root@web-1",
    "a < b && c > d",
  ])("leaves %s alone", (text) => {
    expect(defang(text)).toBe(text);
  });

  it("sets a name as code where Slack might link it", () => {
    expect(unlinked("` lsass.exe and setup.py.")).toBe("' lsass.exe and `setup.py`.");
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

describe("in the light of a case", () => {
  const citations = [
    aCitation({ quote: '"cmd":"curl https://evil.com/a"', subjects: ["sam@corp.io", "db.lab.net"] }),
  ];
  const known = threeRoundCase();
  const file = {
    ...known,
    alert: toAlert("Odd mail behind the F5\nUser: maya@example.com\nSender: eve@evil.com"),
    findings: [...known.findings, aFinding({ id: "F8", citations })],
  };
  const redo = inLightOf(file);
  const read = (text: string) => textOf(redo(inline(text, 200), true));

  it.each([
    "Call maya@example.com.",
    "Lee@Example.com on wiki.example.com",
    "sam@corp.io on db.lab.net",
    "The F5 is behind Cloudflare R2.",
    "F4:E3:00 ran /opt/E1/run on E2-web",
    "It logged “F1 pressed”.",
  ])("%s stays as it is", (text) => {
    expect(read(text)).toBe(text);
  });

  it.each([
    ["eve@evil.com", "eve[@]evil[.]com"],
    ["maya@notexample.com", "maya[@]notexample[.]com"],
    ["example.com.evil.io", "example[.]com.evil[.]io"],
    ["other.lab.net", "other.lab[.]net"],
    ["https://example.com/x", "hxxps[://]example[.]com/x"],
    ["It ran “curl https://evil.com/made-up”.", "It ran “curl hxxps[://]evil[.]com/made-up”."],
    ["It is CI (F1, F4) [E3].", "It is CI."],
    ["F1 and F4 agree, unlike finding F2.", "Several findings agree, unlike a finding from Access."],
    ["F1-F3 rest on E99.", "Several findings rest on the query result."],
    ["This answers R1.", "This answers Maya Okafor's reply."],
  ])("%s becomes %s", (text, safe) => {
    expect(read(text)).toBe(safe);
  });

  it("the report's file keeps our names and its quotes", () => {
    expect(defangReport("`maya@example.com` ran `curl https://evil.com/a`, then `evil.com/b`.", file)).toBe(
      "`maya@example.com` ran `curl https://evil.com/a`, then `evil[.]com/b`.",
    );
  });

  it("a real quote is exact and set as code, where code can be", () => {
    const span = inline("It ran “curl https://evil.com/a” from evil.com.", 200);
    expect(redo(span, true)).toMatchObject([
      { text: "It ran " },
      { text: "curl https://evil.com/a", style: "code" },
      { text: " from evil[.]com." },
    ]);
    expect(textOf(redo(span, false))).not.toContain("evil.com");
  });
});
