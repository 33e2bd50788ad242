import { describe, expect, it } from "vitest";
import { createAccess, type AccessSettings } from "../../src/cases/access.js";
import type { Access, Directory, Permission, Profile } from "../../src/domain/chat.js";

const STANDINGS: Record<string, Profile["standing"]> = {
  UANA: "member",
  UBEN: "member",
  UCAT: "member",
  UGUEST: "guest",
  UOUT: "outsider",
  UBOT: "bot",
  UGONE: "deactivated",
};
const NOT_MEMBERS = ["UGUEST", "UOUT", "UBOT", "UGONE"];
const MEMBERS: Record<string, string[]> = {
  CALERTS: ["UANA", "UBEN", ...NOT_MEMBERS],
  CGENERAL: ["UCAT"],
  CSECRET: ["UANA"],
  CPARTNER: ["UANA", "UOUT"],
  SLEADS: ["UCAT", "UGUEST"],
};

const unavailable = (): Promise<never> => Promise.reject(new Error("unavailable"));

async function holds(user: string, id: string): Promise<boolean> {
  return MEMBERS[id]?.includes(user) ?? unavailable();
}

const directory: Directory = {
  profile: async (id) => ({ id, name: id, standing: STANDINGS[id] ?? (await unavailable()) }),
  channel: async (id) =>
    id in MEMBERS
      ? { id, name: id, isPrivate: id === "CSECRET", isExternal: id === "CPARTNER", hasBot: true }
      : null,
  channelIds: async (entries) => entries.map((entry) => entry.replace("#", "C").toUpperCase()),
  isInChannel: holds,
  isInGroup: holds,
};

function accessWith(settings: Partial<AccessSettings> = {}, faults: Partial<Directory> = {}): Access {
  const defaults = { alertChannels: ["#alerts"], approvers: [], investigators: [], sharedChannels: [] };
  return createAccess({ ...directory, ...faults }, { ...defaults, ...settings });
}

async function whoMay(ask: (user: string) => Promise<Permission | boolean>): Promise<string[]> {
  const users = Object.keys(STANDINGS);
  const answers = await Promise.all(users.map(ask));
  return users.filter((_, index) => {
    const answer = answers[index];
    return typeof answer === "boolean" ? answer : answer?.allowed;
  });
}

const refusal = (words: string): unknown => ({ allowed: false, reason: expect.stringContaining(words) });

describe("investigating and approving", () => {
  it.each<[string, Partial<AccessSettings>, string[], string[]]>([
    ["by default, full members of an alert channel", {}, ["UANA", "UBEN"], ["UANA", "UBEN"]],
    ["named investigators replace them", { investigators: ["UBEN"] }, ["UBEN"], ["UBEN"]],
    ["a group counts, without its guests", { investigators: ["SLEADS"] }, ["UCAT"], ["UCAT"]],
    ["approvers may also investigate", { approvers: ["SLEADS"] }, ["UANA", "UBEN", "UCAT"], ["UCAT"]],
    ["both lists", { investigators: ["UANA"], approvers: ["UBEN"] }, ["UANA", "UBEN"], ["UBEN"]],
    ["naming a guest or bot grants nothing", { investigators: NOT_MEMBERS, approvers: NOT_MEMBERS }, [], []],
    ["a deleted group locks nobody else out", { investigators: ["SGONE", "SLEADS"] }, ["UCAT"], ["UCAT"]],
    ["with nothing configured, nobody", { alertChannels: [] }, [], []],
  ])("%s", async (_, settings, investigators, approvers) => {
    const access = accessWith(settings);
    expect(await whoMay((user) => access.mayInvestigate(user, "CGENERAL"))).toEqual(investigators);
    expect(await whoMay((user) => access.mayApprove(user, "CGENERAL"))).toEqual(approvers);
  });

  it("gives each refused person their own reason", async () => {
    const access = accessWith({ approvers: ["UANA"] });
    expect(await access.mayInvestigate("UGUEST", "CALERTS")).toEqual(refusal("guest"));
    expect(await access.mayInvestigate("UCAT", "CALERTS")).toEqual(refusal("alert channel"));
    expect(await access.mayApprove("UBEN", "CALERTS")).toEqual(refusal("approver"));
    expect(await access.mayInvestigate("UANA", "CUNSEEN")).toEqual(refusal("/invite"));
    expect(await accessWith({ alertChannels: [] }).mayApprove("UANA", "CALERTS")).toEqual(
      refusal("CASETHREAD_ALERT_CHANNELS"),
    );
  });

  it("refuses a channel shared with another organisation unless it is configured", async () => {
    const access = accessWith({ approvers: ["UANA"] });
    expect(await access.mayInvestigate("UANA", "CPARTNER")).toEqual(refusal("another organisation"));
    expect(await access.mayApprove("UANA", "CPARTNER")).toEqual(refusal("another organisation"));
    const listed = accessWith({ sharedChannels: ["#partner"] });
    expect(await whoMay((user) => listed.mayInvestigate(user, "CPARTNER"))).toEqual(["UANA", "UBEN"]);
    const alerting = accessWith({ alertChannels: ["CPARTNER"] });
    expect(await whoMay((user) => alerting.mayInvestigate(user, "CPARTNER"))).toEqual(["UANA"]);
  });

  it.each(["profile", "channel", "channelIds", "isInChannel"])("refuses when %s fails", async (method) => {
    const access = accessWith({}, { [method]: unavailable });
    const unsure = { ...refusal("could not check"), unsure: true };
    expect(await access.mayInvestigate("UANA", "CALERTS")).toEqual(unsure);
    expect(await access.mayApprove("UANA", "CALERTS")).toEqual(unsure);
  });
});

describe("reading", () => {
  it.each([
    ["a public channel: every full member", "CGENERAL", ["UANA", "UBEN", "UCAT"]],
    ["a public channel: others only if they are in it", "CPARTNER", ["UANA", "UBEN", "UCAT", "UOUT"]],
    ["a private channel: its members", "CSECRET", ["UANA"]],
    ["a channel that the bot cannot see: nobody", "CUNSEEN", []],
  ])("%s", async (_, channel, readers) => {
    expect(await whoMay((user) => accessWith().mayRead(user, channel))).toEqual(readers);
  });

  it("refuses when a look-up fails", async () => {
    expect(await accessWith({}, { isInChannel: unavailable }).mayRead("UANA", "CSECRET")).toBe(false);
  });
});
