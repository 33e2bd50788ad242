// What an action may be aimed at: the kinds of value, and the targets that an operator protects.
import type { Parameter, Target } from "./actions.js";
import { shortName } from "./entity.js";
import { networkKey, parseAddress, parseNetworks } from "./indicators/networks.js";
import { accountOf, loginOf } from "./subject.js";
import type { FacetName } from "./tools.js";

interface Kind {
  facets: FacetName[];
  shape: RegExp;
  /** Other ways to write the same thing, given in lower case. */
  forms?: (name: string) => string[];
}

function accountForms(name: string): string[] {
  const account = accountOf(name);
  return [account, loginOf(account), loginOf(account).replace(/\+.*|\$$/, "")];
}

function hostForms(name: string): string[] {
  const value = name.replace(/^.*\\|[.$]$/g, "");
  return [value, shortName({ kind: "host", value })];
}

const KINDS: Record<Parameter["kind"], Kind> = {
  account: { facets: ["user"], shape: /^[\p{L}\p{N}_][\p{L}\p{N}_.@+'$=:/\\-]*$/u, forms: accountForms },
  host: { facets: ["host"], shape: /^\w[\w.$\\-]*$/, forms: hostForms },
  // Some services read an octet with a leading zero as octal.
  address: { facets: ["address", "destination"], shape: /^(?!.*(?:\.0\d|\b0\d+\.))[\da-f.:]+$/i },
  domain: {
    facets: ["destination", "target"],
    shape: /^(?:[\w-]+\.)+[a-z][\w-]+\.?$/i,
    forms: (name) => [name.replace(/\.$/, "")],
  },
  credential: { facets: ["credential"], shape: /^[\w.:/+=-]+$/ },
  hash: { facets: [], shape: /^[\da-f]{32,128}$/i },
  id: { facets: [], shape: /./, forms: accountForms },
};

const LONGEST_VALUE = 200;
/** What a reader cannot see, a value that was cut or redacted, and a step along a path. */
const UNFIT =
  /[\p{C}\p{Default_Ignorable_Code_Point}…]|[^\S ]|^ | $|\[REDACTED|(?:^|[\\/])\.\.?(?:[\\/;]|$)/u;

export function facetsOf({ kind }: Parameter): FacetName[] {
  return KINDS[kind].facets;
}

export function fits({ kind, pattern }: Parameter, value: string): boolean {
  return (
    value.length <= LONGEST_VALUE &&
    !UNFIT.test(value) &&
    KINDS[kind].shape.test(value) &&
    (kind !== "address" || parseAddress(value) !== null) &&
    new RegExp(`^(?:${pattern})$`).test(value)
  );
}

function spellingsOf({ kind }: Parameter, written: string): string[] {
  const name = written.normalize("NFKC").toLowerCase();
  return [name, ...(KINDS[kind].forms?.(name) ?? [])];
}

/** Any form of an entry protects any form of a name, so it errs towards protecting. */
export function isProtected(parameter: Parameter, target: Target, entries: readonly string[]): boolean {
  const names = [target.value, ...target.aliases].flatMap((name) => spellingsOf(parameter, name));
  return entries.some((entry) => {
    // Without its domain, `*@board.example` would be everybody.
    const globs = spellingsOf(parameter, entry).filter((form, place) => place === 0 || /[^*]/.test(form));
    return names.some((name) => overlaps(entry, name) || globs.some((glob) => matches(glob, name)));
  });
}

function matches(glob: string, name: string): boolean {
  const pattern = glob.replace(/[$()+.?[\\\]^{|}]/g, "\\$&").replaceAll("*", ".*");
  return new RegExp(`^${pattern}$`).test(name);
}

function overlaps(entry: string, name: string): boolean {
  return (parseNetworks(entry) ?? []).some((ours) =>
    parseNetworks(name)?.some((theirs) => {
      const prefix = Math.min(ours.prefix, theirs.prefix);
      return networkKey(ours.first, prefix) === networkKey(theirs.first, prefix);
    }),
  );
}
