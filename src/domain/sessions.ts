/** The link's secret follows a `#`, so it is in no request's address, and in no Referer. */
export const LINK_PATH = "/sign-in/link";
export const LINK_MINUTES = 10;

/** `user` is a Slack id, or null for whoever holds the API token. */
export interface Session {
  user: string | null;
}

/** Only hashes of the secrets are stored. A session that the API `token` opened ends if that changes. */
export interface Sessions {
  /** Gives the link's secret. */
  newLink(user: string): Promise<string>;
  /** Uses the link up, and gives whose it was. Of calls that come together, only one gets an answer. */
  useLink(secret: string): Promise<string | null>;
  /** Gives the cookie's secret. */
  open(session: Session, token: string | null, lifeMs: number): Promise<string>;
  find(secrets: readonly string[], token: string | null): Promise<Session | undefined>;
  end(secrets: readonly string[], token: string | null): Promise<void>;
}
