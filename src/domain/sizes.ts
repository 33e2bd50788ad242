// The one reader of sizes.

/** As in `kB`, `GiB`, `megabytes` and `bytes`. */
export const SIZE_UNIT = "(?:[kmgtp]i?b|(?:kilo|mega|giga|tera|peta|[kmgtp](?:[ie]bi)?)?bytes?)";

const SIZE = new RegExp(
  String.raw`^(-?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+|,\d\d?)?(?:e[+-]?\d+)?) ?(${SIZE_UNIT}|[bkmgtp])?$`,
  "i",
);

/** A number, in bytes if it has a unit such as MB or GiB. */
export function parseSize(text: string): number | undefined {
  const [, digits, unit = "b"] = SIZE.exec(text.trim().toLowerCase()) ?? [];
  if (digits === undefined) return undefined;
  const base = /^.(?:ib|ebi)/.test(unit) ? 1024 : 1000;
  return (
    Number(digits.replace(/,(?=\d{3})/g, "").replace(",", ".")) * base ** "bkmgtp".indexOf(unit.charAt(0))
  );
}
