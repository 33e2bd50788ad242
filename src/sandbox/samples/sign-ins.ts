import * as company from "./company.js";
import { DAY, HOUR, MINUTE, SECOND, START } from "./company.js";
import { type LogEntry, seeded } from "./random.js";

const APPS = ["mail", "wiki", "source-control", "vpn", "expenses"];

/** Single sign-on events in the Elastic Common Schema. */
export function signInLog(): LogEntry[] {
  const random = seeded("sign-ins");
  const routine = company.EMPLOYEES.flatMap(({ name, address }) =>
    Array.from({ length: company.DAYS * 12 }, (_, index) => {
      const at = START + (index % company.DAYS) * DAY + random.int(8 * HOUR, 18 * HOUR);
      return signIn(at, name, address, random.pick(APPS), random.int(0, 25) > 0);
    }),
  );
  const guesses = [0, 1, 2].map((attempt) => {
    const at = company.KEY_ALERT_AT + 9 * MINUTE + attempt * 11 * SECOND;
    return signIn(at, company.TOMAS.name, company.LISTED_ADDRESS, "vpn", false);
  });
  return [...routine, ...guesses];
}

function signIn(at: number, user: string, address: string, app: string, succeeded: boolean): LogEntry {
  const record = {
    "@timestamp": new Date(at).toISOString(),
    event: { category: "authentication", action: "sign-in", outcome: succeeded ? "success" : "failure" },
    user: { name: user },
    source: { ip: address },
    service: { name: app },
  };
  return { at, record };
}
