/** The Experts that every installation has. Users add their own in `casethread.yml`. */
export const BUILT_IN_EXPERTS: Record<string, string> = {
  access: "Identity: sign-ins, sessions, MFA, account and permission changes, mail and SaaS audit logs.",
  cloud: "Cloud and cluster control planes: API calls, roles, keys, storage and network changes.",
  code: "Source code and its history: commits, deploys, CI, and changes to repositories and their settings.",
  threat:
    "Threat lists and network traffic: who an address, domain or hash is known to be, and what it touched.",
  endpoint:
    "Hosts: processes and their ancestry, logons, files, services, scheduled tasks and kernel modules.",
};
