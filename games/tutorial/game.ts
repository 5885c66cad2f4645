import { type BodyId, defineGame, field, input, math, table, vec2 } from "tickwire";

export const RING = 8, DISC = 0.5;
const REACH = 0.8, THRUST = 16;

export default defineGame({
  name: "coins",
  version: 1,
  numbers: "plain",
  maxPlayers: 8,
  input: { moveX: input.axis(), moveY: input.axis() },
  state: {
    discs: table(8, { body: field.handle<BodyId>(), score: field.int, falls: field.int }),
    coin: field.vector,
    coinsTaken: field.int,
  },
  physics: { bodies: 8, gravity: { x: 0, y: 0 } },

  step({ state, physics, players, random }, { changes }) {
    const { bodies } = physics, somewhere = () => vec2.fromAngle(random.between(0, math.TAU), 6);
    for (const { kind, seat } of changes) {
      if (kind === "joined") {
        const shapes = [{ type: "circle", radius: DISC, restitution: 1 }] as const;
        const body = bodies.create({ position: somewhere(), linearDamping: 2, shapes });
        state.discs.spawn(seat)!.body = body;
      } else if (kind === "left") {
        bodies.destroy(state.discs.at(seat)!.body);
        state.discs.remove(state.discs.at(seat)!);
      }
    }
    for (const { seat, input } of players) {
      const disc = state.discs.at(seat)!, at = bodies.position(disc.body);
      const push = { x: input.moveX * THRUST, y: input.moveY * THRUST };
      bodies.applyForce(disc.body, vec2.clampLength(push, THRUST));
      if (vec2.distance(at, state.coin) < REACH) {
        disc.score++;
        state.coinsTaken++;
        state.coin = somewhere();
      } else if (vec2.length(at) > RING) {
        disc.falls++;
        bodies.setPosition(disc.body, somewhere());
        bodies.setVelocity(disc.body, { x: 0, y: 0 });
      }
    }
    physics.step();
  },

  bot: (controls) => ({ tick, state, physics }) => {
    const disc = state.discs.at(controls.seat);
    if (!disc || tick % 15 !== disc.index) return;
    const way = vec2.withLength(vec2.sub(state.coin, physics.bodies.position(disc.body)), 0.7);
    controls.setInput({ moveX: way.x, moveY: way.y });
  },
});
