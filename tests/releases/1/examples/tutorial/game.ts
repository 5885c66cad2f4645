import { type BodyId, defineGame, field, fixed, fx, input, table, vec, vector } from "tickwire";

export const RING = fixed(8), DISC = fixed(0.5);
const REACH = fixed(0.8), THRUST = fixed(16);

export default defineGame({
  name: "coins",
  version: 1,
  maxPlayers: 8,
  input: { moveX: input.axis(), moveY: input.axis() },
  state: {
    discs: table(8, { body: field.handle<BodyId>(), score: field.int, falls: field.int }),
    coin: field.vector,
    coinsTaken: field.int,
  },
  physics: { bodies: 8, gravity: vector(0, 0) },

  step({ state, physics, players, random }, { changes }) {
    const { bodies } = physics;
    const somewhere = () => vec.fromAngle(vector(), random.fixed(fx.neg(fx.PI), fx.PI), fixed(6));
    for (const { kind, seat } of changes) {
      if (kind === "joined") {
        const shapes = [{ type: "circle", radius: DISC, restitution: fx.ONE }] as const;
        const body = bodies.create({ position: somewhere(), linearDamping: fixed(2), shapes });
        state.discs.spawn(seat)!.body = body;
      } else if (kind === "left") {
        bodies.destroy(state.discs.at(seat)!.body);
        state.discs.remove(state.discs.at(seat)!);
      }
    }
    for (const { seat, input } of players) {
      const disc = state.discs.at(seat)!, at = bodies.position(disc.body, vector());
      const push = vec.limit(vector(), { x: input.moveX, y: input.moveY }, fx.ONE);
      bodies.applyForce(disc.body, vec.scale(push, push, THRUST));
      if (vec.within(at, state.coin, REACH)) {
        disc.score++;
        state.coinsTaken++;
        state.coin = somewhere();
      } else if (vec.length(at) > RING) {
        disc.falls++;
        bodies.setPosition(disc.body, somewhere());
        bodies.setVelocity(disc.body, vector());
      }
    }
    physics.step();
  },

  bot: (controls) => ({ tick, state, physics }) => {
    const disc = state.discs.at(controls.seat);
    if (!disc || tick % 15 !== disc.index) return;
    const way = vec.sub(vector(), state.coin, physics.bodies.position(disc.body, vector()));
    vec.withLength(way, way, fixed(0.7));
    controls.setInput({ moveX: fx.toFloat(way.x), moveY: fx.toFloat(way.y) });
  },
});
