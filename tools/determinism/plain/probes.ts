// Every export of `math` and `vec2`, as a function of a few arguments that gives one number.
import { math, Random, type Vec2, vec2 } from "../../../mod.ts";

type Name = `math_${keyof typeof math}` | `vec2_${keyof typeof vec2}`;
/** Its vectors may be of any size. `t` is from -1 to 1. */
type Probe = (a: Vec2, b: Vec2, t: number) => number;

/** One number that depends on both parts, and on which is which. */
const fold = ({ x, y }: Vec2): number => x - y * 0.75;

export const PROBES: Readonly<Record<Name, Probe>> = {
  math_PI: (a) => math.PI * a.x,
  math_TAU: (a) => a.x % math.TAU,
  math_sin: (a) => math.sin(a.x),
  math_cos: (a) => math.cos(a.x),
  math_tan: (a) => math.tan(a.x),
  math_asin: (_a, _b, t) => math.asin(t),
  math_acos: (_a, _b, t) => math.acos(t),
  math_atan: (a) => math.atan(a.x),
  math_atan2: (a) => math.atan2(a.y, a.x),
  math_exp: (a) => math.exp(a.x % 750 - 45),
  math_log: (a) => math.log(Math.abs(a.x) + Number.MIN_VALUE),
  math_pow: (a, _b, t) => math.pow(Math.abs(a.x) + 1e-9, 20 * t),
  math_hypot: (a) => math.hypot(a.x, a.y),
  math_clamp: (a, _b, t) => math.clamp(a.x, t, 9),
  math_lerp: (a, _b, t) => math.lerp(a.x, a.y, t),
  math_moveToward: (a, _b, t) => math.moveToward(a.x, a.y, t),
  math_wrapAngle: (a) => math.wrapAngle(a.x),
  math_turnToward: (a, _b, t) => math.turnToward(a.x, a.y, t),
  vec2_add: (a, b) => fold(vec2.add(a, b)),
  vec2_sub: (a, b) => fold(vec2.sub(a, b)),
  vec2_scale: (a, _b, t) => fold(vec2.scale(a, t)),
  vec2_dot: (a, b) => vec2.dot(a, b),
  vec2_cross: (a, b) => vec2.cross(a, b),
  vec2_length: (a) => vec2.length(a),
  vec2_distance: (a, b) => vec2.distance(a, b),
  vec2_within: (a, b) => vec2.within(a, b, 9) ? 1 : -1,
  vec2_normalize: (a) => fold(vec2.normalize(a)),
  vec2_withLength: (a, _b, t) => fold(vec2.withLength(a, t)),
  vec2_clampLength: (a) => fold(vec2.clampLength(a, 3)),
  vec2_lerp: (a, b, t) => fold(vec2.lerp(a, b, t)),
  vec2_moveToward: (a, b, t) => fold(vec2.moveToward(a, b, 9 * t)),
  vec2_angle: (a) => vec2.angle(a),
  vec2_fromAngle: (a, _b, t) => fold(vec2.fromAngle(a.x, t)),
  vec2_rotate: (a, b) => fold(vec2.rotate(a, b.x)),
  vec2_perpendicular: (a) => fold(vec2.perpendicular(a)),
  vec2_reflect: (a, b) => fold(vec2.reflect(a, vec2.normalize(b))),
};

const bits = new DataView(new ArrayBuffer(8));

/** The bits of a double, folded to 32. All NaNs are one, as they are to a game. */
function bitsOf(value: number): number {
  bits.setFloat64(0, value);
  return Number.isNaN(value) ? 1 : Math.imul(bits.getInt32(0), 31) ^ bits.getInt32(4);
}

const EXTREMES = [0, Number.MIN_VALUE, 1e-160, 1, 1e6, 1e160, Number.MAX_VALUE, Infinity, NaN]
  .flatMap((size) => [size, -size]);

/**
 * Gives `note` the bits of each probe: on `count` everyday arguments, which make it hot, and then on
 * the extremes, which no field could hold.
 */
export function sweepProbes(count: number, note: (word: number) => void): void {
  const random = new Random(1);
  const point = (): Vec2 => ({ x: random.between(-9, 9), y: random.between(-9, 9) });
  const points = Array.from({ length: count + 1 }, point);
  for (const probe of Object.values(PROBES)) {
    for (let i = 0; i < count; i++) note(bitsOf(probe(points[i], points[i + 1], points[i].y / 9)));
    for (const x of EXTREMES) {
      for (const y of EXTREMES) note(bitsOf(probe({ x, y }, { x: y, y: 1 }, y)));
    }
  }
}
