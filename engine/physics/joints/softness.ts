import { workspace } from "../solver/workspace.ts";
import { UNIT } from "../storage/numbers.ts";

/**
 * A soft constraint of frequency ω and damping ratio ζ, in substeps of h seconds, as in Box2D's
 * `b2MakeSoft`. With a = 2ζ + hω,
 *
 *   λ′ = massScale (λ − mass (Ċ + biasRate C)),  biasRate = ω / a,  massScale = hωa / (1 + hωa)
 */
export class Softness {
  biasRate = 0;
  massScale = 0;

  /** Becomes a spring. Both numbers are Q16. */
  set(hertz: number, dampingRatio: number): void {
    const omega = 2 * Math.PI * hertz / UNIT, hOmega = omega / workspace.substepRate;
    const a = 2 * dampingRatio / UNIT + hOmega;
    this.biasRate = omega / a;
    this.massScale = hOmega * a / (1 + hOmega * a);
  }
}

/**
 * What is meant to be rigid mends this part of its error in each substep, and gives up this part of
 * its impulse. Their ratio is its stiffness. Much over 2, an error that the solver is slow to
 * spread, as along a chain, swings ever wider.
 */
export const RIGID_BIAS_FACTOR = 0.3, RIGID_IMPULSE_SCALE = 0.14;
/** A great error, as a teleport leaves, is mended no faster than this, in m/s or rad/s. */
export const MAX_MENDING_SPEED = 8;
