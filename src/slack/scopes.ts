// Which feature needs which of the scopes in manifest.yml.

/** The features that are in use only under some settings. */
export type OptionalFeature = "privateChannels" | "userGroups" | "askEmployee";

export interface Feature {
  name: string;
  scopes: string[];
  /** Absent for one that is always on. */
  optional?: OptionalFeature;
}

const FEATURES: Feature[] = [
  { name: "Reading alerts and replies", scopes: ["channels:history"] },
  { name: "Posting in threads", scopes: ["chat:write"] },
  { name: "Checking channels and people", scopes: ["channels:read", "users:read"] },
  { name: "Starting a case with a mention", scopes: ["app_mentions:read"] },
  { name: "Offering /investigate and the shortcut", scopes: ["commands"] },
  { name: "Attaching the report", scopes: ["files:write"] },
  { name: "Approving by reaction", scopes: ["reactions:read"] },
  { name: "Marking alerts with their signal", scopes: ["reactions:write"] },
  {
    name: "Working in a private channel",
    scopes: ["groups:history", "groups:read"],
    optional: "privateChannels",
  },
  { name: "Giving access to a user group", scopes: ["usergroups:read"], optional: "userGroups" },
  { name: "Knowing people by e-mail address", scopes: ["users:read.email"], optional: "askEmployee" },
  { name: "Asking the employee", scopes: ["im:write", "im:history"], optional: "askEmployee" },
];

export const REINSTALL =
  "Paste manifest.yml into the app's App Manifest page, then reinstall the app to the workspace.";

/** The features that cannot work, each with only the scopes that it lacks. */
export function featuresLacking(granted: readonly string[]): Feature[] {
  return FEATURES.map((feature) => ({
    ...feature,
    scopes: feature.scopes.filter((scope) => !granted.includes(scope)),
  })).filter(({ scopes }) => scopes.length > 0);
}

export function needsOf(features: readonly Feature[]): string {
  return features.map(({ name, scopes }) => `${name} needs ${scopes.join(" and ")}.`).join(" ");
}
