import { type Fixed, fixed, fx, Random, type Vector, vector } from "../../mod.ts";
import type { ConvexDefinition } from "../../mod.ts";

/** The chances that a playground takes: any place, any size and any angle. */
export class Dice {
  readonly #random: Random;

  constructor(seed: number) {
    this.#random = new Random(seed);
  }

  int(low: number, high: number): number {
    return this.#random.int(low, high);
  }

  /** True one time in `odds`. */
  chance(odds: number): boolean {
    return this.int(1, odds) === 1;
  }

  pick<T>(choices: readonly T[]): T {
    return this.#random.pick(choices);
  }

  between(low: number, high: number): Fixed {
    return this.#random.fixed(fixed(low), fixed(high));
  }

  /** An angle, a spin or a damping, from `low` to `high`. */
  disorder(low: number, high: number): Fixed {
    return this.between(low, high);
  }

  spread(reach: number): Vector {
    return { x: this.between(-reach, reach), y: this.between(-reach, reach) };
  }

  place(): Vector {
    return { x: this.between(-9, 9), y: this.between(2.5, 9) };
  }

  shape(): ConvexDefinition {
    const size = this.between(0.06, 1.2), radius = fx.scale(size, 1, 2), tip = { x: size, y: size };
    return this.pick<ConvexDefinition>([
      { type: "circle", radius },
      { type: "box", width: size, height: this.between(0.06, 1.2) },
      { type: "box", width: size, height: size, angle: fixed(0.5), center: vector(0.2) },
      { type: "capsule", from: vector(), to: tip, radius },
      { type: "polygon", points: [vector(-0.5), vector(0.5), tip], radius: this.between(0, 0.1) },
    ]);
  }
}

/**
 * Dice that keep to a grid, as levels do. Shapes then lie flush, coincide and meet corner to corner
 * exactly, which takes branches that chance never would.
 */
export class GridDice extends Dice {
  override disorder(low: number, high: number): Fixed {
    return this.chance(8) ? this.between(low, high) : fx.ZERO;
  }

  override spread(reach: number): Vector {
    const length = this.pick([reach, reach / 2, 1]);
    return vector(length * this.int(-1, 1), length * this.int(-1, 1));
  }

  override place(): Vector {
    return vector(
      this.int(-5, 5) + this.pick([0, 0, 0.5]),
      this.int(1, 6) + this.pick([0, 0, 0.5]),
    );
  }

  override shape(): ConvexDefinition {
    const radius = fixed(0.5), square = { type: "box", width: fx.ONE, height: fx.ONE } as const;
    return this.pick<ConvexDefinition>([
      square,
      square,
      square,
      { ...square, width: fixed(2) },
      { type: "circle", radius },
      { type: "capsule", from: vector(0, -0.5), to: vector(0, 0.5), radius },
      { type: "polygon", points: [vector(-0.5, -0.5), vector(0.5, -0.5), vector(0.5, 0.5)] },
      { type: "polygon", points: [vector(-0.5), vector(0, -0.5), vector(0.5), vector(0, 0.5)] },
    ]);
  }
}
