import type { Fixed } from "../math/fixed.ts";
import type { VectorOf } from "../physics/fractions.ts";
import type { Crowd } from "./crowd/crowd.ts";
import type { Rectangle } from "./level/definitions.ts";
import type { Obstacles } from "./obstacles.ts";
import type { Pen } from "./pen.ts";
import type { Vision } from "./sight/vision.ts";

/** A way from one place to another. */
export interface Path<N extends number = Fixed> {
  /** Where to go, in turn: not the start, and last the goal or the nearest place to it. */
  points: VectorOf<N>[];
  /** Whether it ends at the goal. */
  reached: boolean;
  /** In metres. */
  length: N;
  /** Its length, with each metre at the cost of its ground. */
  cost: N;
}

/** Who a question is asked for. */
export interface AgentSize<N extends number = Fixed> {
  /** It counts as the least of `radii` that holds it. If unset, as the least of all. */
  readonly radius?: N;
}

/** `world.navigation`: paths and sight on the level, as this world's obstacles leave it. */
export interface Navigation<N extends number = Fixed> {
  /** Where the level is. */
  readonly bounds: Rectangle<N>;
  /** Gates and buildings. Only `setup` and `step` may change them. */
  readonly obstacles: Obstacles<N>;
  /** The agents, if the options have `crowd`. If not, reading it throws. */
  readonly crowd: Crowd<N>;
  /** The cheapest way to a goal, or to the nearest place to it that can be reached. */
  findPath(from: Readonly<VectorOf<N>>, to: Readonly<VectorOf<N>>, size?: AgentSize<N>): Path<N>;
  /** The nearest place where an agent can stand: the point itself, if it can there or nowhere. */
  nearestPoint(point: Readonly<VectorOf<N>>, size?: AgentSize<N>): VectorOf<N>;
  /** Where an agent ends that heads straight for `to`, and slides along what is in its way. */
  slide(from: Readonly<VectorOf<N>>, to: Readonly<VectorOf<N>>, size?: AgentSize<N>): VectorOf<N>;
  /** Whether an agent can walk straight from one point to another. With one point, stand there. */
  canWalk(from: Readonly<VectorOf<N>>, to: Readonly<VectorOf<N>>, size?: AgentSize<N>): boolean;
  /** Whether no wall and no obstacle is between two points. Bushes do not count. */
  canSee(from: Readonly<VectorOf<N>>, to: Readonly<VectorOf<N>>): boolean;
  /** Whether a point is in a bush, where only a watcher in the same bush sees it. */
  isInBush(point: Readonly<VectorOf<N>>): boolean;
  /** What some watchers see, each as far as `rangeOf` says. Give 0 for one that does not count. */
  vision<W extends { readonly position: Readonly<VectorOf<N>> }>(
    watchers: Iterable<W>,
    rangeOf: (watcher: W) => N | 0,
  ): Vision<N>;
  /** A vision with no watchers yet. */
  vision(): Vision<N>;
  /**
   * Describes all of it, for `drawNavigation`.
   *
   * @ignore
   */
  trace(pen: Pen, size?: AgentSize<N>): void;
}
