import { assert, assertEquals, assertGreater } from "@std/assert";
import { defineGame, field, input, lagCompensation, table } from "../../mod.ts";
import { navigation } from "../../navigation.ts";
import { PatchCosts } from "../../engine/views/patch_costs.ts";
import { Theatre } from "./theatre.ts";

/** Walkers that pass round a wall which `setup` builds, and are hidden to the east of it. */
const game = defineGame({
  name: "walkers",
  version: 1,
  maxPlayers: 1,
  numbers: "plain",
  tickRate: 20,
  input: { act: input.button() },
  state: { units: table(12, { agent: field.handle() }), pets: table(12, {}) },
  physics: { bodies: 4, gravity: { x: 0, y: 0 } },
  lagCompensation: lagCompensation({ limitMs: 200 }),
  navigation: navigation({
    level: { bounds: { x: -20, y: -20, width: 40, height: 40 }, staticBodies: true },
    crowd: { agents: 24 },
  }),
  setup({ state, physics, navigation: { crowd }, secret }) {
    physics.bodies.create({ type: "static", shapes: [{ type: "box", width: 1, height: 8 }] });
    for (let i = 0; i < 12; i++) {
      const position = { x: i % 2 ? 6 : -6, y: secret.between(-5, 5) };
      const agent = crowd.add({ position, user: i < 6 ? state.pets.spawn().handle : 0 });
      if (i >= 6) state.units.spawn().agent = agent.handle;
      crowd.moveTo(agent, { x: -position.x, y: position.y });
    }
  },
  step({ physics, navigation }) {
    physics.step();
    navigation.crowd.step();
  },
  views: {
    audience: () => 0,
    hide({ state: { units, pets }, navigation: { crowd } }, _, hide) {
      for (const unit of units) if (crowd.get(unit.agent).position.x > 0) hide(unit);
      for (const { user, position } of crowd) if (user && position.x > 0) hide(pets.get(user));
    },
  },
});

Deno.test("agents come and go with their rows, on a client that has the level of setup", () => {
  const theatre = new Theatre(game, [[0]]), { world } = theatre.onlookers[0];
  const costs = theatre.views.see([0]).meter = new PatchCosts();
  theatre.play.addBot();
  for (let tick = 0; tick < 80; tick++) {
    theatre.step();
    const agents = [...world.navigation.crowd];
    assertEquals(agents.length, world.state.units.size + world.state.pets.size);
    assert(agents.every(({ position }) => position.x <= 0));
  }
  assertEquals(world.navigation.canSee({ x: -3, y: 0 }, { x: 3, y: 0 }), false);
  assertEquals(world.match.origin.state.units.size, 0);
  assertGreater(costs.ranked().find(({ what }) => what === "navigation.agents that came").bytes, 0);
});
