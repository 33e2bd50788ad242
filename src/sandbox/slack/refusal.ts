/** Something that Slack would refuse. `code` is Slack's error code. */
export class SlackRefusal extends Error {
  override readonly name = "SlackRefusal";

  constructor(
    readonly code: string,
    readonly details: string[] = [],
  ) {
    super([code, ...details].join(": "));
  }
}
