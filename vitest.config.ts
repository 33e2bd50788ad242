import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

const SLOW = [
  // In a browser.
  "test/**/*browser.test.ts",
  "test/web/dashboard{,-input,-checks}.test.ts",
  "test/sandbox/page.test.ts",
  // With servers that are killed, and an embedded database that is damaged.
  "test/faults/{run,shutdown,embedded,action}.test.ts",
  // With a process for each command. The upgrade test runs the main ones in the quick suite.
  "test/cli/{serve,commands}.test.ts",
  "test/replay/command.test.ts",
  // With large loads in worker processes.
  "test/logs/ingest.test.ts",
  // With evtxexport, and files that expand to the limit.
  "test/formats/containers.test.ts",
  // With a real proxy, PgBouncer or TLS.
  "test/network/company.test.ts",
  "test/faults/{pooler,postgres-tls}.test.ts",
  // With many whole cases, very large prompts, or libraries that wait before they try again.
  "test/flows/{reply-budget,secrets}.test.ts",
  "test/sweep/field.test.ts",
  "test/cli/doctor-models.test.ts",
  "test/logs/wide-records.test.ts",
  "test/roles/small-context.test.ts",
  "test/models/cloud-credentials.test.ts",
  // The contract suite on a stand-in for Splunk.
  "test/logs/splunk/*.test.ts",
  // Whole evaluations.
  "test/eval/{command,critic,generate,sweep-baseline}.test.ts",
  // With many loads of the log cache, and a real S3 server.
  "test/logs/{cache,s3/store,s3/contract}.test.ts",
  "test/flows/loading.test.ts",
  // With a real Trino.
  "test/logs/sql/{queries,contract,athena,cases}.test.ts",
  // Every vendor's mapping, and the whole contract, on a server in memory.
  "test/logs/live/{contract,pushdown}.test.ts",
  // With a real OpenSearch, and real MCP servers.
  "test/logs/opensearch/{commands,contract,indices,queries}.test.ts",
  "test/toolsets/mcp/reference-servers.test.ts",
];

/** These start thousands of processes, which is slow from a worker that holds an embedded database. */
const GIT = "test/toolsets/git/*.test.ts";

/** What is worth running again, on a Postgres server and with Slack's events over HTTP. */
const DATABASE = [
  "test/{store,cases,upgrade}/**/*.test.ts",
  "test/flows/{approval,incidents,rechecks,starting,steering,storm}.test.ts",
  "test/investigation/loop.test.ts",
  "test/cli/serve.test.ts",
  "test/web/{api,events}.test.ts",
  "test/faults/{late-alert,takeover}.test.ts",
  "test/evidence/dispatcher.test.ts",
];

export default defineConfig({
  test: {
    globalSetup: "test/support/global-setup.ts",
    testTimeout: 180_000,
    hookTimeout: 180_000,
    expect: { poll: { timeout: 90_000, interval: 100 } },
    // A worker loads the modules and the embedded database once for all its files, so tests must clean up.
    isolate: false,
    restoreMocks: true,
    unstubEnvs: true,
    // One more than the cores, since tests often wait.
    maxWorkers: Math.min(availableParallelism() + 1, 8),
    projects: [
      { extends: true, test: { name: "quick", include: ["test/**/*.test.ts"], exclude: [...SLOW, GIT] } },
      { extends: true, test: { name: "quick-git", include: [GIT], isolate: true } },
      { extends: true, test: { name: "slow", include: SLOW } },
      {
        extends: true,
        test: {
          name: "database",
          include: DATABASE,
          env: { CASETHREAD_TEST_TRANSPORT: "http" },
        },
      },
    ],
  },
});
