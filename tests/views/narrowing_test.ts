import { assert, assertEquals, assertNotEquals, assertThrows } from "@std/assert";
import { Match } from "../../engine/game/match.ts";
import { Narrowing } from "../../engine/game/narrowing.ts";
import { rulesOf } from "../../engine/game/rules.ts";
import type { Simulation } from "../../engine/game/simulation.ts";
import { diffBlocks } from "../../engine/state/diff.ts";
import { type BodyId, defineGame, field, input, Random, table, type World } from "../../mod.ts";

const game = defineGame({
  name: "yard",
  version: 1,
  maxPlayers: 1,
  numbers: "plain",
  input: { act: input.button() },
  physics: { bodies: 64 },
  state: {
    crates: table(40, { body: field.handle<BodyId>(), gold: field.int }),
    balls: table(8, { gold: field.int }),
    deck: field.array(3, field.int),
    mines: field.grid(40, 40, field.record({ isArmed: field.bool })),
  },
  setup({ physics, state, random }) {
    physics.bodies.create({ type: "static", shapes: [{ type: "box", width: 90, height: 1 }] });
    let last: BodyId | undefined;
    for (let i = 0; i < 30; i++) {
      const crate = state.crates.spawn()!, position = { x: i % 10 * 3 - 15, y: 1 + (i / 10 | 0) };
      const points = [{ x: -.6, y: -.5 }, { x: .6, y: -.5 }, { x: .5, y: .5 }, { x: -.5, y: .5 }];
      crate.gold = random.int(1, 99);
      crate.body = physics.bodies.create({
        position,
        shapes: [{ type: "polygon", points, events: true }],
      });
      if (last && i % 5 === 1) {
        const anchors = { anchorA: physics.bodies.position(last), anchorB: position };
        physics.joints.create({ type: "distance", bodyA: last, bodyB: crate.body, ...anchors });
      }
      last = crate.body;
    }
    physics.bodies.create({
      position: { x: 30, y: 1 },
      shapes: [{ type: "circle", radius: 0.5 }],
      user: state.balls.spawn()!.handle,
    });
    state.deck = [1, 2, 3];
    state.mines.fill({ isArmed: true });
  },
  step: ({ physics }) => physics.step(),
});

type Yard = World<typeof game.schema>;

const inside = (world: Yard): Simulation => world as unknown as Simulation;

function scene(ticks: number, isSecret: boolean): [Yard, Yard, Narrowing] {
  const match = new Match(game), truth = match.createWorld() as unknown as Yard;
  run(truth, ticks);
  return [
    truth,
    match.createWorld() as unknown as Yard,
    new Narrowing(rulesOf(game), { isSecret }),
  ];
}

function run(yard: Yard, ticks: number): void {
  const world = inside(yard), frame = world.match.rules.createFrame();
  for (let i = 0; i < ticks; i++) world.advance(frame);
}

Deno.test("rows take their bodies along, and what is left steps, awake or asleep", () => {
  const random = new Random(1);
  for (const isSecret of [false, true]) {
    const [truth, copy, narrowing] = scene(0, isSecret);
    for (let round = 0; round < 12; round++) {
      run(truth, 8);
      narrowing.keepAll(inside(truth));
      const gone = [...truth.state.crates, ...truth.state.balls].filter(() => random.chance(0.5));
      for (const row of gone) narrowing.omit(row);
      narrowing.copyTo(inside(copy));
      assertEquals([...copy.physics.bodies].length, 32 - gone.length);
      for (const crate of truth.state.crates) {
        const isKept = !gone.includes(crate);
        assertEquals(copy.state.crates.get(crate.handle)?.gold, isKept ? crate.gold : undefined);
        assertEquals(copy.physics.bodies.exists(crate.body), isKept);
      }
      // The invariants check the islands, joints, contacts, stamps and broad phase.
      for (const { body } of copy.state.crates) {
        copy.physics.bodies.setVelocity(body, { x: 1, y: 0 });
      }
      run(copy, 2);
      copy.hash();
    }
    assert(!truth.physics.bodies.isAwake([...truth.physics.bodies][31]));
  }
});

Deno.test("keeping only some rows keeps the level, and a spawn gets the handle it will have", () => {
  const [truth, copy, narrowing] = scene(5, false), crate = truth.state.crates.at(7)!;
  narrowing.omitAll(inside(truth));
  narrowing.keep(crate);
  narrowing.keep(truth.state.balls);
  narrowing.copyTo(inside(copy));
  assertEquals([copy.state.crates.size, [...copy.physics.bodies].length], [1, 3]);
  assertEquals(copy.state.crates.spawn(3), undefined);
  assertEquals(copy.state.crates.spawn()!.handle, truth.state.crates.spawn()!.handle);
  copy.finish();
  assertEquals(copy.phase, "playing");
});

Deno.test("a secret copy is the same whatever happened to what it lacks", () => {
  const copies = [0, 1].map((variant) => {
    const [truth, copy, narrowing] = scene(0, true), { state, physics } = truth;
    for (let i = 0; i < 3 * variant; i++) {
      const crate = state.crates.spawn()!;
      const shapes = [{ type: "box", width: 1, height: 1, events: true }] as const;
      crate.body = physics.bodies.create({ position: { x: 35, y: 1 + i }, shapes });
    }
    run(truth, 50);
    if (variant) {
      physics.bodies.destroy(state.crates.at(30)!.body);
      state.crates.remove(state.crates.at(30)!);
      state.crates.at(2)!.gold = state.deck[1] = 7;
      state.mines.set(9, 9, { isArmed: false });
    }
    narrowing.keepAll(inside(truth));
    for (const crate of state.crates) if (crate.index >= 30) narrowing.omit(crate);
    narrowing.omit(state.crates.at(2)!, "gold");
    narrowing.omit(state, "deck");
    narrowing.omit(state.mines.get(9, 9)!, "isArmed");
    narrowing.copyTo(inside(copy));
    assertNotEquals(copy.hash(), truth.hash());
    assert(copy.state.mines.get(9, 8)!.isArmed && copy.state.crates.at(1)!.gold > 0);
    return inside(copy);
  });
  assertEquals(diffBlocks(copies[0].block, copies[1].block), []);
  assertEquals(copies[0].hash(), copies[1].hash());
});

Deno.test("what is no part of the state cannot be left out", () => {
  const [truth, other, narrowing] = scene(0, true);
  narrowing.keepAll(inside(truth));
  const crate = truth.state.crates.at(0)!;
  assertThrows(() => narrowing.omit(crate, "glod"), TypeError, 'crates has no field "glod"');
  for (const place of [truth.state, truth.state.deck, other.state.crates.at(0)!, undefined!]) {
    assertThrows(() => narrowing.omit(place), TypeError, "Expected a row");
  }
});
