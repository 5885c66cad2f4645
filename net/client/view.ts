import type { Schema, World } from "../../engine/game/contract.ts";
import { checkMembers, complain } from "../../engine/members.ts";
import { type DataOf, type Entities, type Pose, visitEntities } from "./entities.ts";
import { addScaled, difference, Offsets } from "./offsets.ts";
import { Removals } from "./removals.ts";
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

/** How a `View` draws. */
export interface BlendOptions {
  /** A correction has faded to a third after this long, up to 1,000: 50 by default. 0 shows it at once. */
  readonly blendMs?: number;
}

type Key = string | number;

/** What is predicted, as listed for one frame. */
interface Foreground<D> {
  readonly tick: number;
  /** Interpolated already. */
  readonly listed: Map<Key, { readonly pose: Pose; readonly data: D }>;
  /** What the prediction began with. Whatever of that it does not list, it has removed. */
  readonly covered: ReadonlyMap<Key, Pose>;
  /** Whether it began before the confirmed tick, and so cannot speak for what is new on that. */
  readonly isDated: boolean;
}

const OPTIONS = { of: "a View's options", names: ["blendMs"] };
/** The default is a few drawn frames. */
const DEFAULT_BLEND_MS = 50, MAX_BLEND_MS = 1000;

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
  readonly #blendMs: number;
  readonly #corrections = new Offsets();
  /** For what has crossed the prediction's border, and so is drawn from another time than before. */
  readonly #crossings = new Offsets();
  readonly #removals = new Removals();
  /** For each entity, its life, and whether it was drawn from the predicted part. */
  readonly #drawn = new Map<Key, { life: number; isAhead: boolean }>();
  readonly #stopListening: readonly ((() => void) | undefined)[];
  /** Whether the entities are of a match that is over. The same keys are other things in the next. */
  #isStale = false;
  #updatedMs = 0;
  /** How far the predicted part was last ahead of the rest. */
  #aheadMs = 0;

  /** Watches a client, an offline match or a replay. */
  constructor(
    source: Shown<T> & Partial<Pick<Seated<T>, "on">>,
    list: Entities<T, DataOf<E, D>, E>,
    options: BlendOptions = {},
  ) {
    const blendMs = checkBlend(options.blendMs);
    checkMembers(options, OPTIONS, true);
    this.#source = source;
    this.#list = list;
    this.#blendMs = blendMs;
    this.#stopListening = [
      blendMs > 0
        ? source.on?.("rollback", ({ before, after }) => this.#correct(before, after))
        : undefined,
      source.on?.("match", () => this.#isStale = true),
    ];
  }

  /** Brings the entities up to date. Call it once for each drawn frame, after the client's update. */
  update(nowMs: number): void {
    const { world, previous, fraction } = this.#source, ahead = this.#foreground();
    const passedMs = Math.max(nowMs - this.#updatedMs, 0);
    const fade = Math.exp(-passedMs / this.#blendMs) || 0;
    // Over as long as the two times are apart, a thing that crosses neither turns back nor races.
    const crossFade = Math.exp(-passedMs / this.#aheadMs) || 0;
    this.removed = [];
    if (this.#isStale) this.#remove(new Map(this.entities));
    const gone = new Map(this.entities), isFirst = gone.size === 0;
    const draw = (key: Key, pose: Pose, data: DataOf<E, D>, isAhead: boolean): void => {
      this.#cross(key, pose, isAhead, crossFade);
      this.#corrections.apply(key, pose, fade);
      this.#place(key, pose, data);
      gone.delete(key);
    };
    this.#isStale = false;
    this.#updatedMs = nowMs;
    this.added = [];
    if (world) this.#removals.update(world.tick, ahead);
    this.#visitBetween({ world, previous, fraction }, (key, pose, data) => {
      if (ahead?.covered.has(key) || this.#removals.has(key)) return;
      if (ahead?.isDated && !isFirst && this.#drawn.get(key)?.isAhead !== false) return;
      ahead?.listed.delete(key);
      draw(key, pose, data, false);
    });
    ahead?.listed.forEach(({ pose, data }, key) => draw(key, pose, data, true));
    this.#remove(gone);
  }

  /** Stops listening for rollbacks, so that the client no longer copies a world for each. */
  close(): void {
    for (const stop of this.#stopListening) stop?.();
  }

  #foreground(): Foreground<DataOf<E, D>> | undefined {
    const { predicted, world, fraction } = this.#source;
    if (!predicted || !world) return undefined;
    const aheadTicks = predicted.world.tick + predicted.fraction - world.tick - fraction;
    this.#aheadMs = Math.max(aheadTicks, 1) * 1000 / world.tickRate;
    return listingPart(() => {
      const listed: Foreground<DataOf<E, D>>["listed"] = new Map(), { origin } = predicted;
      this.#visitBetween(predicted, (key, pose, data) => listed.set(key, { pose, data }));
      const { tick } = predicted.world;
      return { tick, listed, covered: this.#poses(origin), isDated: origin.tick < world.tick };
    });
  }

  /** Visits each entity at its place between two ticks. */
  #visitBetween(
    { world, previous, fraction }: Shown<T>,
    visit: (key: Key, pose: Pose, data: DataOf<E, D>) => void,
  ): void {
    if (!world) return;
    const earlier = this.#poses(previous);
    visitEntities(world, this.#list, (key, pose, data) => {
      const toEarlier = difference(earlier.get(key), pose);
      visit(key, toEarlier ? addScaled(pose, toEarlier, 1 - fraction) : pose, data);
    });
  }

  /** An entity that has changed sides sets out from where it was last drawn. */
  #cross(key: Key, pose: Pose, isAhead: boolean, fade: number): void {
    const drawn = this.#drawn.get(key), { life } = pose;
    if (!drawn) return void this.#drawn.set(key, { life, isAhead });
    if (drawn.isAhead !== isAhead) {
      const jump = difference({ ...this.entities.get(key)!, life: drawn.life }, pose);
      this.#forgetOffsets(key);
      if (jump) this.#crossings.add(key, jump);
      fade = 1;
    }
    drawn.life = life;
    drawn.isAhead = isAhead;
    this.#crossings.apply(key, pose, fade);
  }

  #place(key: Key, { x, y, angle }: Pose, data: DataOf<E, D>): void {
    const entity = this.entities.get(key);
    if (entity) {
      Object.assign(entity, { x, y, angle, data });
    } else {
      const added = { key, x, y, angle, data };
      this.entities.set(key, added);
      this.added.push(added);
    }
  }

  #remove(gone: ReadonlyMap<Key, Entity<DataOf<E, D>>>): void {
    for (const [key, entity] of gone) {
      this.removed.push(entity);
      this.entities.delete(key);
      this.#drawn.delete(key);
      this.#forgetOffsets(key);
    }
  }

  #forgetOffsets(key: Key): void {
    this.#corrections.delete(key);
    this.#crossings.delete(key);
  }

  #correct(before: World<T>, after: World<T>): void {
    const isAhead = this.#source.predicted !== undefined;
    const correct = (): void => {
      const wrong = this.#poses(before);
      for (const [key, right] of this.#poses(after)) {
        const jump = difference(wrong.get(key), right);
        if (jump && this.#drawn.get(key)?.isAhead === isAhead) this.#corrections.add(key, jump);
      }
    };
    if (isAhead) listingPart(correct);
    else correct();
  }

  #poses(world: World<T> | undefined): Map<Key, Pose> {
    const poses = new Map<Key, Pose>();
    if (world) visitEntities(world, this.#list, (key, pose) => poses.set(key, pose));
    return poses;
  }
}

/** The blend, or its default. Throws on one that is out of range. */
export function checkBlend(blendMs = DEFAULT_BLEND_MS): number {
  if (typeof blendMs === "number" && blendMs >= 0 && blendMs <= MAX_BLEND_MS) return blendMs;
  throw new RangeError(`The option blendMs is 0 to ${MAX_BLEND_MS}, not ${blendMs}.`);
}

/** A game whose list cannot bear absent rows is still drawn, from the confirmed world alone. */
function listingPart<R>(list: () => R): R | undefined {
  try {
    return list();
  } catch (error) {
    complain(
      "Listing the entities of the predicted part threw, so nothing is shown ahead. That world " +
        `lacks the rows that are not predicted. It threw: ${error}`,
      false,
    );
  }
}
