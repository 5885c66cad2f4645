// One scene, played on Tickwire and on Box2D, and judged from outside by the same routines.
import { assert } from "@std/assert";
import { b2, engine as box2d } from "../../bench/peers/box2d.ts";
import { Run } from "../../bench/peers/engine.ts";
import { toWorld } from "../../bench/peers/geometry.ts";
import { qualityOf } from "../../bench/peers/quality.ts";
import { USUAL } from "../../bench/peers/scene.ts";
import { tickwire } from "../../bench/peers/tickwire.ts";
import { fx, vector } from "../../mod.ts";

const MOTIONS = {
  tickwire: ({ physics: { bodies } }, body) => {
    const { x, y } = bodies.velocity(body, vector()), spin = bodies.angularVelocity(body);
    const speed = Math.hypot(fx.toFloat(x), fx.toFloat(y));
    return { speed, spin: fx.toFloat(spin), awake: bodies.isAwake(body) };
  },
  box2d: (_, body) => {
    using velocity = b2.b2Body_GetLinearVelocity(body);
    const speed = Math.hypot(velocity.x, velocity.y);
    return { speed, spin: b2.b2Body_GetAngularVelocity(body), awake: b2.b2Body_IsAwake(body) };
  },
};

/**
 * Plays a scene on both engines. For each it gives the `fault` at the end, and `frames` of every
 * body's pose and motion: the first, and then `perSecond` in each second.
 */
export function playBoth(parts, seconds, perSecond = 5) {
  const scene = { ...USUAL, name: "the scene", fault: () => undefined, ...parts };
  const [ours, theirs] = [tickwire, box2d].map((engine) => {
    using run = new Run(engine, scene);
    const { world } = run;
    const read = () =>
      world.poses().map((pose, i) => ({
        ...pose,
        ...MOTIONS[engine.name](world, world.bodies[i]),
      }));
    const frames = [read()];
    for (let tick = 0; frames.length <= seconds * perSecond; frames.push(read())) {
      for (; tick < frames.length * scene.rate / perSecond; tick++) run.tick();
    }
    return { scene, name: engine.name, frames, last: frames.at(-1), fault: run.fault() };
  });
  return { ours, theirs };
}

/** The kinetic and potential energy in each frame. The masses are Box2D's, for both engines. */
export function energies({ scene, frames }) {
  using run = new Run(box2d, scene);
  const masses = run.world.bodies.map((body) => {
    using data = b2.b2Body_GetMassData(body);
    const { mass, rotationalInertia: inertia, center: { x, y } } = data;
    return { mass, inertia, center: { x, y } };
  });
  return frames.map((frame) =>
    frame.reduce((sum, body, i) => {
      const { mass, inertia, center } = masses[i], height = toWorld(body, center).y;
      return sum + mass * (scene.gravity * height + body.speed ** 2 / 2) +
        inertia * body.spin ** 2 / 2;
    }, 0)
  );
}

/** The most by which the energy ever rises over an earlier frame's, as a share of its start. */
export function energyGain(played) {
  const all = energies(played);
  let least = Infinity, gain = 0;
  for (const energy of all) {
    least = Math.min(least, energy);
    gain = Math.max(gain, energy - least);
  }
  return gain / all[0];
}

/** Soft constraints store energy and give it back, so what Box2D seems to gain is allowed for. */
export function assertNoGain({ ours, theirs }) {
  const [own, other] = [ours, theirs].map((played) => 100 * energyGain(played));
  assert(
    own <= 0.5 + 1.5 * other,
    `The energy rises by ${own.toFixed(2)}%, and Box2D's by ${other.toFixed(2)}%.`,
  );
}

/** Below this, in metres, an error is too small to see or to compare. */
const NEGLIGIBLE = { mean: 0.0005, worst: 0.002 };

/** Asserts that overlaps and joint gaps, in the last third of some plays, are within 1.5 × Box2D's. */
export function assertAsTight(plays, measures = ["overlap", "gap"]) {
  const judge = ({ scene, frames }) => qualityOf(scene, frames.slice(-frames.length / 3));
  const [ours, theirs] = ["ours", "theirs"].map((side) => plays.map((both) => judge(both[side])));
  for (const measure of measures.filter((measure) => ours[0][measure])) {
    for (const statistic of ["mean", "worst"]) {
      const [own, other] = [ours, theirs].map((all) =>
        all.reduce((sum, quality) => sum + quality[measure][statistic], 0) / all.length
      );
      assert(
        own <= Math.max(1.5 * other, NEGLIGIBLE[statistic]),
        `The ${statistic} ${measure} is ${(1000 * own).toFixed(2)} mm, ` +
          `and Box2D's ${(1000 * other).toFixed(2)} mm.`,
      );
    }
  }
}
