import type { Fixed } from "../math/fixed.ts";
import type { VectorOf } from "../physics/fractions.ts";
import { type AnyPhysics, type BodyId, type Physics, sceneOf } from "../physics/physics.ts";
import { BODY } from "../physics/storage/tables.ts";
import type { Rewind } from "./rewind.ts";

/** `world.lagCompensation`, in a game that asks for it. */
export interface LagCompensation<N extends number = Fixed> {
  /**
   * The bodies as a player saw them on making this tick's input. In a game that predicts only a part
   * of the world, `predicted` names what that player's client predicts, such as their own body.
   */
  seenBy(player: { readonly seat: number }, predicted?: Predicted): SeenBodies<N>;
  /** Wipes a body's past, as on a respawn, so that no shot at where it was can hit it. */
  forget(body: BodyId): void;
}

/**
 * The queries of the physics.
 *
 * @ignore
 */
export type Query = "castRay" | "castRayAll" | "castShape" | "overlap" | "overlapPoint" | "nearest";

/**
 * The bodies as one player saw them, with the queries of `world.physics`. It holds for this tick.
 * A body that has been made since is not there, and neither is one that is gone by now.
 */
export interface SeenBodies<N extends number = Fixed> extends Pick<Physics<N>, Query> {
  /** How much older than the last tick's world the picture was, up to the game's limit. */
  readonly lagMs: number;
  /** Where a body was in that picture, or if it was not in it, where it is now. */
  position(body: BodyId): VectorOf<N>;
  /** Its angle, likewise. */
  angle(body: BodyId): N;
}

/**
 * The body or bodies that a player's client predicts, where it predicts only a part of the world.
 *
 * @ignore
 */
export type Predicted = BodyId | ((body: BodyId) => boolean);

/** How old the two parts of a picture were. */
export interface Lags {
  readonly lagMs: number;
  readonly predictedLagMs: number;
  readonly predicted: Predicted | undefined;
}

/** Asks the physics each question with its bodies rewound. */
export class RewoundBodies<N extends number> implements SeenBodies<N> {
  readonly lagMs: number;
  readonly #physics: Physics<N>;
  readonly #rewind: Rewind;
  readonly #lags: Lags;

  constructor(physics: Physics<N>, rewind: Rewind, lags: Lags) {
    this.lagMs = lags.lagMs;
    this.#physics = physics;
    this.#rewind = rewind;
    this.#lags = lags;
  }

  readonly castRay = this.#rewound("castRay");
  readonly castRayAll = this.#rewound("castRayAll");
  readonly castShape = this.#rewound("castShape");
  readonly overlap = this.#rewound("overlap");
  readonly overlapPoint = this.#rewound("overlapPoint");
  readonly nearest = this.#rewound("nearest");

  position(body: BodyId): VectorOf<N> {
    return this.#ask([body], () => ({ ...this.#physics.bodies.position(body) }));
  }

  angle(body: BodyId): N {
    return this.#ask([body], () => this.#physics.bodies.angle(body));
  }

  #rewound<K extends Query>(query: K): Physics<N>[K] {
    const ask = (...given: unknown[]): unknown =>
      this.#ask(undefined, () => Reflect.apply(this.#physics[query], this.#physics, given));
    return ask as Physics<N>[K];
  }

  /** Asks with the given bodies rewound, or with none given, all. */
  #ask<R>(handles: readonly BodyId[] | undefined, question: () => R): R {
    const { words, bodies, tickRate } = sceneOf(this.#physics as unknown as AnyPhysics);
    const { lagMs, predictedLagMs, predicted } = this.#lags;
    // The game's test may look at the bodies, so it sees them all before any has moved.
    const moves: number[] = [];
    for (let i = 0, count = (handles ?? bodies).length; i < count; i++) {
      const body = handles ? bodies.find(handles[i]) : bodies.at(i);
      if (!this.#rewind.follows(body)) continue;
      const handle = words[body + BODY.HANDLE] as BodyId;
      const isPredicted = typeof predicted === "function"
        ? predicted(handle)
        : predicted === handle;
      moves.push(body, isPredicted ? predictedLagMs : lagMs);
    }
    try {
      for (let i = 0; i < moves.length; i += 2) {
        this.#rewind.move(moves[i], moves[i + 1] * tickRate / 1000);
      }
      return question();
    } finally {
      this.#rewind.restore();
    }
  }
}
