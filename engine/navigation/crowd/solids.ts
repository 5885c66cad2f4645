import type { Vec2 } from "../../math/numbers.ts";
import { SCRATCH_HULL, setCircle } from "../../physics/collision/hull.ts";
import { type ShapeFilter, SurfacePoint } from "../../physics/collision/outline.ts";
import { ShapeCast } from "../../physics/collision/shape_cast.ts";
import { NO_IMPACT, SWEEP_END } from "../../physics/collision/time_of_impact.ts";
import type { Scene } from "../../physics/storage/scene.ts";
import { SHAPE, SHAPE_IS } from "../../physics/storage/tables.ts";
import { AGENT } from "./agent.ts";
import { toSteps } from "./units.ts";

const touch = new SurfacePoint();

/** Which of a world's shapes stop an agent. */
export class Solids implements ShapeFilter {
  /** The agent's, whose own shapes do not. */
  user = 0;
  readonly #scene: Scene;
  readonly #mask: number;
  #cast: ShapeCast | undefined;

  constructor(scene: Scene, mask: number) {
    this.#scene = scene;
    this.#mask = mask;
  }

  get areNone(): boolean {
    return this.#mask === 0 || this.#scene.shapes.length === 0;
  }

  accepts(scene: Scene, shape: number): boolean {
    const { words } = scene;
    return (words[shape + SHAPE.FILTER] & this.#mask) !== 0 &&
      (words[shape + SHAPE.FLAGS] & SHAPE_IS.SENSOR) === 0 &&
      (this.user === 0 || scene.userOf(shape) !== this.user);
  }

  /** How much of a move, in metres, is free for the agent at an address: from 0 to 1. */
  freeShare(words: Int32Array, row: number, from: Readonly<Vec2>, to: Readonly<Vec2>): number {
    const scene = this.#scene, x = toSteps(from.x), y = toSteps(from.y);
    const dx = toSteps(to.x) - x, dy = toSteps(to.y) - y;
    this.user = words[row + AGENT.USER];
    setCircle(scene.broadPhase.hulls, SCRATCH_HULL.QUERY, x, y, words[row + AGENT.RADIUS]);
    const time = (this.#cast ??= new ShapeCast(scene, this)).cast(touch, dx, dy);
    return time === NO_IMPACT ? 1 : time / SWEEP_END;
  }
}
