// The benchmark's own parts: a figure is only as good as the routine that measured it.
import { assert, assertEquals, assertMatch } from "@std/assert";
import { Run } from "../../bench/peers/engine.ts";
import { hullsOf, separation, startOf } from "../../bench/peers/geometry.ts";
import { overlaps, qualityOf } from "../../bench/peers/quality.ts";
import { summaryLines } from "../../bench/peers/report.ts";
import { box, disc, USUAL, wall } from "../../bench/peers/scene.ts";
import { SCENE_NAMES, sceneOf } from "../../bench/peers/scenes.ts";
import { tickwire } from "../../bench/peers/tickwire.ts";
import { near } from "./lab.ts";

const rod = { type: "capsule", from: { x: -1, y: 0 }, to: { x: 1, y: 0 }, radius: 0.25 };

Deno.test("the separation of two shapes is their gap, or minus their overlap", () => {
  const cases = [
    [disc(1), disc(0.5), [3, 4, 0], 3.5],
    [disc(1), disc(0.5), [0, 0, 0], -1.5],
    [box(2), disc(0.5), [0.75, 0, 0], -0.75],
    [box(2), disc(0.5), [4, 5, 0], 4.5],
    [box(2), box(2), [1.9, 0.5, 0], -0.1],
    [box(2), box(2), [5, 6, 0], 5],
    [box(2), box(2), [0, 2, Math.PI / 4], 1 - Math.SQRT2],
    [box(2), rod, [0, 1.2, 0], -0.05],
    [rod, rod, [3, 0, 0], 0.5],
    [rod, rod, [0, 0.9, Math.PI / 2], -0.6],
    [rod, disc(0.5), [2, 0, 0], 0.25],
  ];
  for (const [first, second, [x, y, angle], expected] of cases) {
    const [a] = hullsOf({ x: 0, y: 0, shapes: [first] });
    const [b] = hullsOf({ x, y, angle, shapes: [second] });
    for (const gap of [separation(a, b), separation(b, a)]) near(gap, expected, 1e-9);
  }
});

Deno.test("quality counts a hinge's gap, and overlaps but for those of joined bodies", () => {
  const bodies = [0, 1].map((x) => ({ x, y: 0.5, shapes: [box(1)] }));
  const hinges = [{ a: 0, b: 1, anchor: { x: 0.5, y: 0.5 } }];
  const scene = { ...USUAL, walls: [wall(0, -0.5, 9, 1)], bodies, hinges };
  const poses = [{ x: 0, y: 0.5, angle: 0 }, { x: 0.7, y: 0.1, angle: 0 }];
  const { overlap, gap } = qualityOf(scene, [poses, bodies.map(startOf)]);
  const expected = [[overlap.mean, 0.1], [overlap.worst, 0.4], [gap.mean, 0.25], [gap.worst, 0.5]];
  for (const [actual, value] of expected) near(actual, value, 1e-9);
});

Deno.test("every scene starts with nothing overlapping, and notices a lost body", () => {
  for (const name of SCENE_NAMES) {
    for (const seed of [undefined, 1, 2]) {
      const scene = sceneOf(name, { seed, count: 0.25 }), poses = scene.bodies.map(startOf);
      near(Math.max(...overlaps(scene, poses)), 0, 1e-9, `${name}'s overlap with seed ${seed}`);
    }
    const scene = sceneOf(name, { count: 0.25 }), { world } = new Run(tickwire, scene);
    const start = world.poses(), lost = start.with(-1, { x: 0, y: -99, angle: 0 });
    assert(scene.fault(lost, world), name);
  }
});

Deno.test("a scene that steers or remakes its bodies replays alike after a restore", () => {
  for (const name of ["crowd", "churn"]) {
    const run = new Run(tickwire, sceneOf(name, { count: 0.1 }));
    const play = () => Array.from({ length: 8 }, () => (run.tick(), run.world.physics.hash()));
    play();
    run.save();
    const first = play();
    run.restore();
    assertEquals(play(), first);
  }
});

Deno.test("the summary gives a peer's range and geometric mean", () => {
  const results = [["net", 5], ["pile", 80]].map(([scene, peerMicros]) => (
    { scene, measure: "step", peer: "box2d", tickwireMicros: 10, peerMicros }
  ));
  assertMatch(summaryLines(results)[0], /Box2D's: from 0.5× \(net\) to 8× \(pile\), .* of 2×/);
});
