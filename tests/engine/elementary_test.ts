import { assert, assertAlmostEquals, assertEquals, assertGreater } from "@std/assert";
import { math, Random } from "../../mod.ts";
import { reference, ulpsFrom } from "./elementary/reference.ts";
import { BOUNDS, type Name, worstError } from "./elementary/sweeps.ts";

const NAMES = Object.keys(BOUNDS) as Name[];
const bothSigns = (sizes: number[]) => sizes.flatMap((size) => [size, -size]);

for (const name of NAMES) {
  Deno.test(`math.${name} is within ${BOUNDS[name]} ulps of the truth`, () => {
    const { ulps, at } = worstError(name, 1000);
    assert(ulps <= BOUNDS[name], `${ulps} ulps at ${at}`);
    assertGreater(ulps, 0.4, "Even perfect rounding leaves more.");
  });
}

Deno.test("the reference agrees with known constants, and counts ulps", () => {
  const known = [
    [Math.PI, reference.acos(-1)],
    [Math.E, reference.exp(1)],
    [Math.LN10, reference.log(10)],
    [Math.SQRT2, reference.pow(2, 0.5)],
  ] as const;
  for (const [value, truth] of known) assert(ulpsFrom(value, truth) < 0.5, `${value}`);
  assertEquals(ulpsFrom(5 + 3 * 2 ** -50, reference.hypot(3, 4)), 3);
});

Deno.test("NaN, infinities, zeros and the ends of the range are treated as Math treats them", () => {
  // V8 loses the sign of an angle that rounds to zero.
  const atan2 = (y: number, x: number) => y < 0 ? -Math.atan2(-y, x) : Math.atan2(y, x);
  const native = Object.assign(Object.create(Math), { atan2 });
  const { MIN_VALUE, MAX_VALUE } = Number;
  const edges = [
    NaN,
    ...bothSigns([0, MIN_VALUE, 1e-310, 1e-200, 0.5, 1, 1 - 2 ** -53, 1.5, 2, 3]),
  ];
  edges.push(
    ...bothSigns([1074, 1075, 2 ** 31 + 1, 2 ** 53 - 1, 2 ** 53, 1e200, MAX_VALUE, 1 / 0]),
  );
  for (const name of NAMES) {
    for (const a of edges) {
      if (["sin", "cos", "tan"].includes(name) && Math.abs(a) > 1e6 && isFinite(a)) continue;
      for (const b of math[name].length === 2 ? edges : [0]) {
        const ours = math[name](a, b), theirs = native[name](a, b);
        const isClose = Math.abs(ours / theirs - 1) < 1e-15;
        assert(Object.is(ours, theirs) || isClose, `${name}(${a}, ${b}): ${ours}, not ${theirs}`);
      }
    }
  }
});

Deno.test("a power that a double can hold is exact", () => {
  for (let base = 2; base <= 300; base++) {
    for (let n = 1, power = base; power < 2 ** 53; n++, power *= base) {
      assertEquals(math.pow(base, n), power);
      assertEquals(math.pow(-base / 4, n), (n % 2 ? -power : power) / 4 ** n);
      assertEquals(math.pow(base ** 4, n / 4), power);
    }
  }
  for (let n = 0, up = 1, down = 1; n <= 1080; n++, up *= 2, down /= 2) {
    assertEquals([math.pow(2, n), math.pow(2, -n), math.pow(0.5, n)], [up, down, down]);
  }
  for (let n = -22; n <= 22; n++) assertEquals(math.pow(10, n), Number(`1e${n}`));
});

Deno.test("the simplest powers are those of ordinary arithmetic", () => {
  const random = new Random(1);
  for (let i = 0; i < 5000; i++) {
    const x = (random.float() + 1 / 3) * 2 ** random.int(-1074, 1023);
    const powers = [0, 1, 2, -1, 0.5].map((exponent) => math.pow(x, exponent));
    assertEquals(powers, [1, x, x * x, 1 / x, Math.sqrt(x)]);
  }
});

Deno.test("a whole hypotenuse is exact, at every scale", () => {
  for (let m = 2; m < 40; m++) {
    for (let n = 1; n < m; n++) {
      const [a, b, c] = [m * m - n * n, 2 * m * n, m * m + n * n];
      for (const k of [1, 2 ** -1074, 2 ** -520, 2 ** 505, 2 ** 1000]) {
        assertEquals(math.hypot(a * k, -b * k), c * k);
      }
    }
  }
});

Deno.test("the axes and the diagonals have the angles that one would write", () => {
  const { PI } = math, points = [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0]];
  points.forEach(([x, y], i) => assertEquals(math.atan2(7 * y, 7 * x), i * PI / 4));
  assertEquals([math.asin(1), math.acos(0), math.acos(1), math.acos(-1)], [PI / 2, PI / 2, 0, PI]);
  assertEquals([math.sin(0), math.cos(0), math.exp(0), math.log(1)], [0, 1, 1, 0]);
});

Deno.test("a sine never passes 1, and keeps its symmetry", () => {
  for (let quarter = 0; quarter < 50; quarter++) {
    for (let step = -100; step <= 100; step++) {
      const x = quarter * Math.PI / 2 + step * 3e-10, [sin, cos] = [math.sin(x), math.cos(x)];
      assert(Math.abs(sin) <= 1 && Math.abs(cos) <= 1, `at ${x}`);
      assertEquals([math.sin(-x), math.cos(-x), math.tan(-x)], [-sin, cos, -math.tan(x)]);
    }
  }
});

Deno.test("a huge angle is taken modulo TAU, which moves it by under half its last place", () => {
  for (let x = 1e6 + 1; x < Infinity; x *= 1.37) {
    for (const name of ["sin", "cos", "tan"] as const) {
      assertEquals(math[name](x), math[name](x % math.TAU));
    }
    assertAlmostEquals(math.sin(x), Math.sin(x), x * 2 ** -54);
  }
});

Deno.test("the source has no ** and no literal of over 20 digits, which engines may round", () => {
  const folder = new URL("../../engine/math/elementary/", import.meta.url);
  const files = [...Deno.readDirSync(folder)].map(({ name }) => name).concat("../vec2.ts");
  for (const file of files) {
    const code = Deno.readTextFileSync(new URL(file, folder)).replace(
      /\/\*.*?\*\/|\/\/[^\n]*/gs,
      "",
    );
    assertEquals(code.match(/\*\*|[1-9](\.?\d){20}/g), null, file);
  }
});

Deno.test("lerp hits both ends, and stays put between equal ones", () => {
  const random = new Random(2), any = () => (random.float() - 0.5) * 1000 / 3;
  for (let i = 0; i < 1000; i++) {
    const a = any(), b = any();
    assertEquals([math.lerp(a, b, 0), math.lerp(a, b, 1), math.lerp(a, a, any())], [a, b, a]);
    assertAlmostEquals(math.lerp(a, b, 2), 2 * b - a, 1e-12);
  }
});

Deno.test("clamp and moveToward stop at their limits, and pass NaN on", () => {
  assertEquals([-1, 2, 9, NaN].map((x) => math.clamp(x, 0, 5)), [0, 2, 5, NaN]);
  assertEquals([-9, 0.3, 9, NaN].map((to) => math.moveToward(1, to, 2)), [-1, 0.3, 3, NaN]);
  assertEquals([-1, 0, Infinity, NaN].map((step) => math.moveToward(1, 5, step)), [1, 1, 5, NaN]);
});

Deno.test("an angle is wrapped to the same direction, and turns the shorter way", () => {
  assertEquals([-math.PI, math.PI, math.TAU, 0.1].map(math.wrapAngle), [math.PI, math.PI, 0, 0.1]);
  for (let from = -20; from < 20; from += 0.37) {
    const wrapped = math.wrapAngle(from);
    assert(wrapped > -math.PI && wrapped <= math.PI);
    assertAlmostEquals(Math.cos(wrapped - from), 1, 1e-15);
    for (let to = -7.001; to < 7; to += 0.53) {
      let angle = from, steps = 0;
      for (; angle !== math.wrapAngle(to) && steps < 99; steps++) {
        angle = math.turnToward(angle, to, 0.25);
      }
      assertEquals(steps, Math.ceil(Math.acos(Math.cos(to - from)) / 0.25), `${from} to ${to}`);
    }
  }
});
