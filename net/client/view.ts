import type { Schema, World } from "../../engine/game/contract.ts";
import { type DataOf, type Entities, type Pose, visitEntities } from "./entities.ts";
import type { Seated, Shown } from "./seated.ts";

export type { EntityLister, EntitySource } from "./entities.ts";

/** One thing to draw, in ordinary numbers. It is the same object for as long as its key lasts. */
export interface Entity<D> {
  /** What the game listed it under. */
  readonly key: string | number;
  /** Rightward, in metres. */
  x: number;
  /** Upward, in metres. */
  y: number;
  /** In radians. */
  angle: number;
  /** What the game listed with it in the shown world. It is not interpolated. */
  data: D;
}

/** A correction has faded to a third after this long: a few drawn frames. */
const BLEND_MS = 50;

/**
 * A read-only picture of a match for any renderer: positions in metres, interpolated between ticks,
 * with rollback's corrections blended away. Nothing here reaches the world.
 */
export class View<T extends Schema = Schema, D = undefined, const E = unknown> {
  /** Everything to draw, by key. */
  readonly entities: Map<string | number, Entity<DataOf<E, D>>> = new Map();
  /** The entities that were new in the last update: the ones to make sprites for. */
  added: Entity<DataOf<E, D>>[] = [];
  /** The entities that the last update dropped: the ones whose sprites to destroy. */
  removed: Entity<DataOf<E, D>>[] = [];
  readonly #source: Shown<T>;
  readonly #list: Entities<T, DataOf<E, D>>;
  /** Where each corrected entity is drawn, relative to where it is. */
  readonly #corrections = new Map<string | number, Pose>();
  readonly #stopListening: readonly ((() => void) | undefined)[];
  /** Whether the entities are of a match that is over. The same keys are other things in the next. */
  #isStale = false;
  #updatedMs = 0;

  /** Watches a client, an offline match or a replay. */
  constructor(
    source: Shown<T> & Partial<Pick<Seated<T>, "on">>,
    list: Entities<T, DataOf<E, D>, E>,
  ) {
    this.#source = source;
    this.#list = list;
    this.#stopListening = [
      source.on?.("rollback", ({ before, after }) => this.#correct(before, after)),
      source.on?.("match", () => this.#isStale = true),
    ];
  }

  /** Brings the entities up to date. Call it once for each drawn frame, after the client's update. */
  update(nowMs: number): void {
    const { world, previous, fraction } = this.#source;
    const fade = Math.exp(Math.min(this.#updatedMs - nowMs, 0) / BLEND_MS);
    const earlier = this.#poses(previous), gone = new Map(this.entities);
    const stale = this.#isStale ? [...gone.values()] : [];
    if (this.#isStale) { for (const map of [gone, this.entities, this.#corrections]) map.clear(); }
    this.#isStale = false;
    this.#updatedMs = nowMs;
    this.added = [];
    if (world) {
      visitEntities(world, this.#list, (key, pose, data) => {
        const toEarlier = difference(earlier.get(key), pose);
        const correction = this.#fadeCorrection(key, pose.life, fade);
        if (correction) addScaled(pose, correction, 1);
        if (toEarlier) addScaled(pose, toEarlier, 1 - fraction);
        this.#place(key, pose, data);
        gone.delete(key);
      });
    }
    this.removed = [...stale, ...gone.values()];
    for (const key of gone.keys()) {
      this.entities.delete(key);
      this.#corrections.delete(key);
    }
  }

  /** Stops listening for rollbacks, so that the client no longer copies a world for each. */
  close(): void {
    for (const stop of this.#stopListening) stop?.();
  }

  #place(key: string | number, { x, y, angle }: Pose, data: DataOf<E, D>): void {
    const entity = this.entities.get(key);
    if (entity) {
      Object.assign(entity, { x, y, angle, data });
    } else {
      const added = { key, x, y, angle, data };
      this.entities.set(key, added);
      this.added.push(added);
    }
  }

  /** Shrinks an entity's correction to `fade` of itself, and gives it. A respawn ends it at once. */
  #fadeCorrection(key: string | number, life: number, fade: number): Pose | undefined {
    const correction = this.#corrections.get(key);
    if (correction?.life === life) return addScaled(correction, correction, fade - 1);
    this.#corrections.delete(key);
    return undefined;
  }

  #correct(before: World<T>, after: World<T>): void {
    const wrong = this.#poses(before);
    for (const [key, right] of this.#poses(after)) {
      const jump = difference(wrong.get(key), right), earlier = this.#corrections.get(key);
      if (!jump || !this.entities.has(key)) continue;
      this.#corrections.set(key, earlier?.life === jump.life ? addScaled(jump, earlier, 1) : jump);
    }
  }

  #poses(world: World<T> | undefined): Map<string | number, Pose> {
    const poses = new Map<string | number, Pose>();
    if (world) visitEntities(world, this.#list, (key, pose) => poses.set(key, pose));
    return poses;
  }
}

/** `a - b`, turning the short way round; `undefined` unless both are of one life. */
function difference(a: Pose | undefined, b: Pose): Pose | undefined {
  if (a?.life !== b.life) return undefined;
  return { x: a.x - b.x, y: a.y - b.y, angle: shortestTurn(a.angle - b.angle), life: b.life };
}

/** The turn from -π to π that ends where `radians` does. */
export function shortestTurn(radians: number): number {
  return radians - 2 * Math.PI * Math.round(radians / (2 * Math.PI));
}

function addScaled(pose: Pose, change: Pose, factor: number): Pose {
  pose.x += change.x * factor;
  pose.y += change.y * factor;
  pose.angle += change.angle * factor;
  return pose;
}
