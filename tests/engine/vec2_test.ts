import { assert, assertAlmostEquals, assertEquals } from "@std/assert";
import { math, Random, type Vec2, vec2 } from "../../mod.ts";

const ZERO = Object.freeze({ x: 0, y: 0 });

/** Like a vector field, it has no members of its own, and here it cannot be written. */
function view(x: number, y: number): Vec2 {
  return Object.create(Object.freeze({ x, y }));
}

function sweep(check: (a: Vec2, b: Vec2, size: number) => void): void {
  const random = new Random(1), any = () => (random.float() - 0.5) * 20;
  for (let i = 0; i < 500; i++) check(view(any(), any()), view(any(), any()), Math.abs(any()));
}

function assertNear(a: Vec2, b: Vec2): void {
  assertAlmostEquals(Math.hypot(a.x - b.x, a.y - b.y), 0, 1e-12);
}

Deno.test("products, lengths and angles agree with each other", () => {
  sweep((a, b, size) => {
    const turn = vec2.angle(b) - vec2.angle(a), lengths = vec2.length(a) * vec2.length(b);
    assertAlmostEquals(vec2.dot(a, b), lengths * Math.cos(turn), 1e-12);
    assertAlmostEquals(vec2.cross(a, b), lengths * Math.sin(turn), 1e-12);
    assertNear(vec2.fromAngle(vec2.angle(a), vec2.length(a)), a);
    assertNear(vec2.withLength(vec2.rotate(a, turn), size), vec2.fromAngle(vec2.angle(b), size));
    assertNear(vec2.perpendicular(a), vec2.rotate(a, math.PI / 2));
    assertNear(vec2.lerp(a, b, size), vec2.add(a, vec2.scale(vec2.sub(b, a), size)));
  });
});

Deno.test("a bounce reverses the part along the normal, and keeps the rest", () => {
  sweep((a, b) => {
    const normal = vec2.normalize(b), bounced = vec2.reflect(a, normal);
    assertAlmostEquals(vec2.dot(bounced, normal), -vec2.dot(a, normal), 1e-12);
    assertAlmostEquals(vec2.cross(bounced, normal), vec2.cross(a, normal), 1e-12);
  });
});

Deno.test("a range includes its edge, and only what is too long is shortened", () => {
  sweep((a, b, size) => {
    const distance = vec2.distance(a, b);
    assert(vec2.within(a, b, distance) && !vec2.within(a, b, distance * (1 - 1e-15)));
    assertNear(vec2.clampLength(a, size), vec2.withLength(a, Math.min(size, vec2.length(a))));
    assertEquals(vec2.clampLength(a, Infinity), { x: a.x, y: a.y });
    assertNear(vec2.clampLength(a, -size), ZERO);
  });
});

Deno.test("moveToward arrives exactly, in as few steps as the distance allows", () => {
  sweep((a, b, size) => {
    let at = a;
    for (let steps = Math.ceil(vec2.distance(a, b) / (size + 1)); steps > 0; steps--) {
      assertNear(vec2.moveToward(at, b, -1), at);
      assert(at.x !== b.x);
      at = vec2.moveToward(at, b, size + 1);
    }
    assertEquals(at, { x: b.x, y: b.y });
  });
});

Deno.test("zero stays zero and points at 0, whatever its signs", () => {
  for (const zero of [ZERO, vec2.scale(ZERO, -1), { x: -0, y: 0 }]) {
    const results = [
      vec2.normalize(zero),
      vec2.withLength(zero, 3),
      vec2.moveToward(zero, zero, 0),
    ];
    for (const result of results) assertNear(result, ZERO);
    assertEquals(vec2.angle(zero), 0);
  }
});

Deno.test("a velocity that has all but died away still has a direction", () => {
  for (let size = 1e300; size > 1e-305; size /= 7) {
    assertNear(vec2.normalize({ x: 3 * size, y: -4 * size }), { x: 0.6, y: -0.8 });
  }
});
