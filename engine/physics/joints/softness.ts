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
  /** 1 / (hωa): the bias that it takes to hold an impulse, for each unit of that over the mass. */
  softness = 0;

  /** Becomes a spring. Both numbers are Q16. */
  set(hertz: number, dampingRatio: number): void {
    const omega = 2 * Math.PI * hertz / UNIT, hOmega = omega / workspace.substepRate;
    const a = 2 * dampingRatio / UNIT + hOmega;
    this.biasRate = omega / a;
    this.softness = 1 / (hOmega * a);
    this.massScale = hOmega * a / (1 + hOmega * a);
  }
}

/** What is meant to be rigid, in the substeps that are being taken. */
export const rigid = new Softness();

/**
 * It is this spring at every level, as in Box2D. To stiffen one that is stretched would give it
 * energy.
 */
export const RIGID_HERTZ = 60 * UNIT, RIGID_DAMPING_RATIO = 2 * UNIT;
/** Round a crowded body an error spreads slowly, and would swing ever wider at the full bias. */
export const CROWDED_BIAS = 0.65;
/**
 * A great error, as a teleport leaves, is undone no faster than this, in m/s or rad/s. The bias that
 * holds a load comes on top, or a joint could bear only so much before it tore open.
 */
export const MAX_BIAS_SPEED = 8;
