// The names, addresses and files that everybody shares, and that so tie no alerts together.

/** Matches a name that has one of these as a part, as `svc` is of `svc-backup2`. */
const withPart = (parts: string): RegExp =>
  new RegExp(`(?:^|[^a-z])(?:${parts.replaceAll(" ", "|")})(?:[^a-z]|$)`, "i");

export const SERVICE_ACCOUNT = withPart(
  "svc service sa ci cicd deploy deployer deployment build builder bot robot runner pipeline automation " +
    "jenkins github gitlab circleci terraform ansible puppet backup scanner monitoring cron noreply no-reply " +
    "ec2-user ubuntu centos postgres mysql oracle nginx apache git sshd guest anonymous unset dwm umfd " +
    "localsystem localservice networkservice info support security alerts soc secops helpdesk ssm-user azureuser",
);
/** A cloud account, a nameless session, or what stands in for a person's name. */
export const NO_PERSON = withPart("prod production staging session system unknown multiple");
export const NO_NAME = /^(?:undefined|multiple|various|default|test|user|someone)$/;
export const SHARED_HOST = withPart(
  "localhost unknown gateway gw router proxy dns resolver nat relay vpn fw firewall bastion jump jumpbox",
);
export const SHARED_ADDRESS =
  /^(?:8\.8\.[48]\.[48]|1\.[01]\.[01]\.1|9\.9\.9\.9|208\.67\.22[02]\.22[02]|2001:4860:4860:|2606:4700:4700:)/;
/** Where networks put their gateways and resolvers. */
export const RESERVED_PLACE = /[.:](?:[0-3]|53|25[345])$/;
export const INSIDE = ["private", "uniqueLocal", "carrierGradeNat"];
/** `reserved` has the networks that documents and drills use. */
export const OUTSIDE = ["unicast", "reserved"];
export const WELL_KNOWN = new Set(
  (
    "google.com googleapis.com gstatic.com gmail.com youtube.com microsoft.com microsoftonline.com " +
    "windows.com windows.net windowsupdate.com office.com office365.com outlook.com live.com azure.com " +
    "sharepoint.com amazon.com amazonaws.com apple.com icloud.com github.com githubusercontent.com " +
    "gitlab.com slack.com okta.com zoom.us dropbox.com atlassian.net salesforce.com cloudflare.com " +
    "docker.io docker.com npmjs.org pypi.org ubuntu.com debian.org virustotal.com mitre.org"
  ).split(" "),
);
export const ORDINARY_PROGRAM = new RegExp(
  String.raw`^(?:/usr)?/s?bin/[^/]+$|^c:\\(?:windows\\(?:system32|syswow64)|program files)|` +
    String.raw`(?:^|[\\/])(?:powershell|pwsh|cmd|rundll32|regsvr32|certutil|mshta|[cw]script|wmic|svchost|` +
    String.raw`explorer|chrome|msedge|firefox|winword|excel|outlook|(?:ba|z)?sh|curl|wget|python3?)(?:\.exe)?$`,
  "i",
);
/** MD5, SHA-1 and SHA-256 of nothing. */
export const EMPTY_FILE = /^(?:d41d8cd98f00b204|da39a3ee5e6b4b0d|e3b0c44298fc1c14)/;
export const INSIDE_DOMAIN = /\.(?:local|localdomain|internal|lan|corp)$/;
