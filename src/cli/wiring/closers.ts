type Close = () => Promise<void>;

/** What has been opened so far, to be closed in the opposite order. */
export interface Closers {
  add(close: Close): void;
  /** Closes everything once, even if something fails to, and then throws the first failure. */
  closeAll: Close;
}

export function createClosers(): Closers {
  const stack: Close[] = [];
  return {
    add: (close) => void stack.push(close),
    async closeAll() {
      const failures: unknown[] = [];
      for (const close of stack.splice(0).reverse())
        await close().catch((error: unknown) => failures.push(error));
      if (failures.length > 0) throw failures[0];
    },
  };
}

/** Runs `work`, and closes whatever it opened, however it ends. */
export async function closingAfter<T>(work: (closers: Closers) => Promise<T>): Promise<T> {
  const closers = createClosers();
  try {
    return await work(closers);
  } finally {
    await closers.closeAll();
  }
}
