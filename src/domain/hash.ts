import { createHash } from "node:crypto";

/** The SHA-256 of a value's JSON. */
export function hashOf(value: unknown, encoding: "base64url" | "hex" = "base64url"): string {
  return createHash("sha256").update(JSON.stringify(value)).digest(encoding);
}
