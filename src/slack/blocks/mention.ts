/** The only mention that is ever made. `onCall` is a user's or a user group's id. */
export function mentionOf(onCall: string | null): string | undefined {
  if (onCall === null || !/^[UWS][A-Z0-9_]{1,40}$/.test(onCall)) return undefined;
  return `${onCall.startsWith("S") ? `<!subteam^${onCall}>` : `<@${onCall}>`} please look at this.`;
}
