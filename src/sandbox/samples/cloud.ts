import * as company from "./company.js";
import { ACCOUNT, DAY, HOUR, MINUTE, SECOND, START } from "./company.js";
import { type LogEntry, type Random, seeded } from "./random.js";

interface Caller {
  user: string;
  key: string;
  address: string;
  agent: string;
}

interface Call {
  service: string;
  name: string;
  parameters?: object;
  denied?: boolean;
}

const PIPELINE: Caller = {
  user: "ci-deploy",
  key: company.DEPLOY_KEY,
  address: company.BUILD_ADDRESS,
  agent: "aws-cli/2.24.5 Python/3.12.9 Linux/6.8.0",
};
const INTRUDER: Caller = {
  ...PIPELINE,
  address: company.LISTED_ADDRESS,
  agent: "Boto3/1.26.27 Python/3.9.2",
};

const WHO_AM_I: Call = { service: "sts", name: "GetCallerIdentity" };
const DEPLOYMENT: Call[] = [
  WHO_AM_I,
  { service: "ecr", name: "GetAuthorizationToken" },
  { service: "ecr", name: "PutImage", parameters: { repositoryName: "storefront" } },
  { service: "s3", name: "PutObject", parameters: { bucketName: "example-web-assets", key: "app.js" } },
  { service: "ecs", name: "UpdateService", parameters: { cluster: "prod", service: "storefront" } },
  { service: "ecs", name: "DescribeServices", parameters: { cluster: "prod" } },
];
const EVERYDAY: Call[] = [
  { service: "ec2", name: "DescribeInstances" },
  { service: "ec2", name: "DescribeSecurityGroups" },
  { service: "logs", name: "FilterLogEvents", parameters: { logGroupName: "/ecs/storefront" } },
  { service: "monitoring", name: "DescribeAlarms" },
  { service: "s3", name: "ListBuckets" },
  { service: "ecs", name: "ListTasks", parameters: { cluster: "prod" } },
];

export function cloudTrail(): LogEntry[] {
  const random = seeded("cloud");
  const days = Array.from({ length: company.DAYS }, (_, day) => START + day * DAY);
  const routine = days.flatMap((midnight) => [
    ...deployments(random, midnight),
    ...staffCalls(random, midnight),
  ]);
  return [...routine, ...intrusion(random)];
}

function deployments(random: Random, midnight: number): LogEntry[] {
  return Array.from(
    { length: 9 },
    (_, run) => midnight + (9 + run) * HOUR + random.int(0, 40 * MINUTE),
  ).flatMap((at) => DEPLOYMENT.map((call, step) => entry(random, at + step * 14 * SECOND, PIPELINE, call)));
}

function staffCalls(random: Random, midnight: number): LogEntry[] {
  return company.EMPLOYEES.flatMap(({ name, address }) => {
    const key = `AKIAEXAMPLE${name.toUpperCase().padEnd(9, "2")}`;
    const caller = { user: name, key, address, agent: "aws-cli/2.24.5 Python/3.12.9 Darwin/24.3.0" };
    return Array.from({ length: 35 }, () =>
      entry(random, midnight + random.int(9 * HOUR, 18 * HOUR), caller, random.pick(EVERYDAY)),
    );
  });
}

function intrusion(random: Random): LogEntry[] {
  const bucketName = "example-customer-exports";
  const downloads = Array.from({ length: 24 }, (_, part): [number, Call] => [
    190 + part * 3,
    {
      service: "s3",
      name: "GetObject",
      parameters: { bucketName, key: `2026-03/customers-${part + 1}.csv` },
    },
  ]);
  const secondsFromAlert: [number, Call][] = [
    [-152, WHO_AM_I],
    [-118, { service: "iam", name: "ListAttachedUserPolicies", parameters: { userName: "ci-deploy" } }],
    [-74, { service: "s3", name: "ListBuckets" }],
    [-31, { service: "secretsmanager", name: "ListSecrets" }],
    [
      0,
      {
        service: "secretsmanager",
        name: "GetSecretValue",
        parameters: { secretId: "prod/payments/database" },
      },
    ],
    [66, { service: "iam", name: "CreateUser", parameters: { userName: "backup-sync" }, denied: true }],
    [171, { service: "s3", name: "ListObjects", parameters: { bucketName } }],
    ...downloads,
  ];
  return secondsFromAlert.map(([seconds, call]) =>
    entry(random, company.KEY_ALERT_AT + seconds * SECOND, INTRUDER, call),
  );
}

function entry(random: Random, at: number, caller: Caller, call: Call): LogEntry {
  const arn = `arn:aws:iam::${ACCOUNT}:user/${caller.user}`;
  const refusal = {
    errorCode: "AccessDenied",
    errorMessage: `User: ${arn} is not authorized to perform: ${call.service}:${call.name}`,
  };
  const record = {
    eventVersion: "1.10",
    userIdentity: {
      type: "IAMUser",
      arn,
      accountId: ACCOUNT,
      accessKeyId: caller.key,
      userName: caller.user,
    },
    eventTime: `${new Date(at).toISOString().slice(0, 19)}Z`,
    eventSource: `${call.service}.amazonaws.com`,
    eventName: call.name,
    awsRegion: call.service === "iam" ? "us-east-1" : company.REGION,
    sourceIPAddress: caller.address,
    userAgent: caller.agent,
    ...(call.denied ? refusal : {}),
    requestParameters: call.parameters ?? null,
    responseElements: null,
    eventID: random.uuid(),
    readOnly: /^(Get|List|Describe|Filter)/.test(call.name),
    eventType: "AwsApiCall",
    recipientAccountId: ACCOUNT,
  };
  return { at, record };
}
