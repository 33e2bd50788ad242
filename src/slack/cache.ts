/**
 * Looks a key up, or answers from memory. `isUsable` lets the caller insist on a fresh look when the
 * remembered answer would refuse someone; it is also given that answer's age.
 */
export type Cached<T> = (key: string, isUsable?: (value: T, ageMs: number) => boolean) => Promise<T>;

/** Callers share a look-up that is under way, and a failure is forgotten at once. */
export function cached<T>(lifetimeMs: number, lookUp: (key: string) => Promise<T>): Cached<T> {
  const known = new Map<string, { value: T; at: number }>();
  const underWay = new Map<string, Promise<T>>();

  async function refresh(key: string): Promise<T> {
    const at = Date.now();
    known.delete(key);
    try {
      const value = await lookUp(key);
      known.set(key, { value, at });
      return value;
    } finally {
      underWay.delete(key);
    }
  }

  return async (key, isUsable = () => true) => {
    const now = Date.now();
    for (const [oldKey, { at }] of known) if (now - at >= lifetimeMs) known.delete(oldKey);
    const entry = known.get(key);
    if (entry && isUsable(entry.value, now - entry.at)) return entry.value;
    const pending = underWay.get(key) ?? refresh(key);
    underWay.set(key, pending);
    return pending;
  };
}
