import type { Random } from "../../engine/math/random.ts";

/** Counts a case by what became of it, which shows how deep the cases reach. */
export type Note = (outcome: string) => void;

/** One parser, with the code behind it that trusts what it lets through. */
export interface Target {
  /** Its part of a run's cases, in percent. The slow ones get less. */
  readonly share: number;
  /** Calls `note` once for each of at least `cases` cases. Throws if any breaks a promise. */
  run(random: Random, cases: number, note: Note): void;
}

/** A target whose cases have nothing to do with each other. */
export function eachAlone(share: number, one: (random: Random) => string): Target {
  return {
    share,
    run(random, cases, note) {
      for (let i = 0; i < cases; i++) note(one(random));
    },
  };
}

export function check(holds: unknown, broken: string): asserts holds {
  if (!holds) throw new Error(broken);
}

/** Makes a value at its first use, so that a run pays only for the targets that it has. */
export function lazily<T>(make: () => T): () => T {
  let made: T | undefined;
  return () => made ??= make();
}
