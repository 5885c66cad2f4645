// A hero who walks in the dark until someone asks for light. No source holds its name or its gold.
import { type BodyId, defineGame, field, input, table } from "../../mod.ts";

export default defineGame({
  name: "ambush",
  version: 1,
  maxPlayers: 2,
  tickRate: 20,
  numbers: "plain",
  input: { wave: input.button() },
  state: {
    heroes: table(1, { body: field.handle<BodyId>(), name: field.text(16), gold: field.int }),
    isLit: field.bool,
  },
  physics: { bodies: 4, gravity: { x: 0, y: 0 } },
  setup({ state, physics, secret }) {
    const hero = state.heroes.spawn()!, position = { x: 0, y: secret.between(1000, 2000) };
    hero.body = physics.bodies.create({ position, shapes: [{ type: "circle", radius: 1 }] });
    hero.name = Array.from({ length: 16 }, () => secret.pick("abcdefghijklmnop")).join("");
    hero.gold = secret.int(1e9, 2e9);
    physics.bodies.setVelocity(hero.body, { x: 1, y: 0 });
  },
  step({ state, physics }, { commands }) {
    if (commands.length > 0) state.isLit = true;
    physics.step();
  },
  views: {
    audience: ({ seat }) => seat,
    hide({ state }, _, hide) {
      if (!state.isLit) hide(state.heroes);
    },
  },
});
