import type { Controls, Pose, Scene } from "./scene.ts";

/** One scene's world, on one engine. */
export interface World extends Controls {
  step(): void;
  /** Where the scene's bodies are, in its order. */
  poses(): Pose[];
  /** Missing if the engine cannot go back. */
  readonly snapshot?: Snapshot;
  /** Gives back what the garbage collector cannot. */
  free?(): void;
}

/** A world's one saved state. */
export interface Snapshot {
  /** Saves the world, over the last save. */
  save(): void;
  /** Goes back to the last save. */
  restore(): void;
}

/** An engine, as the benchmark drives it. */
export interface Engine<W extends World = World> {
  readonly name: string;
  build(scene: Scene): W;
}

/** A scene in play on one engine. */
export class Run<W extends World = World> {
  readonly scene: Scene;
  readonly world: W;
  #tick = 0;
  #savedTick = 0;

  constructor(engine: Engine<W>, scene: Scene) {
    this.scene = scene;
    this.world = engine.build(scene);
  }

  /** Does what the scene does on this tick, and steps. */
  tick(): void {
    this.scene.play?.(this.#tick++, this.world);
    this.world.step();
  }

  save(): void {
    this.world.snapshot!.save();
    this.#savedTick = this.#tick;
  }

  restore(): void {
    this.world.snapshot!.restore();
    this.#tick = this.#savedTick;
  }

  /** What is wrong with the world, once the scene has ended. */
  fault(): string | undefined {
    return this.scene.fault(this.world.poses(), this.world);
  }

  [Symbol.dispose](): void {
    this.world.free?.();
  }
}

/** Adds `handles` to a snapshot, if the scene can change them, as a game's own state would. */
export function withHandles<H>(scene: Scene, handles: H[], world: Snapshot): Snapshot {
  if (!scene.play) return world;
  const saved = [...handles];
  return {
    save() {
      world.save();
      for (let i = 0; i < handles.length; i++) saved[i] = handles[i];
    },
    restore() {
      world.restore();
      for (let i = 0; i < handles.length; i++) handles[i] = saved[i];
    },
  };
}
