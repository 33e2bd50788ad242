import { codeOf, messageOf } from "./errors.js";

export interface Trouble {
  /** A sentence. It holds no credentials. */
  reason: string;
  fix: string;
}

/** A connection failed in a way whose remedy is known, as at a proxy or an authorisation server. */
export class ConnectionError extends Error {
  override readonly name = "ConnectionError";
  readonly fix: string;

  constructor({ reason, fix }: Trouble) {
    super(reason);
    this.fix = fix;
  }
}

export const UNKNOWN_ISSUER: Trouble = {
  reason: "The certificate comes from an issuer that is not trusted.",
  fix: "Set NODE_EXTRA_CA_CERTS to a PEM file with your private CA, or that of the proxy that inspects TLS.",
};

export const OUT_OF_DATE: Trouble = {
  reason: "The certificate has expired, or is not valid yet.",
  fix: "Check this machine's clock, and have the certificate renewed.",
};

export const WRONG_NAME: Trouble = {
  reason: "The certificate is for another host name.",
  fix: "Write the address with a name that the certificate lists.",
};

/** By the code that Node gives a certificate that it refuses. */
const CERTIFICATE_TROUBLE = new Map<string | undefined, Trouble>([
  ["UNABLE_TO_VERIFY_LEAF_SIGNATURE", UNKNOWN_ISSUER],
  ["UNABLE_TO_GET_ISSUER_CERT", UNKNOWN_ISSUER],
  ["UNABLE_TO_GET_ISSUER_CERT_LOCALLY", UNKNOWN_ISSUER],
  ["SELF_SIGNED_CERT_IN_CHAIN", UNKNOWN_ISSUER],
  ["DEPTH_ZERO_SELF_SIGNED_CERT", UNKNOWN_ISSUER],
  ["CERT_SIGNATURE_FAILURE", UNKNOWN_ISSUER],
  ["CERT_HAS_EXPIRED", OUT_OF_DATE],
  ["CERT_NOT_YET_VALID", OUT_OF_DATE],
  ["ERR_TLS_CERT_ALTNAME_INVALID", WRONG_NAME],
]);

/** What a proxy or a certificate had to do with an error, however deep a library has wrapped it. Else null. */
export function connectionTrouble(error: unknown): Trouble | null {
  const causes = new Set([error]);
  for (const cause of causes) {
    if (cause instanceof ConnectionError) return { reason: cause.message, fix: cause.fix };
    const trouble = CERTIFICATE_TROUBLE.get(codeOf(cause));
    if (trouble) return trouble;
    if (cause instanceof Error) causes.add(cause.cause);
  }
  return null;
}

/** Why a request got no answer. `fetch` says only "fetch failed", and keeps the reason in `cause`. */
export function reasonOf(error: unknown): string {
  const cause = error instanceof TypeError && error.cause ? error.cause : error;
  return connectionTrouble(error)?.reason ?? messageOf(cause);
}
