import type { Point, Scene } from "./scenes.ts";

/** One scene, running on one engine. */
export interface Run {
  step(): void;
  /** Saves the world, over the last save. */
  save(): void;
  /** Goes back to the last save. */
  restore(): void;
  /** Where the scene's bodies are, in its order. */
  positions(): Point[];
}

/** An engine, as the benchmark drives it. */
export interface Engine {
  readonly name: string;
  start(scene: Scene): Run;
}
