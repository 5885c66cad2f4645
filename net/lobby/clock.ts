/** Time, as a core is given it: the system's in a server, and virtual on the simulator. */
export interface Clock {
  /** Milliseconds since some fixed moment. It never goes back. */
  now(): number;
  /** Resolves after `delayMs`. */
  sleep(delayMs: number): Promise<void>;
  /** Calls `callback` after `delayMs`, unless the function that it returns is called first. */
  after(delayMs: number, callback: () => void): () => void;
}

/** What `promise` gives, or `undefined` if it takes longer than `limitMs`. */
export async function within<T>(
  clock: Clock,
  limitMs: number,
  promise: Promise<T>,
): Promise<T | undefined> {
  let cancel!: () => void;
  const late = new Promise<undefined>((resolve) => {
    cancel = clock.after(limitMs, () => resolve(undefined));
  });
  try {
    return await Promise.race([promise, late]);
  } finally {
    cancel();
  }
}

/** Calls `callback` every `intervalMs`, until the function that it returns is called. */
export function every(clock: Clock, intervalMs: number, callback: () => void): () => void {
  const fire = (): void => {
    cancel = clock.after(intervalMs, fire);
    callback();
  };
  let cancel = clock.after(intervalMs, fire);
  return () => cancel();
}
