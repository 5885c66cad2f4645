import { assert, assertEquals, assertNotEquals, assertThrows } from "@std/assert";
import { carry } from "../../engine/game/carry.ts";
import { Match } from "../../engine/game/match.ts";
import { Narrowing } from "../../engine/game/narrowing.ts";
import { rulesOf } from "../../engine/game/rules.ts";
import { defineGame, field, table } from "../../mod.ts";
import { navigation } from "../../navigation.ts";
import { simulate } from "../../testing.ts";
import { Theatre } from "../views/theatre.ts";
import { BASICS, chance, randomWalls } from "./levels.ts";

const bounds = { x: 0, y: 0, width: 40, height: 40 }, west = { x: 2, y: 5 }, east = { x: 38, y: 5 };

/** A scout walks east along a wall, behind which the enemy builds at `secretX` on tick 10. */
function outpost({ secretX = 20, state = {}, width = 3, ...parts } = {}) {
  return defineGame({
    ...BASICS,
    state: {
      ...state,
      buildings: table(4, { position: field.vector, obstacle: field.handle() }),
      scout: field.handle(),
    },
    navigation: navigation({
      level: { bounds, walls: [{ x: 0, y: 10, width: 34, height: 1 }] },
      crowd: { agents: 2 },
    }),
    setup({ navigation: { crowd, obstacles }, state }) {
      obstacles.add({ x: 10, y: 3, width, height: 4 });
      const scout = crowd.add({ position: west, speed: 20 });
      crowd.moveTo(scout, { x: 37, y: 30 });
      state.scout = scout.handle;
    },
    step({ navigation, state, tick, isPartial }) {
      navigation.crowd.step();
      if (tick !== 10 || isPartial) return;
      const building = state.buildings.spawn(),
        position = building.position = { x: secretX, y: 25 };
      building.obstacle = navigation.obstacles.add({ ...position, radius: 2 }, {
        user: building.handle,
      });
    },
    ...parts,
  });
}

function run(world, ticks) {
  const frame = world.match.rules.createFrame();
  for (let i = 0; i < ticks; i++) world.advance(frame);
  return world;
}

Deno.test("after any builds and rollbacks, a world answers as one that has never been asked", () => {
  const level = () => ({ bounds, walls: randomWalls(1, 40, 12) }), next = chance(5);
  const game = defineGame({ ...BASICS, navigation: navigation({ level }), step() {} });
  const match = new Match(game), [world, ...saved] = [0, 1, 2, 3].map(() => match.createWorld());
  const place = () => ({ x: next(0, 40), y: next(0, 40) }),
    { obstacles } = world.navigation,
    made = [];
  const answers = ({ navigation }, trips) =>
    trips.map((
      [a, b],
    ) => [navigation.findPath(a, b), navigation.canSee(a, b), navigation.slide(a, b)]);
  for (let turn = 0; turn < 60; turn++) {
    const some = made[Math.floor(next(0, made.length))];
    if (turn % 3 === 0) made.push(obstacles.add({ ...place(), radius: next(1, 4) }));
    else if (turn % 7 === 0) obstacles.remove(some);
    else obstacles.setEnabled(some, !obstacles.isEnabled(some));
    if (turn % 4 === 1) saved[turn % 3].copyFrom(world);
    if (turn % 11 === 10) world.copyFrom(saved[turn % 3]);
    const trips = Array.from({ length: 6 }, () => [place(), place()]), hash = world.hash();
    const given = answers(world, trips);
    assertEquals(world.hash(), hash);
    if (turn % 5 !== 0) continue;
    const fresh = new Match(game).createWorld();
    fresh.copyFrom(world);
    assertEquals(given, answers(fresh, trips.reverse()).reverse(), `turn ${turn}`);
  }
});

Deno.test("a gate is hashed and rolled back, and neither side of it is worked out twice", () => {
  const match = new Match(outpost()),
    [open, shut, world] = [0, 1, 2].map(() => match.createWorld());
  const gate = shut.navigation.obstacles.add({ x: 30, y: 0, width: 1, height: 10 }, {
    enabled: false,
  });
  open.copyFrom(shut);
  shut.navigation.obstacles.setEnabled(gate, true);
  assertNotEquals(shut.hash(), open.hash());
  for (const source of [open, shut, open, shut]) {
    world.copyFrom(source);
    assertEquals(world.navigation.findPath(west, east).reached, source === open);
    assert(world.navigation.terrain.surface(0) === source.navigation.terrain.surface(0));
  }
});

Deno.test("a building in the fog leaves no trace in a view, and blocks there once it is seen", () => {
  const views = {
    audience: () => 0,
    hide({ navigation, state }, _, hide) {
      const vision = navigation.vision(navigation.crowd, () => 25);
      for (const building of state.buildings) if (!vision.sees(building.position)) hide(building);
    },
  };
  const [near, far] = [25, 5].map((secretX) => new Theatre(outpost({ secretX, views }), [[0]]));
  const [seer, blind] = [near, far].map(({ onlookers }) => onlookers[0].world);
  let alike = 0;
  for (let tick = 1; tick <= 150; tick++) {
    near.step(), far.step();
    if (seer.state.buildings.size > 0) continue;
    assertEquals(seer.hash(), blind.hash(), `tick ${tick}`);
    alike++;
  }
  assert(alike > 60 && alike < 150);
  const stands = (world, x) => world.navigation.canWalk({ x, y: 25 }, { x, y: 25 });
  assertEquals([stands(seer, 25), stands(blind, 5), stands(far.play.world, 5)], [
    false,
    true,
    false,
  ]);
});

Deno.test("a prediction that leaves a building's row out still walks round it", () => {
  const game = outpost(), match = new Match(game), copy = match.createWorld();
  const narrowing = new Narrowing(rulesOf(game), { isSecret: false });
  narrowing.omitAll(run(match.createWorld(), 10));
  narrowing.copyTo(copy);
  assertEquals([copy.state.buildings.size, copy.navigation.obstacles.size], [0, 2]);
});

Deno.test("obstacles and agents go on under edited rules, with their handles", () => {
  const before = run(new Match(outpost()).createWorld(), 20);
  const after = carry(before, new Match(outpost({ state: { added: table(9, { n: field.int }) } })));
  const [there, here] = [before, after].map((world) => {
    const { navigation, state } = run(world, 20), [building] = state.buildings;
    assert(navigation.obstacles.isEnabled(building.obstacle));
    const { position } = navigation.crowd.get(state.scout);
    return [{ ...position }, navigation.findPath({ x: 15, y: 25 }, { x: 25, y: 25 })];
  });
  assertEquals(here, there);
  assertThrows(
    () => carry(before, new Match(outpost({ width: 4 }))),
    Error,
    "navigation.obstacles",
  );
});

Deno.test("players who work a gate over a bad network agree on every path", () => {
  const game = defineGame({
    ...BASICS,
    state: { gate: field.handle(), walked: field.number },
    navigation: navigation({ level: { bounds } }),
    setup({ navigation, state }) {
      state.gate = navigation.obstacles.add({ x: 20, y: 0, width: 1, height: 30 });
    },
    step({ navigation, state, players }) {
      navigation.obstacles.setEnabled(state.gate, [...players].some(({ input }) => input.act.down));
      state.walked += navigation.findPath(west, east).length - 36;
    },
  });
  const match = simulate(game, { players: 2, network: "mobile", seed: 3 });
  match.run({ seconds: 3 });
  assertEquals(match.report().desyncs, 0);
  for (const { status, world } of match.clients) {
    assertEquals(status, "live");
    assert(world.state.walked > 0);
  }
});
