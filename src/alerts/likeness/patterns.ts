// What the patterns of this folder share. All are bounded, so that a scan takes linear time.

/** Stands for whatever was set aside. */
export const ASIDE = "\uFFFC";

/** A value starts and ends only here, so nothing is cut out of a name, a path or an address. */
export const START = String.raw`(?<![^\s[("'=*|,~])`;
export const END = String.raw`(?=$|[\s\])"'*|;}]|[.,:!?_](?![\w:.]))`;

export const NUMBER = String.raw`(?:\d{1,3}(?:,\d{3}){1,5}|\d{1,18})(?:\.\d{1,20})?(?:e[+-]?\d{1,3})?`;

/** Matches a label with its separator, as in `Count: `, `*Count:* `, `count=` and `"count": "`. */
export function label(names: string): string {
  return String.raw`(?<![a-z0-9])(?:${names})["*_]{0,2} ?[:=][*_]{0,2} ?["']?`;
}

export function anyOf(words: string): string {
  return `(?:${words.split(" ").join("|")})`;
}

/** After these words, `19:00:00` is nineteen hours and not a time of day. */
export const LASTED = `(?:${label("duration|elapsed")}|\\blasted )`;
export const STOPWATCH = String.raw`\d{1,3}:\d\d:\d\d`;

const NAMING = anyOf(
  "[a-z]{0,12}id (?:user|host)(?:name)?s? employee actor principal owner caller accounts? tenant project " +
    "device agent node server ip address ports? code status level severity priority urgency risk score rule",
);
/** What follows such a label names or ranks something, however much it looks like a time or a count. */
export const NOT_A_NAME = `(?<!${label(NAMING)})`;
