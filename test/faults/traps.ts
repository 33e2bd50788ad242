// A fault at a random time mostly meets an idle process. A trap holds one in the middle of a request instead.

/** `call`: it waits for a model's answer. `post`: its new message is on the way to Slack. */
export type Moment = "call" | "post";

export interface Caught {
  /** The process. */
  name: string;
  /** The prompt, or the body of the post. */
  text: string;
  release(): void;
}

export type Traps = ReturnType<typeof createTraps>;

export function createTraps() {
  let armed: { moment: Moment; names: string[]; spring(caught: Caught): void } | undefined;
  return {
    set: (moment: Moment, names: string[]) =>
      new Promise<Caught>((spring) => (armed = { moment, names, spring })),

    /** Resolves at once, unless this request springs the trap. */
    async pass(moment: Moment, name: string, text: string) {
      const trap = armed;
      if (trap?.moment !== moment || !trap.names.includes(name)) return;
      armed = undefined;
      await new Promise<void>((release) => trap.spring({ name, text, release }));
    },
  };
}
