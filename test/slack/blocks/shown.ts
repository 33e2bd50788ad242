/** Every string under a `text` key, joined so that one paragraph's styled pieces read as they are shown. */
export function shown(value: unknown): string {
  if (Array.isArray(value)) return value.map(shown).join("");
  if (typeof value !== "object" || value === null) return "";
  const parts = Object.entries(value).map(([key, child]) =>
    key === "text" && typeof child === "string" ? child : shown(child),
  );
  const isInline = !("type" in value) || value.type === "text" || value.type === "link";
  return parts.join("") + (isInline ? "" : "\n");
}

/** Every object of this Block Kit type, at any depth. */
export function ofType(type: string, value: unknown): object[] {
  if (typeof value !== "object" || value === null) return [];
  const own = "type" in value && value.type === type ? [value] : [];
  return [...own, ...Object.values(value).flatMap((child) => ofType(type, child))];
}
