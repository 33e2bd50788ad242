import {
  connectionTrouble,
  OUT_OF_DATE,
  UNKNOWN_ISSUER,
  WRONG_NAME,
  type Trouble,
} from "../../domain/connection.js";
import { codeOf, DatabaseProblem, messageOf } from "../../domain/errors.js";

const CERTIFICATE_FIXES = new Map<Trouble | null, string>([
  [
    UNKNOWN_ISSUER,
    "The server's certificate is from a CA that is not trusted here. Download that CA's certificate from your " +
      "provider (on RDS, global-bundle.pem), and name it in DATABASE_URL: sslmode=verify-full&sslrootcert=/path/to/ca.pem",
  ],
  [
    WRONG_NAME,
    "In DATABASE_URL, use a host name that the certificate lists. Through a tunnel, check only the CA: " +
      "uselibpqcompat=true&sslmode=verify-ca&sslrootcert=/path/to/ca.pem",
  ],
  [OUT_OF_DATE, "Renew the server's certificate or its CA's, or correct this machine's clock."],
]);

/** Each pattern is tried on an error's code and message, with a space between them. The first match stands. */
const FIXES: [RegExp, string][] = [
  [
    /^E[A-Z]+ E[A-Z]+: .*, (?:open|read)\b/,
    "In DATABASE_URL, set sslrootcert, and any sslcert and sslkey, to the full path of a PEM file that this user can read.",
  ],
  [
    /pg_hba\.conf.*(?:no encryption|SSL off)|(?:SSL|TLS)(?: connection is)? required|connection is insecure/i,
    "The server may accept only TLS. Add sslmode=verify-full to DATABASE_URL, with sslrootcert=/path/to/ca.pem if " +
      "its CA is private. If that is refused too, allow this host and user in pg_hba.conf.",
  ],
  [/pg_hba\.conf/, "Allow this host and user in the server's pg_hba.conf."],
  [
    /does not support SSL/,
    "Turn on TLS in the server or its pooler, or set sslmode=disable in DATABASE_URL.",
  ],
  [
    /unsupported startup parameter/,
    "Remove that parameter from DATABASE_URL, or add it to PgBouncer's ignore_startup_parameters.",
  ],
  [/statement pooling mode/, "Set PgBouncer's pool_mode to transaction or session."],
  [
    /^53300|query_wait_timeout|no more connections allowed/,
    "No connection is free. Allow more in the server or its pooler: each Casethread process opens up to 10.",
  ],
  [/^28|authentication failed|SASL/, "Correct the user and password in DATABASE_URL."],
  [/^3D000|no such database/, "Create that database, or correct its name in DATABASE_URL."],
  [/^42501/, "Let the user in DATABASE_URL create tables and functions in its schema."],
];

const USUAL_FIX = "Check DATABASE_URL, and that the server is running and can be reached from here.";

function fixFor(error: unknown): string | undefined {
  const text = `${codeOf(error) ?? ""} ${messageOf(error)}`;
  const known =
    CERTIFICATE_FIXES.get(connectionTrouble(error)) ?? FIXES.find(([pattern]) => pattern.test(text))?.[1];
  return known ?? (error instanceof Error && error.cause ? fixFor(error.cause) : undefined);
}

function detailOf(error: unknown): string {
  return messageOf(error).replace(/[\s.:]+$/, "");
}

export function connectionProblem(error: unknown): DatabaseProblem {
  const summary = "Could not connect to the database in DATABASE_URL";
  return new DatabaseProblem(summary, detailOf(error), fixFor(error) ?? USUAL_FIX);
}

/** For what fails once connected. An error with no known fix is given back as it is. */
export function withKnownFix(error: unknown): unknown {
  const fix = fixFor(error);
  return fix
    ? new DatabaseProblem("The database in DATABASE_URL cannot be used", detailOf(error), fix)
    : error;
}
