import { Kysely, PostgresDialect, sql, type Dialect } from "kysely";
import pg from "pg";
import type { ConstructorOptions } from "pg-boss";
import { codeOf, messageOf } from "../domain/errors.js";
import type { Logger } from "../domain/logger.js";
import type { Db, Tables } from "./tables.js";
import { StorableCompiler } from "./values.js";

export interface Database {
  db: Db;
  /** How pg-boss reaches the same database. */
  jobs: ConstructorOptions;
  close(): Promise<void>;
}

export function kyselyOn(dialect: Omit<Dialect, "createQueryCompiler">): Db {
  return new Kysely<Tables>({
    dialect: {
      createDriver: () => dialect.createDriver(),
      createAdapter: () => dialect.createAdapter(),
      createIntrospector: (db) => dialect.createIntrospector(db),
      createQueryCompiler: () => new StorableCompiler(),
    },
  });
}

export async function openPostgres(url: string, logger: Logger): Promise<Database> {
  const pool = new pg.Pool({
    connectionString: url,
    connectionTimeoutMillis: 10_000,
    // A frozen worker must not hold a case's row for ever.
    idle_in_transaction_session_timeout: 30_000,
  });
  const warn = (error: Error): void =>
    logger.warn({ error: error.message }, "A database connection was lost");
  // Without these listeners, a server restart would end the process.
  pool.on("error", warn);
  pool.on("connect", (client) => client.on("error", warn));

  const db = kyselyOn(new PostgresDialect({ pool }));
  try {
    await sql`select 1`.execute(db);
  } catch (error) {
    await db.destroy();
    throw new Error(`Could not connect to the database in DATABASE_URL: ${messageOf(error)}`, {
      cause: error,
    });
  }
  return { db, jobs: { connectionString: url, max: 4 }, close: () => db.destroy() };
}

/** The server is down or restarting, as against refusing what was asked of it. */
export function isConnectionLoss(error: unknown): boolean {
  if (/^(?:08|57P|53300|ECONN|EPIPE|ETIMEDOUT)/.test(codeOf(error) ?? "")) return true;
  return /^(?:Connection terminated|Client has encountered a connection error|timeout exceeded when trying to connect)/.test(
    messageOf(error),
  );
}
