const ENTITIES: Record<string, string> = { "&amp;": "&", "&lt;": "<", "&gt;": ">" };
const ENTITY = /&(?:amp|lt|gt);/g;
const TOKEN_OR_ENTITY = /<([^<>]*)>|&(?:amp|lt|gt);/g;
const SCHEME = /^[a-z][a-z0-9+.-]*:\S/i;
/** What Slack puts before a bare domain, address or number to make it a link. */
const ADDED_PREFIXES = ["", "http://", "mailto:", "tel:"];

export function decodeEntities(text: string): string {
  return text.replace(ENTITY, (entity) => ENTITIES[entity] ?? entity);
}

/** Turns Slack's wire text into what its author wrote. One pass, so nothing is decoded twice. */
export function decodeMarkup(text: string): string {
  return text.replace(TOKEN_OR_ENTITY, (whole, token: string | undefined) =>
    token === undefined ? decodeEntities(whole) : decodeToken(decodeEntities(token)),
  );
}

/** A label can disguise its target, so both are kept unless they say the same. */
export function linkText(target: string, label: string): string {
  if (label === "") return target;
  return ADDED_PREFIXES.some((prefix) => target === prefix + label) ? label : `${label} (${target})`;
}

/** Slack shows such a time in each reader's zone; the investigation needs it in UTC. */
export function timeText(epochSeconds: number): string | null {
  const time = new Date(epochSeconds * 1000);
  return Number.isNaN(time.getTime()) ? null : time.toISOString().replace(".000Z", "Z");
}

export function mentions(wireText: string, user: string): boolean {
  return wireText.includes(`<@${user}>`) || wireText.includes(`<@${user}|`);
}

/** Removes the mention with the comma, colon or space that follows it. */
export function withoutMention(wireText: string, user: string): string {
  const kept = wireText.replace(/<@([A-Z0-9]+)(?:\|[^<>]*)?>[,:]? ?/g, (whole, id: string) =>
    id === user ? "" : whole,
  );
  return kept.trim();
}

/** True for text such as `<!here>`, which calls people and says nothing. */
export function isOnlyMentions(wireText: string): boolean {
  return wireText.replace(/<(?:@|!(?!date\^))[^<>]*>/g, "").trim() === "";
}

function decodeToken(token: string): string {
  const bar = token.indexOf("|");
  const target = bar === -1 ? token : token.slice(0, bar);
  const label = bar === -1 ? "" : token.slice(bar + 1);
  if (/^[@#][A-Z0-9]+$/.test(target)) return label === "" ? target : target.charAt(0) + label;
  if (SCHEME.test(target)) return linkText(target, label);

  const [command = "", argument = ""] = target.split("^");
  if (command === "!date") return timeText(Number.parseFloat(argument)) ?? label;
  if (command === "!subteam") return label === "" ? `@${argument}` : label;
  if (["!here", "!channel", "!everyone"].includes(command)) return `@${command.slice(1)}`;
  return `<${token}>`;
}
