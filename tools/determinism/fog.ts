// A match in fog. A server's engine makes each patch for what its own step got wrong, so a client's
// engine must go wrong on a view in the very same way.
import type { Game } from "../../engine/game/contract.ts";
import { LocalPlay } from "../../engine/game/local_play.ts";
import { Match } from "../../engine/game/match.ts";
import { mix } from "../../engine/state/block.ts";
import { ViewFollower } from "../../engine/views/follower.ts";
import { secretFrom } from "../../engine/views/secret.ts";
import { Views } from "../../engine/views/views.ts";
import { type BodyId, defineGame, field, input, table } from "../../mod.ts";

/** Raise it with a change to the game below, or to the format of patches. */
export const FOG_VERSION = 1;

/** Crates drop into a pit by secret chance, some on ropes. Each player sees one half of it. */
const pit = defineGame({
  name: "pit",
  version: FOG_VERSION,
  maxPlayers: 2,
  numbers: "plain",
  tickRate: 20,
  input: { wind: input.axis() },
  physics: { bodies: 17, joints: 16 },
  state: {
    crates: table(16, { body: field.handle<BodyId>(), age: field.int, worth: field.number }),
  },
  events: { dropped: { worth: field.number } },
  setup({ physics }) {
    const points = [{ x: -4, y: 20 }, { x: -2, y: 0 }, { x: 2, y: 0 }, { x: 4, y: 20 }];
    physics.bodies.create({ type: "static", shapes: [{ type: "chain", points }] });
  },
  step(world) {
    const { state: { crates }, physics, players, random, secret, tick } = world,
      { bodies } = physics;
    // Now and then, a view that lacks the first crate throws.
    if (tick % 16 === 0) bodies.wake(crates.at(0)!.body);
    for (const crate of crates) {
      for (const { input } of players) bodies.applyForce(crate.body, { x: 5 * input.wind, y: 0 });
      if (++crate.age < 50 || crate.index === 0) continue;
      bodies.destroy(crate.body);
      crates.remove(crate);
    }
    physics.step();
    const crate = tick % 4 === 1 && crates.spawn();
    if (!crate) return;
    const position = { x: secret.between(-2, 2), y: 4 }, mate = crates.at(crate.index - 1);
    crate.body = bodies.create({ position, shapes: [{ type: "box", width: 0.8, height: 0.6 }] });
    world.emit("dropped", tick, { worth: crate.worth = secret.float() });
    if (!mate || !random.chance(0.3)) return;
    const ends = { anchorA: position, anchorB: bodies.position(mate.body) };
    physics.joints.create({ type: "distance", bodyA: crate.body, bodyB: mate.body, ...ends });
  },
  views: {
    audience: ({ seat }) => seat,
    hide({ state, physics: { bodies } }, seat, hide) {
      for (const crate of state.crates) {
        if (bodies.position(crate.body).x < 0 === (seat === 0)) hide(crate, "age");
        else hide(crate);
      }
    },
  },
}) as unknown as Game;

/** A digest of each side's patches, and of the worlds that they make for a client. */
export function playFog(ticks: number): number {
  const play = new LocalPlay(new Match(pit, { seed: 1, secret: secretFrom(1) }));
  const views = new Views(play.world), sides = [[0], [1]];
  const clients = sides.map((audiences) => {
    const view = views.see(audiences), world = play.world.match.createWorld();
    play.addBot();
    world.copyFrom(view.world);
    return { view, world, follower: new ViewFollower(world) };
  });
  let digest = 0;
  for (let tick = 0; tick < ticks; tick++) {
    play.step();
    views.advance(play.frame, () => sides);
    for (const { view, world, follower } of clients) {
      follower.advance(view.frame, view.patch);
      digest = view.patch.reduce(mix, mix(digest, world.hash()));
    }
  }
  return digest;
}
