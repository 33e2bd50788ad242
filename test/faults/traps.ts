// A fault at a random time mostly meets an idle process. A trap holds one in the middle of a request instead.

/** `call`: it waits for a model's answer. `post`: its new message is on the way to Slack. `digest`: so is a digest. */
export type Moment = "call" | "post" | "digest";

export interface Caught {
  /** The process. */
  name: string;
  /** The prompt, or the body of the post. */
  text: string;
  release(): void;
}

/** Whether the trap may catch this process, at the moment that it comes by. */
type IsPrey = (name: string) => boolean;

export type Traps = ReturnType<typeof createTraps>;

export function createTraps() {
  let armed: { moment: Moment; isPrey: IsPrey; spring(caught: Caught): void } | undefined;
  return {
    set: (moment: Moment, isPrey: IsPrey) =>
      new Promise<Caught>((spring) => (armed = { moment, isPrey, spring })),

    /** Resolves at once, unless this request springs the trap. */
    async pass(moment: Moment, name: string, text: string) {
      const trap = armed;
      if (trap?.moment !== moment || !trap.isPrey(name)) return;
      armed = undefined;
      await new Promise<void>((release) => trap.spring({ name, text, release }));
    },
  };
}
