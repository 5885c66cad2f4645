// What the benchmark asks of each library.
import type { Vec2 } from "../../engine/math/numbers.ts";
import type { Trip } from "./levels.ts";

export const RADIUS = 0.4, SPEED = 3.5, TICK_RATE = 30;

/** One library, with a level loaded. */
export interface Navigator {
  readonly name: string;
  /** The corners of a path, of which the last is its end. */
  path(trip: Trip): readonly Vec2[];
  /** A new crowd, with an agent for each trip that has just been told where to go. */
  crowd(trips: readonly Trip[]): Walkers;
}

export interface Walkers extends Disposable {
  step(): void;
  position(agent: number): Vec2;
  remove(agent: number): void;
}
