// A shooting gallery for lag compensation: tumbling targets that come and go, and players whose
// pictures are of every age.
import { mix } from "../../engine/state/block.ts";
import {
  defineGame,
  field,
  input,
  lagCompensation,
  math,
  OfflineMatch,
  Random,
} from "../../mod.ts";

const LIMIT_MS = 250;
const TARGETS = 12;

const gallery = defineGame({
  name: "gallery",
  version: 1,
  maxPlayers: 2,
  numbers: "plain",
  input: { aim: input.angle(12) },
  state: { digest: field.int },
  physics: { bodies: TARGETS, gravity: { x: 0, y: 0 } },
  lagCompensation: lagCompensation({ limitMs: LIMIT_MS }),
  step(world) {
    const { physics, random, state } = world, bodies = [...physics.bodies];
    const within = (size: number): number => size * (2 * random.float() - 1);
    const note = (...values: number[]): void => {
      for (const value of values) state.digest = mix(state.digest, Math.round(value * 65536) | 0);
    };
    if (bodies.length === TARGETS) physics.bodies.destroy(bodies[random.int(0, TARGETS - 1)]);
    else if (world.tick % 3 === 0) {
      physics.bodies.create({
        position: { x: within(5), y: within(5) },
        velocity: { x: within(4), y: within(4) },
        angularVelocity: within(20),
        shapes: [{ type: "box", width: 2, height: 0.5 }],
      });
    } else if (world.tick % 20 === 1 && bodies.length > 0) world.lagCompensation.forget(bodies[0]);

    for (const player of world.players) {
      const seen = world.lagCompensation.seenBy(player, (body) => body % 2 === 0);
      const { aim } = player.input, origin = { x: 0, y: 0 };
      const reach = { x: 20 * math.cos(aim), y: 20 * math.sin(aim) };
      const disc = { shape: { type: "circle", radius: 1 }, position: origin } as const;
      for (const hit of [...seen.castRayAll(origin, reach), seen.castShape(disc, reach)]) {
        if (hit) note(hit.point.x, hit.point.y, hit.normal.x, hit.fraction);
      }
      note(seen.overlap(disc), seen.nearest(origin, 10)?.distance ?? -1);
    }
    physics.step();
  },
});

/** Raise it with a change to the gallery, or to the version of lag compensation. */
export const GALLERY_VERSION = gallery.version;

/** Plays so many ticks, and mixes their hashes. */
export function playGallery(ticks: number): number {
  const match = new OfflineMatch(gallery, { seed: 1 }), random = new Random(1);
  const players = [match.addPlayer(), match.addPlayer()];
  let digest = 0;
  for (let tick = 0; tick < ticks; tick++) {
    for (const player of players) {
      const hidden = { $lagMs: random.int(0, LIMIT_MS), $leadMs: random.int(0, LIMIT_MS) };
      player.setInput({ aim: random.int(-314, 314) / 100, ...hidden });
    }
    match.step();
    digest = mix(digest, match.world.hash());
  }
  return digest;
}
