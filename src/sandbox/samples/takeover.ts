// A stolen Okta account raises three alerts, which become one incident with an action to confirm.
import { BROWSERS, type Company, type Person } from "../../company/company.js";
import { oktaEvent, openApp, signIn } from "../../company/records/identity.js";
import { HOUR, isoSeconds, LAST_DAY, MINUTE } from "../../company/time.js";
import type { World } from "../../company/world.js";
import type { SampleAlert } from "../types.js";

/** It is outside the company's pool of addresses, so nobody else has it. */
export const THIEF = "203.0.113.77";
const SIGNED_IN = LAST_DAY + 5 * HOUR + 42 * MINUTE;
const ENROLLED = SIGNED_IN + 3 * MINUTE;
const OPENED = SIGNED_IN + 8 * MINUTE;

function victimAt({ others: [victim] }: Company): Person {
  if (!victim) throw new Error("The company has no staff.");
  return victim;
}

export function takeoverAlerts(company: Company): SampleAlert {
  const alert = (title: string, severity: string, event: string, at: number): SampleAlert["message"] => {
    const lines = [`User: ${victimAt(company).email}`, `Event: ${event}`, `Source IP: ${THIEF}`];
    const text = [`*${title}*`, `Severity: ${severity}`, ...lines, `Time: ${isoSeconds(at)}`].join("\n");
    return { username: "Panther", text };
  };
  return {
    id: "takeover",
    title: "Three alerts, one stolen account",
    description:
      `Watch them become one incident. Then reply "ask what else did ${THIEF} do?", ` +
      "and press Run on the pretend action.",
    message: alert("Okta sign-in after rejected pushes", "high", "user.session.start", SIGNED_IN),
    later: [
      alert("New MFA factor enrolled", "medium", "user.mfa.factor.activate", ENROLLED),
      alert("Payroll opened from a new network", "medium", "user.authentication.sso", OPENED),
    ],
  };
}

export function takeover(world: World): void {
  const origin = { address: THIEF, city: "Riga", network: "Quickhost VPS", browser: BROWSERS[2] ?? "" };
  const session = signIn(world, victimAt(world.company), origin, SIGNED_IN, 5);
  oktaEvent(world, session, ENROLLED, "user.mfa.factor.activate", { target: "Google Authenticator" });
  openApp(world, session, OPENED, "Payroll");
}
