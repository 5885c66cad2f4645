// A game that uses all of navigation: two armies, a wall with a gate, buildings, bushes and a cart.
import { defineGame, field, input, table, type Vec2 } from "../../mod.ts";
import { type Agent, type AgentId, navigation, type ObstacleId } from "../../navigation.ts";

const UNITS = 48, RADII = [0.3, 0.45, 0.8];

const isFoe = (other: Agent<number>, self: Agent<number>): boolean => other.team !== self.team;

/** A point on the level, or now and then beyond it. */
export function anywhere(random: { between(low: number, high: number): number }): Vec2 {
  return { x: random.between(-17, 17), y: random.between(-13, 13) };
}

export const siege = defineGame({
  name: "siege",
  version: 1,
  maxPlayers: 1,
  numbers: "plain",
  tickRate: 20,
  input: { act: input.button() },
  state: {
    units: table(UNITS, { agent: field.handle<AgentId>(), health: field.int }),
    gate: field.handle<ObstacleId>(),
    hut: field.handle<ObstacleId>(),
  },
  physics: { bodies: 4, gravity: { x: 0, y: 0 } },
  navigation: navigation({
    radii: RADII,
    level: {
      bounds: { x: -16, y: -12, width: 32, height: 24 },
      walls: [
        { x: -0.5, y: -9, width: 1, height: 7.5 },
        { x: -0.5, y: 1.5, width: 1, height: 10.5 },
        { x: 7, y: 5, radius: 1.7 },
        { points: [{ x: -9, y: -6 }, { x: -4.3, y: -4.1 }, { x: -7.7, y: -1.9 }] },
      ],
      pits: [{ points: [{ x: 4, y: -8 }, { x: 9, y: -3 }], radius: 0.6 }],
      bushes: [{ x: -6, y: 6, radius: 2.5 }],
      areas: [{ figures: [{ x: 2, y: -2, width: 4, height: 5 }], cost: 3 }],
    },
    crowd: { agents: UNITS + 1, searchBudget: 300 },
  }),

  setup({ state, physics, navigation: { obstacles, crowd } }) {
    state.gate = obstacles.add({ x: -0.5, y: -1.5, width: 1, height: 3 }, { enabled: false })!;
    crowd.add({ position: { x: -11, y: 3 }, radius: 1.2, team: 2, static: true });
    physics.bodies.create({
      type: "kinematic",
      position: { x: -8, y: 1 },
      velocity: { x: 0.5, y: 0.1 },
      angularVelocity: 0.3,
      shapes: [{ type: "box", width: 2, height: 1 }],
    });
  },

  step({ state, tick, random, physics, navigation: { obstacles, crowd } }) {
    if (tick % 50 === 0) obstacles.setEnabled(state.gate, !obstacles.isEnabled(state.gate));
    if (tick % 70 === 0) {
      obstacles.remove(state.hut);
      state.hut = obstacles.add({ ...anywhere(random), radius: 1.5 })!;
    }
    for (let i = 0; i < 4 && state.units.size < UNITS; i++) {
      const unit = state.units.spawn()!, team = unit.index % 2;
      const position = { x: team ? 5 : -5, y: 0 }, radius = RADII[random.int(0, 2)];
      unit.agent = crowd.add({ position, radius, team, user: unit.handle })!.handle;
      unit.health = 40;
    }
    for (const unit of state.units) {
      const agent = crowd.get(unit.agent)!;
      const foe = unit.index % 3 ? undefined : crowd.nearest(agent, 4, isFoe);
      if (unit.health <= 0) {
        crowd.remove(agent);
        state.units.remove(unit);
      } else if (unit.index === 1) crowd.steer(agent, anywhere(random));
      else if (unit.index % 16 === 2) tick % 40 < 30 ? crowd.hold(agent) : crowd.stop(agent);
      else if (random.chance(0.002)) crowd.teleport(agent, anywhere(random));
      else if (!foe) crowd.moveTo(agent, { x: agent.team ? -9 : 9, y: 0 });
      else if (crowd.chase(agent, foe, 0.5)) {
        const victim = state.units.get(foe.user);
        if (victim) victim.health--;
      }
    }
    if (tick % 15 === 0) {
      for (const agent of crowd.within(anywhere(random), 4)) crowd.push(agent, { x: 1, y: 2 }, 3);
    }
    physics.step();
    crowd.step();
  },
});
