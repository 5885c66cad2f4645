import { assert, assertEquals, assertLessOrEqual, assertThrows } from "@std/assert";
import fc from "fast-check";
import { fixed, fx, vec, vector } from "../../mod.ts";
import { angleOf, PI, root, sine, stepsFrom, widen } from "./reference.ts";

// Words of every magnitude: uniform ones would nearly all be in the thousands of metres.
const word = fc.tuple(fc.integer(), fc.nat(31)).map(([bits, shift]) => bits >> shift);
const point = fc.record({ x: word, y: word });
const fits = (value) => BigInt.asIntN(32, value) === value;
const big = BigInt;

function forAll(arbitraries, check, numRuns = 5000) {
  fc.assert(fc.property(...arbitraries, check), { seed: 1, numRuns });
}

Deno.test("a decimal becomes the nearest fixed-point number, or is refused", () => {
  assertEquals([1, -0.5, 0.35, -32768, -0].map(fixed), [65536, -32768, 22938, -(2 ** 31), 0]);
  assertEquals(fx.toFloat(fixed(4.5)), 4.5);
  assertEquals([1.9, -0.1].map((value) => fx.toInt(fixed(value))), [1, -1]);
  for (const value of [32768, -32769, NaN, Infinity]) {
    assertThrows(() => fixed(value), RangeError, "-32768 to 32767");
  }
});

Deno.test("sums and differences are exact, and wrap like 32-bit integers", () => {
  forAll([word, word], (a, b) => {
    assertEquals(big(fx.add(a, b)), BigInt.asIntN(32, big(a) + big(b)));
    assertEquals(big(fx.sub(a, b)), BigInt.asIntN(32, big(a) - big(b)));
    assertEquals(big(fx.neg(a)), BigInt.asIntN(32, -big(a)));
    assertEquals(big(fx.abs(a)), BigInt.asIntN(32, a < 0 ? -big(a) : big(a)));
  });
});

Deno.test("a product that fits is exact, rounded toward zero", () => {
  forAll([word, word], (a, b) => {
    const exact = big(a) * big(b) / 65536n;
    if (fits(exact)) assertEquals(fx.mul(a, b), Number(exact));
  });
  assertEquals(fx.toFloat(fx.mul(fixed(200), fixed(200))), -25536);
});

Deno.test("a quotient that fits is exact, rounded toward zero, and dividing by zero gives zero", () => {
  forAll([word, word], (a, b) => {
    const exact = b === 0 ? 0n : big(a) * 65536n / big(b);
    if (fits(exact)) assertEquals(fx.div(a, b), Number(exact));
  });
});

Deno.test("scaling by a ratio of integers rounds once", () => {
  const integer = fc.integer({ min: -(2 ** 20), max: 2 ** 20 });
  forAll([word, integer, integer], (a, numerator, denominator) => {
    const exact = denominator === 0 ? 0n : big(a) * big(numerator) / big(denominator);
    if (fits(exact)) assertEquals(fx.scale(a, numerator, denominator), Number(exact));
  });
});

Deno.test("lerp is exact between any two numbers, however far apart", () => {
  forAll([fc.integer(), fc.integer(), fc.nat(65536)], (a, b, t) => {
    assertEquals(big(fx.lerp(a, b, t)), big(a) + (big(b) - big(a)) * big(t) / 65536n);
  });
});

Deno.test("a square root is exact, rounded down, and zero for a negative number", () => {
  forAll([word], (a) => assertEquals(big(fx.sqrt(a)), a < 0 ? 0n : root(big(a) << 16n)));
});

Deno.test("sine and cosine are within 0.51 of a step at any angle", () => {
  forAll([word], (angle) => {
    assertLessOrEqual(stepsFrom(fx.sin(angle), sine(widen(angle))), 0.51);
    assertLessOrEqual(stepsFrom(fx.cos(angle), sine(widen(angle) + PI / 2n)), 0.51);
  }, 3000);
});

Deno.test("atan2 is within 0.52 of a step at any point, and zero at the origin", () => {
  forAll([word, word], (y, x) => {
    const exact = x === 0 && y === 0 ? 0n : angleOf(big(y), big(x));
    assertLessOrEqual(stepsFrom(fx.atan2(y, x), exact), 0.52);
  }, 1000);
  assertLessOrEqual(stepsFrom(fx.PI, PI), 0.5);
});

Deno.test("a length, a distance or a dot product that fits is within a step", () => {
  const near = (actual, exact) =>
    assert(!fits(exact + 1n) || Math.abs(actual - Number(exact)) <= 1, `${actual} for ${exact}`);
  forAll([point, point], (a, b) => {
    near(vec.length(a), root(big(a.x) ** 2n + big(a.y) ** 2n));
    near(vec.distance(a, b), root(big(a.x - b.x) ** 2n + big(a.y - b.y) ** 2n));
    near(vec.dot(a, b), (big(a.x) * big(b.x) + big(a.y) * big(b.y)) / 65536n);
  }, 2000);
});

Deno.test("a distance test is right between any two points", () => {
  forAll([point, point], (a, b) => {
    const apart = Number(root(big(a.x - b.x) ** 2n + big(a.y - b.y) ** 2n));
    assertEquals(vec.within(a, b, Math.min(apart, 2 ** 31) - 1), false);
    if (apart < 2 ** 31 - 2) assertEquals(vec.within(a, b, apart + 2), true);
  }, 2000);
  assert(vec.within(vector(0, 0), vector(300, 400), fixed(500)));
  assert(!vec.within(vector(-32768, -32768), vector(32767, 32767), fixed(2)));
});

Deno.test("a vector is brought to a length of up to 500 within two steps, however short it was", () => {
  forAll([point, fc.nat(fixed(500))], (a, size) => {
    const length = root((big(a.x) ** 2n + big(a.y) ** 2n) << 128n) || 1n;
    const out = vec.withLength(vector(), a, size);
    for (const axis of ["x", "y"]) {
      assertLessOrEqual(
        Math.abs(out[axis] - Number((big(a[axis]) * big(size) << 64n) / length)),
        2,
      );
    }
  }, 2000);
});

Deno.test("limit shortens only what is too long, and a result may overwrite an argument", () => {
  const a = vector(3, -4);
  assertEquals(vec.limit(vector(), a, fixed(5)), a);
  assertEquals(vec.limit(a, a, fixed(2.5)), vector(1.5, -2));
  assertEquals(vec.add(a, a, a), vector(3, -4));
  assertEquals(vec.fromAngle(a, fx.PI, fixed(2)), vector(-2, 0));
  assertEquals(vec.angle(a), fx.PI);
});
