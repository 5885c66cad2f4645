// A game with no page: each player rolls a ball along a floor with one of every shape on it.
import { defineGame, field, fixed, fx, input, table, vector } from "../../mod.ts";

export default defineGame({
  name: "plain",
  version: 1,
  maxPlayers: 4,
  input: { roll: input.axis(), honk: input.button() },
  state: { balls: table(4, { body: field.handle(), honks: field.int }) },
  physics: { bodies: 16, gravity: vector(0, -10) },
  setup({ physics: { bodies, joints } }) {
    const points = [vector(-8, 6), vector(-8, 0), vector(8, 0), vector(8, 6)];
    const ground = bodies.create({ type: "static", shapes: [{ type: "chain", points }] });
    const corners = [vector(0, 0), vector(1.5, 0), vector(0.5, 1)];
    bodies.create({ position: vector(-7, 1), shapes: [{ type: "polygon", points: corners }] });
    const bob = bodies.create({
      position: vector(2, 5),
      shapes: [{ type: "capsule", from: vector(0, 0), to: vector(1, 0), radius: fixed(0.3) }],
    });
    joints.create({ type: "revolute", bodyA: ground, bodyB: bob, anchor: vector(0, 5) });
  },
  step({ state: { balls }, physics, players }, { changes }) {
    for (const { kind, seat } of changes) {
      if (kind !== "joined" || balls.at(seat)) continue;
      const shapes = [{ type: "circle", radius: fixed(0.5) }];
      balls.spawn(seat).body = physics.bodies.create({ position: vector(seat - 4, 0.5), shapes });
    }
    for (const { seat, input } of players) {
      balls.at(seat).honks += input.honk.presses;
      physics.bodies.setVelocity(balls.at(seat).body, { x: fx.scale(input.roll, 2), y: fx.ZERO });
    }
    physics.step();
  },
});
