import { assert, assertAlmostEquals, assertEquals, assertThrows } from "@std/assert";
import { carry, carrySettings } from "../../engine/game/carry.ts";
import { LocalPlay } from "../../engine/game/local_play.ts";
import { Match } from "../../engine/game/match.ts";
import { CarryError } from "../../engine/state/carry.ts";
import arena from "../../games/arena/mod.ts";
import football from "../../games/football/mod.ts";
import { defineGame, detach, field, fixed, fx, input, table, vector } from "../../mod.ts";
import { describeWorld } from "../../net/record/inspect.ts";

const unit = {
  hp: field.int,
  name: field.text(8),
  side: field.oneOf("red", "blue"),
  foe: field.handle(),
};
const base = {
  ...{ name: "army", version: 1, maxPlayers: 4, input: { go: input.button() }, step() {} },
  state: { units: table(8, unit), at: field.vector, boss: field.handle() },
};
const edited = (edit) => new Match(defineGame({ ...base, ...edit }));

function played(match, ticks, bots = 2) {
  const play = new LocalPlay(match);
  for (let i = 0; i < bots; i++) play.addBot();
  while (play.world.tick < ticks) play.step();
  return play.world;
}

function army() {
  const world = played(edited({}), 5), { units } = world.state;
  const [dead, ann, bob] = [units.spawn(), units.spawn(), units.spawn()];
  Object.assign(ann, { hp: 7, name: "Ann", side: "blue", foe: bob.handle });
  bob.foe = dead.handle;
  units.remove(dead);
  Object.assign(world.state, { at: vector(1, 2), boss: ann.handle });
  return world;
}

Deno.test("fields are carried by name, wherever an edit moves them", () => {
  const world = carry(
    army(),
    edited({
      maxPlayers: 6,
      input: { aim: input.angle(), go: input.button() },
      state: {
        boss: field.handle(),
        lives: field.int,
        mines: table(30, { at: field.vector }),
        units: table(3, { mana: field.fixed, ...unit, side: field.oneOf("green", "blue", "red") }),
        at: field.vector,
      },
      setup: ({ state }) => void (state.lives = 3),
    }),
  );
  const { units, boss, lives, at } = world.state, ann = units.get(boss), bob = units.get(ann.foe);
  assertEquals([world.tick, lives, at.y, units.size], [5, 3, fixed(2), 2]);
  assertEquals([ann.hp, ann.name, ann.side, ann.mana, bob.index, bob.side], [
    7,
    "Ann",
    "blue",
    0,
    2,
    "red",
  ]);
  assertEquals([...world.players].map(({ name, ready }) => [name, ready]), [["Bot 1", true], [
    "Bot 2",
    true,
  ]]);
  assertEquals(units.spawn().index, 0);
  assertEquals(units.get(bob.foe), undefined, "A handle that was stale stays so.");
});

Deno.test("an edit that would have a value misread is refused by name", () => {
  const withUnits = (fields, capacity = 8) => ({
    state: { units: table(capacity, { ...unit, ...fields }) },
  });
  for (
    const [edit, why] of [
      [withUnits({ hp: field.fixed }), "units[1].hp has another type"],
      [withUnits({ side: field.oneOf("red") }), 'units[1].side can no longer be "blue"'],
      [withUnits({ name: field.text(2) }), 'units[1].name can no longer be "Ann"'],
      [{ setup: ({ state }) => state.units.spawn() }, "setup now makes other rows of units"],
      [withUnits({}, 2), "units has rows beyond the 2"],
      [{ state: { units: field.int } }, "state.units has another type"],
      [{ state: { at: field.int } }, "state.at has another type"],
      [{ maxPlayers: 1 }, "beyond the 1 seats"],
    ]
  ) assertThrows(() => carry(army(), edited(edit)), CarryError, why);
});

Deno.test("a setting that a room chose stays, and one that it did not follows the edit", () => {
  const range = (fallback, max = 9) => ({ min: 1, max, default: fallback });
  const before = edited({ settings: { a: range(1), b: range(1), c: range(1), d: range(1) } }).rules;
  const after = edited({ settings: { a: range(2), b: range(2), c: range(2, 4) } }).rules;
  assertEquals(carrySettings({ a: 1, b: 5, c: 5, d: 5 }, before, after), { b: 5 });
});

Deno.test("the samples play on as they would have, under a layout that has moved everything", () => {
  for (const game of [arena, football]) {
    const state = { extra: table(5, { n: field.int }), ...game.schema.state, last: field.vector };
    const moved = new Match(defineGame({ ...game.schema, state }));
    const places = ({ physics: { bodies } }) =>
      [...bodies].map((it) => bodies.position(it, vector()));
    for (const ticks of [1, 200, 500, 900]) {
      const old = played(new Match(game), ticks, 4), world = carry(old, moved);
      for (const each of [old, world]) {
        const frame = each.match.rules.createFrame();
        for (let i = 0; i < 30; i++) each.advance(frame);
      }
      assertEquals(places(world).length, places(old).length);
      // Sleepers were woken, which may move them by a hair.
      places(world).forEach(({ x, y }, i) => {
        assertAlmostEquals(Math.hypot(x - places(old)[i].x, y - places(old)[i].y), 0, fixed(0.01));
      });
    }
  }
});

function yard({ floorY = 0, radius = 0.5, posts = 0, bodies = 8, state = {} }) {
  return edited({
    state: { ...state, crates: table(2, { body: field.handle() }) },
    physics: { bodies },
    setup({ physics, state: { crates } }) {
      const points = [vector(-9, -1), vector(9, -1), vector(8, 0), vector(-8, 0)];
      const shapes = [{ type: "polygon", points }];
      for (let i = 0; i <= posts; i++) {
        physics.bodies.create({ type: "static", position: vector(20 * i, floorY), shapes });
      }
      const crate = crates.spawn(), ball = [{ type: "circle", radius: fixed(radius) }];
      crate.body = physics.bodies.create({
        position: vector(3, 4),
        shapes: ball,
        user: crate.handle,
      });
    },
    step: ({ physics }) => physics.step(),
  });
}

Deno.test("an edit to setup's bodies reaches those of a running match, also while they sleep", () => {
  for (const floorY of [0, -2, 0.2]) {
    for (const radius of [0.5, 0.3, 0.8]) {
      const old = played(yard({}), 200), { body } = old.state.crates.at(0);
      assert(!old.physics.bodies.isAwake(body));
      const world = carry(
        old,
        yard({ floorY, radius, state: { first: table(9, { n: field.int }) } }),
      );
      const { bodies } = world.physics, frame = world.match.rules.createFrame();
      assertEquals(bodies.position(body, vector()), old.physics.bodies.position(body, vector()));
      for (let i = 0; i < 200; i++) world.advance(frame);
      assertAlmostEquals(fx.toFloat(bodies.position(body, vector()).y), floorY + radius, 0.02);
      assertEquals(world.state.crates.get(bodies.user(body))?.index, 0);
    }
  }
});

Deno.test("bodies that would lose their handles are not carried", () => {
  const old = played(yard({}), 10);
  assertThrows(() => carry(old, yard({ posts: 1 })), CarryError, "setup now makes other bodies");
  assertThrows(
    () => carry(old, yard({ bodies: 64 })),
    CarryError,
    "physics.bodies went from 8 to 64",
  );
});

Deno.test("a player's handle outlasts an edit, also in a seat that has been used before", () => {
  const play = new LocalPlay(edited({})), first = play.addPlayer();
  play.step();
  first.leave();
  play.step();
  play.addPlayer({ name: "Second" });
  play.step();
  play.world.state.boss = play.world.players.at(0).handle;
  const { players, state } = carry(play.world, edited({ maxPlayers: 9 }));
  assertEquals(players.get(state.boss).name, "Second");
});

Deno.test("a windmill follows edits to its place, its speed and its user, but not to its order", () => {
  const mill = ({ x = 0, speed = 1, user = 1, state = {}, names = ["mill", "pump"] }) =>
    edited({
      state: { ...state, mill: field.handle(), pump: field.handle(), tag: field.handle() },
      physics: { bodies: 8 },
      setup({ physics: { bodies }, state }) {
        for (const name of names) {
          const turning = { position: vector(x, 0), angularVelocity: fixed(speed), user };
          state[name] = bodies.create({ type: "kinematic", ...turning });
        }
      },
      step({ physics, state }) {
        state.tag ||= physics.bodies.create({ type: "static", user: 1 << 20 | 5 });
        physics.step();
      },
    });
  const moved = { first: table(9, { n: field.int }) };
  const old = played(mill({ state: { own: table(3, { n: field.int }) } }), 30);
  const { physics: { bodies }, state } = carry(
    old,
    mill({ x: 5, speed: 3, user: 2, state: moved }),
  );
  assertEquals(
    [
      bodies.position(state.mill, vector()).x,
      bodies.angularVelocity(state.mill),
      bodies.user(state.mill),
    ],
    [fixed(5), fixed(3), 2],
  );
  assertEquals(bodies.angle(state.mill), old.physics.bodies.angle(state.mill));
  assertEquals(
    bodies.user(state.tag),
    1 << 20 | 5,
    "A number that only looks like a handle stays.",
  );
  assertThrows(() => carry(old, mill({ names: ["pump", "mill"] })), CarryError, "another handle");
});

Deno.test("shapes are carried by name and index, with the handles in them", () => {
  const slot = { count: field.int, owner: field.handle() };
  const old = played(
    edited({
      numbers: "plain",
      state: {
        units: table(2, { bag: field.array(2, field.record(slot)) }),
        squad: field.list(3, field.handle()),
        tiles: field.grid(30, 20, field.oneOf("air", "rock")),
      },
    }),
    1,
  );
  const unit = old.state.units.spawn();
  unit.bag[1] = { count: 5, owner: unit.handle };
  old.state.squad.push(0, unit.handle);
  old.state.tiles.set(3, 19, "rock");
  const wider = field.record({ wear: field.range(1, 9), ...slot, count: field.number });
  const edit = (state) =>
    edited({
      numbers: "plain",
      state: {
        first: table(9, { n: field.int }),
        units: table(2, { bag: field.array(3, wider) }),
        squad: field.list(2, field.handle()),
        tiles: field.grid(4, 21, field.oneOf("rock", "air", "ice")),
        ...state,
      },
      setup: ({ state }) => state.tiles.fill("ice"),
    });
  const { units, squad, tiles } = carry(old, edit()).state, { bag, handle } = units.at(0);
  const blank = { wear: 1, count: 0, owner: 0 };
  assert(handle !== unit.handle);
  assertEquals(detach(bag), [blank, { wear: 1, count: 5, owner: handle }, blank]);
  assertEquals([...squad], [0, handle]);
  assertEquals([tiles.get(2, 19), tiles.get(3, 19), tiles.get(3, 20)], ["air", "rock", "ice"]);
  const bagOf = (count) => ({ units: table(2, { bag: field.list(2, field.record({ count })) }) });
  for (
    const [state, why] of [
      [{ squad: field.list(1, field.handle()) }, "state.squad has more than the 1 items"],
      [{ squad: field.list(2, field.int) }, "state.squad[0] has another type"],
      [{ tiles: field.grid(4, 20, field.oneOf("air", "ice")) }, "tiles[19][3] can no longer be"],
      [bagOf(field.range(0, 4)), "units[0].bag[1].count can no longer be 5"],
    ]
  ) assertThrows(() => carry(old, edit(state)), CarryError, why);
});

Deno.test("a game that is switched to plain numbers, or back, keeps what its values mean", () => {
  const state = { hp: field.fixed, gold: field.int, path: field.list(2, field.vector) };
  const old = played(edited({ state }), 1);
  Object.assign(old.state, { hp: fixed(2.5), gold: 7, path: [vector(1, -0.25)] });
  const plain = carry(old, edited({ state, numbers: "plain" }));
  assertEquals(detach(plain.state), { hp: 2.5, gold: 7, path: [{ x: 1, y: -0.25 }] });
  assertEquals(detach(carry(plain, edited({ state })).state), detach(old.state));
  const retyped = (hp) => carry(old, edited({ state: { hp }, numbers: "plain" })).state.hp;
  assertEquals(retyped(field.number), 2.5);
  assertThrows(() => retyped(field.int), CarryError, "state.hp can no longer be");
});

Deno.test("the lock and the teams outlast an edit, unless a player's team is gone", () => {
  const withTeams = (...teams) => edited({ room: { teams } });
  const old = played(withTeams("red", "blue"), 5);
  old.room.lock();
  const { room, players } = describeWorld(carry(old, withTeams("green", "blue", "red")), field);
  assertEquals(room, { locked: true });
  assertEquals(Object.values(players).map(({ team, bot }) => [team, bot]), [["red", true], [
    "blue",
    true,
  ]]);
  const gone = 'players[1].team can no longer be "blue"';
  assertThrows(() => carry(old, withTeams("red", "green")), CarryError, gone);
  assertThrows(() => carry(army(), withTeams("red", "blue")), CarryError, "now has a room");
  assertEquals(carry(old, edited({})).players.size, 2);
});
