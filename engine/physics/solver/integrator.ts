/**
 * Semi-implicit Euler, in substeps of h seconds, for the bodies that have constraints.
 *
 * @module
 */
import { ANGULAR_SPEED_CAP, CIRCLE_ANGULAR_SPEED_CAP, SPEED_CAP } from "../storage/limits.ts";
import * as numbers from "../storage/numbers.ts";
import * as tables from "../storage/tables.ts";
import { Transform } from "../storage/transform.ts";
import * as scratch from "./workspace.ts";

// V8 reads an import anew at each use, but folds a module's own constant into the code.
const { ADDRESS_MASK, UNIT } = numbers;
const { BODY } = tables;
const { MARK, MOTION, MOTION_IS, workspace } = scratch;

const { motions, marks, active, solving } = workspace;
const { VELOCITY_X, VELOCITY_Y, ANGULAR_VELOCITY, DELTA_X, DELTA_Y, DELTA_ANGLE } = MOTION;
const { FREE_VELOCITY_X, FREE_VELOCITY_Y, FREE_ANGULAR_VELOCITY } = MOTION;
const { KICK_X, KICK_Y, ANGULAR_KICK, LINEAR_DECAY, ANGULAR_DECAY, DELTA_COS, DELTA_SIN } = MOTION;
/** Within a step, a jointed body may go twice as fast as the block can have it. */
const MAX_SPEED = 2 * SPEED_CAP, MAX_SPIN = 2 * ANGULAR_SPEED_CAP / UNIT | 0;
const MAX_ROUND_SPIN = 2 * CIRCLE_ANGULAR_SPEED_CAP / UNIT | 0;
const transform = new Transform();

/**
 * Lists the bodies of the islands at one level for the solver, and puts them back at the step's
 * start. A kinematic body belongs to no island, and goes its way beside each level in turn.
 *
 * Over a substep, dv/dt = a − c v gives v′ = v e^(−ch) + a (1 − e^(−ch)) / c, to second order.
 */
export function beginSubsteps(words: Int32Array, level: number): void {
  const h = 1 / workspace.substepRate, perDamping = h / UNIT;
  let count = 0;
  for (let i = 0; i < workspace.activeCount; i++) {
    const m = active[i] & ADDRESS_MASK, flags = marks[m + MARK.FLAGS], body = marks[m + MARK.BODY];
    const isDynamic = (flags & MOTION_IS.DYNAMIC) !== 0;
    if ((flags & MOTION_IS.CONSTRAINED) === 0 || isDynamic && marks[m + MARK.LEVEL] !== level) {
      continue;
    }
    solving[count++] = m;
    const linear = isDynamic ? words[body + BODY.LINEAR_DAMPING] * perDamping : 0;
    const angular = isDynamic ? words[body + BODY.ANGULAR_DAMPING] * perDamping : 0;
    const linearDecay = motions[m + LINEAR_DECAY] = linear === 0
      ? 1
      : 1 / (1 + linear * (1 + linear / 2));
    const angularDecay = motions[m + ANGULAR_DECAY] = angular === 0
      ? 1
      : 1 / (1 + angular * (1 + angular / 2));
    motions[m + KICK_X] *= h * (1 + linear / 2) * linearDecay;
    motions[m + KICK_Y] *= h * (1 + linear / 2) * linearDecay;
    motions[m + ANGULAR_KICK] *= h * (1 + angular / 2) * angularDecay;
    motions[m + FREE_VELOCITY_X] = motions[m + VELOCITY_X];
    motions[m + FREE_VELOCITY_Y] = motions[m + VELOCITY_Y];
    motions[m + FREE_ANGULAR_VELOCITY] = motions[m + ANGULAR_VELOCITY];
    motions[m + DELTA_X] =
      motions[m + DELTA_Y] =
      motions[m + DELTA_ANGLE] =
      motions[m + DELTA_SIN] =
        0;
    motions[m + DELTA_COS] = 1;
  }
  workspace.solvingCount = count;
}

/**
 * Begins a substep with gravity, forces and damping, and then the warm start:
 *
 *   free′ = v × decay + kick
 *   v′ = free′ + (v − free)
 *
 * v − free is the sum of the accumulated impulses on a body, so applying them again costs one pass
 * over the bodies and none over the constraints.
 */
export function integrateVelocities(): void {
  for (let i = 0, count = workspace.solvingCount; i < count; i++) {
    const m = solving[i] & ADDRESS_MASK, linearDecay = motions[m + LINEAR_DECAY];
    const vx = motions[m + VELOCITY_X], vy = motions[m + VELOCITY_Y];
    const w = motions[m + ANGULAR_VELOCITY];
    const freeX = vx * linearDecay + motions[m + KICK_X];
    const freeY = vy * linearDecay + motions[m + KICK_Y];
    const freeW = w * motions[m + ANGULAR_DECAY] + motions[m + ANGULAR_KICK];
    motions[m + VELOCITY_X] = freeX + (vx - motions[m + FREE_VELOCITY_X]);
    motions[m + VELOCITY_Y] = freeY + (vy - motions[m + FREE_VELOCITY_Y]);
    motions[m + ANGULAR_VELOCITY] = freeW + (w - motions[m + FREE_ANGULAR_VELOCITY]);
    motions[m + FREE_VELOCITY_X] = freeX;
    motions[m + FREE_VELOCITY_Y] = freeY;
    motions[m + FREE_ANGULAR_VELOCITY] = freeW;
  }
}

/** Δx += v h and Δθ += ω h. */
export function integratePositions(): void {
  const h = 1 / workspace.substepRate;
  for (let i = 0, count = workspace.solvingCount; i < count; i++) {
    const m = solving[i] & ADDRESS_MASK;
    motions[m + DELTA_X] += motions[m + VELOCITY_X] * h;
    motions[m + DELTA_Y] += motions[m + VELOCITY_Y] * h;
    motions[m + DELTA_ANGLE] += motions[m + ANGULAR_VELOCITY] * h;
  }
}

/**
 * A contact follows its bodies along straight lines, but a joint's arms must turn with them. Where
 * joints cannot all be satisfied, that can feed back without end, so speeds are capped here too.
 */
export function turnJointedBodies(): void {
  for (let i = 0, count = workspace.solvingCount; i < count; i++) {
    const m = solving[i] & ADDRESS_MASK;
    if ((marks[m + MARK.FLAGS] & MOTION_IS.JOINTED) === 0) continue;
    const maxW = marks[m + MARK.FLAGS] & MOTION_IS.ROUND ? MAX_ROUND_SPIN : MAX_SPIN;
    if (Math.abs(motions[m + ANGULAR_VELOCITY]) > maxW) slow(m + 2, maxW);
    if (Math.abs(motions[m + VELOCITY_X]) > MAX_SPEED) slow(m, MAX_SPEED);
    if (Math.abs(motions[m + VELOCITY_Y]) > MAX_SPEED) slow(m + 1, MAX_SPEED);
    transform.angle = motions[m + DELTA_ANGLE];
    transform.setRotation();
    motions[m + DELTA_COS] = transform.cos;
    motions[m + DELTA_SIN] = transform.sin;
  }
}

/** Brings one of a motion's three speeds down to `most`, as from the start of this substep. */
function slow(axis: number, most: number): void {
  const speed = motions[axis + VELOCITY_X], excess = speed > 0 ? speed - most : speed + most;
  motions[axis + VELOCITY_X] -= excess;
  motions[axis + FREE_VELOCITY_X] -= excess;
  motions[axis + DELTA_X] -= excess / workspace.substepRate;
}
