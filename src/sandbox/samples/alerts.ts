import * as company from "./company.js";

export interface Sample {
  id: string;
  title: string;
  /** What the person on call would know, and no more. */
  description: string;
  /** What the alerting tool posts to Slack. */
  message: { text: string; blocks?: object[]; attachments?: object[]; username: string };
}

const iso = (at: number): string => `${new Date(at).toISOString().slice(0, 19)}Z`;
const mrkdwn = (text: string): object => ({ type: "mrkdwn", text });
const field = (title: string, value: string | number): object => ({ title, value: `${value}`, short: true });

const leakedKey: Sample = {
  id: "leaked-key",
  title: "Deploy key reads a secret at night",
  description: "The build pipeline's AWS key read a production secret at 02:16. Was it the pipeline?",
  message: {
    username: "GuardDuty",
    text: "",
    attachments: [
      {
        color: "#d13212",
        fallback: "Unusual secret access by an IAM user",
        blocks: [
          { type: "section", text: mrkdwn("*Unusual secret access by an IAM user*") },
          { type: "section", text: mrkdwn("*Finding type:* CredentialAccess:IAMUser/AnomalousBehavior") },
          {
            type: "section",
            fields: [
              "*Severity*\nHigh",
              "*User*\nci-deploy",
              "*API call*\nGetSecretValue",
              `*Access key*\n${company.DEPLOY_KEY}`,
              `*Source IP*\n${company.LISTED_ADDRESS}`,
              `*Time*\n${iso(company.KEY_ALERT_AT)}`,
            ].map(mrkdwn),
          },
          { type: "context", elements: [mrkdwn(`Account: ${company.ACCOUNT} | Region: ${company.REGION}`)] },
        ],
      },
    ],
  },
};

const kernelModule: Sample = {
  id: "kernel-module",
  title: "Kernel module activity on a dev box",
  description:
    "A rule that watches for rootkits fired on a developer's machine, for a process running as root.",
  message: {
    username: "Falcosidekick",
    text: "",
    attachments: [
      {
        color: "#ffc700",
        fallback: "Kernel module tool run as root",
        text: "Kernel module tool run as root",
        fields: [
          field("priority", "Warning"),
          field("hostname", company.PRIYA.devbox),
          field("user.name", "root"),
          field("proc.pid", company.HOOK_PID),
          field("proc.name", "kmod"),
          field("time", iso(company.HOOK_AT)),
        ],
        footer: "Falcosidekick",
      },
    ],
  },
};

const exposedCredential: Sample = {
  id: "exposed-credential",
  title: "A service account runs whoami",
  description:
    "A low-severity discovery rule fired on the reporting server. Most people would close it unread.",
  message: {
    username: "Elastic Security",
    text: [
      "*Discovery command run by a service account*",
      "Severity: low",
      "Host: reports-1",
      "User: svc-reports",
      "Command: `/usr/bin/whoami`",
      `PID: ${company.WHOAMI_PID}`,
      `Time: ${iso(company.WHOAMI_AT + 40 * company.SECOND)}`,
    ].join("\n"),
  },
};

export const SAMPLES: Sample[] = [leakedKey, kernelModule, exposedCredential];
