import type { Schema, World } from "../../engine/game/contract.ts";
import { type Fixed, toFloat, ZERO } from "../../engine/math/fixed.ts";
import type { Vector } from "../../engine/math/vector.ts";
import type { Seated, Shown } from "./seated.ts";

/** What a game says of one thing to draw. */
export interface EntitySource<D> {
  /** The same for the same thing on every tick and in every prediction: so not a row's index. */
  readonly key: string | number;
  /** Where it is. */
  readonly position: Readonly<Vector>;
  /** Where it faces, in radians. */
  readonly angle?: Fixed;
  /** A count that changes when it respawns or teleports, so that it does not glide there. */
  readonly life?: number;
  /** Whatever else the renderer needs. */
  readonly data?: D;
}

/** One thing to draw, in ordinary numbers. It is the same object for as long as its key lasts. */
export interface Entity<D> {
  /** Its key. */
  readonly key: string | number;
  /** Rightward, in metres. */
  x: number;
  /** Upward, in metres. */
  y: number;
  /** In radians. */
  angle: number;
  /** From the shown world. */
  data: D;
}

/** Calls `add` for each thing to draw in `world`. */
export type EntityLister<T extends Schema, D> = (
  world: World<T>,
  add: (entity: EntitySource<D>) => void,
) => void;

interface Pose {
  x: number;
  y: number;
  angle: number;
  life: number;
}

/** A correction has faded to a third after this long: a few drawn frames. */
const BLEND_MS = 50;

/**
 * A read-only picture of a match for any renderer: positions as floats, interpolated between ticks,
 * with rollback's corrections blended away. Nothing here reaches the world.
 */
export class View<T extends Schema = Schema, D = undefined> {
  /** Everything to draw, by key. */
  readonly entities: Map<string | number, Entity<D>> = new Map();
  /** What the last update brought. */
  added: Entity<D>[] = [];
  /** What it took away. */
  removed: Entity<D>[] = [];
  readonly #source: Shown<T>;
  readonly #list: EntityLister<T, D>;
  /** Where each corrected entity is drawn, relative to where it is. */
  readonly #offsets = new Map<string | number, Pose>();
  readonly #stopListening: (() => void) | undefined;
  #updatedMs = 0;

  /** Watches a client, an offline match or a replay. */
  constructor(source: Shown<T> & Partial<Pick<Seated<T>, "on">>, list: EntityLister<T, D>) {
    this.#source = source;
    this.#list = list;
    this.#stopListening = source.on?.(
      "rollback",
      ({ before, after }) => this.#correct(before, after),
    );
  }

  /** Brings the entities up to date. Call it once for each drawn frame, after the client's update. */
  update(nowMs: number): void {
    const { world, previous, fraction } = this.#source;
    const fade = Math.exp(Math.min(this.#updatedMs - nowMs, 0) / BLEND_MS);
    const earlier = this.#poses(previous), gone = new Map(this.entities);
    this.#updatedMs = nowMs;
    this.added = [];
    const place = (source: EntitySource<D>): void => {
      const { key } = source, data = source.data as D, pose = poseOf(source);
      let entity = this.entities.get(key);
      if (!entity) {
        this.entities.set(key, entity = { key, x: 0, y: 0, angle: 0, data });
        this.added.push(entity);
      }
      gone.delete(key);
      const back = difference(earlier.get(key), pose), offset = this.#offsets.get(key);
      if (offset && offset.life !== pose.life) this.#offsets.delete(key);
      else if (offset) addScaled(pose, addScaled(offset, offset, fade - 1), 1);
      if (back) addScaled(pose, back, 1 - fraction);
      Object.assign(entity, { x: pose.x, y: pose.y, angle: pose.angle, data });
    };
    if (world) this.#list(world, place);
    this.removed = [...gone.values()];
    for (const key of gone.keys()) {
      this.entities.delete(key);
      this.#offsets.delete(key);
    }
  }

  /** Stops watching. */
  close(): void {
    this.#stopListening?.();
  }

  #correct(before: World<T>, after: World<T>): void {
    const wrong = this.#poses(before);
    for (const [key, right] of this.#poses(after)) {
      const jump = difference(wrong.get(key), right), offset = this.#offsets.get(key);
      if (!jump || !this.entities.has(key)) continue;
      this.#offsets.set(key, offset?.life === jump.life ? addScaled(jump, offset, 1) : jump);
    }
  }

  #poses(world: World<T> | undefined): Map<string | number, Pose> {
    const poses = new Map<string | number, Pose>();
    if (world) this.#list(world, (source) => poses.set(source.key, poseOf(source)));
    return poses;
  }
}

function poseOf({ position, angle = ZERO, life = 0 }: EntitySource<unknown>): Pose {
  return { x: toFloat(position.x), y: toFloat(position.y), angle: toFloat(angle), life };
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
