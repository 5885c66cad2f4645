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

/** What is meant to be rigid, in the substeps that are being taken. */
export const rigid = new Softness();

/**
 * It is a spring of 52 Hz at 240 substeps a second. Any stiffer, and an error that the solver is
 * slow to spread, as along a chain, swings ever wider. Finer substeps raise it to 60 Hz and no more,
 * since to stiffen a spring that is stretched gives it energy.
 */
export function setRigidSoftness(): void {
  rigid.set(Math.min(workspace.substepRate * 52 / 240, 60) * UNIT | 0, 13 / 8 * UNIT);
}

/** A great error, as a teleport leaves, is mended no faster than this, in m/s or rad/s. */
export const MAX_MENDING_SPEED = 8;
