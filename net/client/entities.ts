// How a game says what there is to draw.
import type { Real, Schema, World } from "../../engine/game/contract.ts";
import { type Fixed, ONE } from "../../engine/math/fixed.ts";
import { checkMembers } from "../../engine/members.ts";

/** What a game says of one thing to draw. */
export interface EntitySource<D, N extends number = Fixed> {
  /** The same for the same thing on every tick and in every prediction: so not a row's index. */
  readonly key: string | number;
  /** In metres, as the world holds it. It is read as it is listed, so it may be scratch. */
  readonly position: { readonly x: N; readonly y: N };
  /** Where it faces, in radians. */
  readonly angle?: N;
  /** A count that changes when it respawns or teleports, so that it does not glide there. */
  readonly life?: number;
  /** Whatever else the renderer needs. */
  readonly data?: D;
}

/** Calls `add` for each thing to draw in `world`. */
export type EntityLister<T extends Schema, D> = (
  world: World<T>,
  add: (entity: EntitySource<D, Real<T>>) => void,
) => void;

/**
 * Lists the things to draw in `world`. It yields or returns them, and then the type of their `data`
 * is inferred, by way of `E`. Or it takes `add`, and calls that for each.
 *
 * @ignore
 */
export type Entities<T extends Schema, D, E = unknown> = (
  world: World<T>,
  add: (entity: EntitySource<undefined extends D ? unknown : D, Real<T>>) => void,
) => Iterable<E & EntitySource<D, Real<T>>> | Ignored;

/** What a function that calls `add` may happen to return: anything but a generator. */
export type Ignored = void | null | boolean | number | string | (object & { throw?: never });

/**
 * The `data` of the entities `E`, or `D` where none were yielded or returned.
 *
 * @ignore
 */
export type DataOf<E, D> = E extends { readonly key: unknown }
  ? "data" extends keyof E ? E["data"] : undefined
  : D;

/** Where a thing is, in metres and radians. */
export interface Pose {
  x: number;
  y: number;
  angle: number;
  life: number;
}

type AnySource = EntitySource<unknown, number>;

const MEMBERS = { of: "an entity", names: ["key", "position", "angle", "life", "data"] };

/** How many of the world's units make a metre, or a radian. */
export function unitOf({ numbers }: Pick<World, "numbers">): number {
  return numbers === "plain" ? 1 : ONE;
}

/** Calls `visit` for each thing that `list` names in `world`, in whichever way it does. */
export function visitEntities<T extends Schema, D>(
  world: World<T>,
  list: Entities<T, D>,
  visit: (key: string | number, pose: Pose, data: D) => void,
): void {
  const unit = unitOf(world);
  const add = (source: AnySource): void => {
    checkMembers(source, MEMBERS, world.numbers === "plain");
    const { key, position, angle = 0, life = 0, data } = source;
    if (!position) throw new TypeError(`The entity ${JSON.stringify(key)} has no position.`);
    visit(
      key,
      { x: position.x / unit, y: position.y / unit, angle: angle / unit, life },
      data as D,
    );
  };
  const listed: unknown = list(world, add);
  if (list.length > 1 || !(listed instanceof Object && Symbol.iterator in listed)) return;
  for (const source of listed as Iterable<AnySource | undefined>) if (source) add(source);
}
