import { assert, assertAlmostEquals, assertEquals, assertGreater, assertLess } from "@std/assert";
import { towersOf } from "../../games/lanes/armies.ts";
import { fountainOf, levelOf } from "../../games/lanes/heroes.ts";
import lanes from "../../games/lanes/mod.ts";
import { DASH, KINDS, ROLES, SHOTS } from "../../games/lanes/tuning.ts";
import { agentOf, fullHealth, hurt, isMinion, spawn } from "../../games/lanes/units.ts";
import { OfflineMatch, openChat, vec2 } from "../../mod.ts";
import { simulate } from "../../testing.ts";

const BRIDGE = { x: 52, y: 32 }, BUSH = { x: 60, y: 37 };

/** Blue's seat 0 against red's seat 1. Unless there is to be a wave, the first has been skipped. */
function duel({ role = "knight", wave = false, ...options } = {}) {
  const match = new OfflineMatch(lanes, options), world = match.truth;
  const players = [match.addPlayer(), match.addPlayer()], { units, heroes } = world.state;
  if (!wave) world.state.clock = world.ticks(5);
  players[0].sendCommand("pick", { role });
  players[1].sendCommand("pick", { role: "ranger" });
  match.step(3);
  const unitOf = (seat) => units.get(heroes.at(seat).unit);
  return {
    ...{ match, world, players, unitOf },
    placeOf: (seat) => ({ ...agentOf(world, unitOf(seat)).position }),
    put: (seat, point) => world.navigation.crowd.teleport(unitOf(seat).agent, point),
    run: (seconds) => match.step(world.ticks(seconds)),
    sees: (seat, other) => match.seenBy(seat).state.units.get(unitOf(other).handle) !== undefined,
    tap(seat, button, input) {
      players[seat].setInput({ ...input, [button]: true });
      players[seat].setInput({ [button]: false });
    },
  };
}

Deno.test("a wave is 300 minions, unseen at first, which meet and fight in each lane", () => {
  const { match, world, run } = duel({ wave: true });
  const minions = ({ state }) => [...state.units].filter(isMinion);
  run(4);
  assertEquals(minions(world).length, 300);
  assertEquals(minions(match.seenBy(0)).map((it) => it.team), Array(150).fill(0));
  run(18);
  for (const team of [0, 1]) {
    for (const lane of [0, 1, 2]) {
      const left = minions(world).filter((it) => it.team === team && it.lane === lane);
      assertLess(left.length, 48, `Team ${team} has not fought in lane ${lane}.`);
    }
  }
});

Deno.test("a dash goes its length in any direction, and then must recharge", () => {
  const { world, put, placeOf, tap, run } = duel();
  for (let aim = -3; aim < 3; aim += 0.75) {
    const start = vec2.sub(BRIDGE, vec2.fromAngle(aim, DASH.metres / 2));
    world.state.heroes.at(0).dashAt = 0;
    put(0, start);
    for (let i = 0; i < 2; i++) {
      tap(0, "dash", { aim });
      run(0.4);
      assertAlmostEquals(vec2.distance(placeOf(0), start), DASH.metres, 0.05);
    }
  }
});

Deno.test("no hero walks or dashes into the forest or a tower", () => {
  const { world, players, put, placeOf, tap, run } = duel();
  for (let angle = 0; angle < 6.28; angle += 0.4) {
    const { x: moveX, y: moveY } = vec2.fromAngle(angle);
    world.state.heroes.at(0).dashAt = 0;
    put(0, { x: 36, y: 32 });
    players[0].setInput({ moveX, moveY });
    tap(0, "dash");
    run(0.6);
    const free = world.navigation.nearestPoint(placeOf(0), { radius: KINDS.knight.radius });
    assertLess(vec2.distance(free, placeOf(0)), 0.01, `at ${angle}`);
  }
});

Deno.test("each skill shot goes through minions to a hero, hurts each once, and can miss", () => {
  for (const role of ROLES) {
    for (const [aim, damage] of [[0, SHOTS[role].damage], [Math.PI, 0]]) {
      const { world, put, unitOf, tap, run } = duel({ role });
      put(0, { x: 49, y: 32 });
      put(1, { x: 55.5, y: 32 });
      const minion = spawn(world, "soldier", 1, { x: 53, y: 32 });
      Object.assign(minion, { health: 1000, lane: 1 });
      agentOf(world, minion).speed = 0;
      // Neither hero has its ordinary attack ready in time.
      unitOf(1).attackedAt = world.tick + 100;
      tap(0, "shoot", { aim });
      run(0.1);
      unitOf(0).attackedAt = world.tick + 100;
      run(0.9);
      const lost = [1000 - minion.health, fullHealth(unitOf(1)) - unitOf(1).health];
      assertEquals([...lost, world.state.bolts.size], [damage, damage, 0], role);
    }
  }
});

Deno.test("the fog and a bush hide a hero, until it attacks or a foe walks in", () => {
  const { world, put, run, sees, tap, unitOf } = duel({ role: "ranger" });
  assertEquals([sees(0, 1), sees(1, 0)], [false, false]);
  // Both are just beyond their ordinary attacks.
  const lookFrom = (point) => {
    put(0, point);
    run(1.2);
    return [sees(0, 1), sees(1, 0)];
  };
  assertEquals([BUSH, BRIDGE].map((it) => world.navigation.isInBush(it)), [true, false]);
  put(1, BUSH);
  assertEquals(lookFrom({ x: 54, y: 32 }), [false, true]);
  tap(1, "shoot", { aim: 0 });
  run(0.2);
  assert(sees(0, 1));
  assertEquals(lookFrom({ x: 54, y: 32 }), [false, true]);
  assertEquals(unitOf(1).health, fullHealth(unitOf(1)));
  assertEquals(lookFrom({ x: BUSH.x - 2, y: BUSH.y }), [true, true]);
});

Deno.test("nothing that a hero picks, earns or does in the fog changes the other team's view", () => {
  const [idle, busy] = [false, true].map((isBusy) => {
    const { match, world, players, put, tap, run } = duel();
    if (isBusy) {
      players[1].sendCommand("pick", { role: "mage" });
      run(0.5);
      Object.assign(world.state.heroes.at(1), { xp: 200, shots: 3, shootAt: 90 });
      put(1, BUSH);
      tap(1, "dash", { aim: 0, moveX: 1 });
    }
    run(isBusy ? 0.5 : 1);
    const { state: { heroes, units }, navigation: { crowd }, players: seats } = match.seenBy(0);
    return JSON.stringify([[...heroes], [...units], [...crowd], seats.at(1).input]);
  });
  assertEquals(JSON.parse(busy), JSON.parse(idle));
  assert(idle.includes('"role":"knight"'));
});

Deno.test("a minion hunts a foe in sight, and its route never leads to a hidden one", () => {
  for (let wait = 0; wait < 5; wait++) {
    const { match, world } = duel(), { crowd } = world.navigation;
    const hunter = spawn(world, "soldier", 0, { x: BUSH.x - 3, y: BUSH.y - 4 });
    const foe = spawn(world, "soldier", 1, { x: BUSH.x - 6, y: BUSH.y - 5 });
    for (const unit of [hunter, foe]) agentOf(world, unit).speed = 0;
    const isHunting = () => agentOf(world, hunter).order === "chase";
    const isSeen = () => match.seenBy(0).state.units.get(foe.handle) !== undefined;
    match.step(10 + wait);
    assert(isSeen() && isHunting());
    crowd.teleport(foe.agent, BUSH);
    for (let tick = 0; tick < 30; tick++) {
      match.step();
      assert(isSeen() || !isHunting(), `${tick} ticks after it hid`);
    }
    assert(!isSeen());
  }
});

Deno.test("a slain hero pays its killer, may pick again, and returns to its fountain", () => {
  const { world, players, put, placeOf, unitOf, run } = duel(), { heroes } = world.state;
  put(0, BRIDGE);
  put(1, { x: BRIDGE.x + 1.5, y: BRIDGE.y });
  players[1].sendCommand("pick", { role: "mage" });
  heroes.at(0).xp = 59;
  unitOf(1).health = 100;
  run(1.5);
  assertEquals([heroes.at(1).role, unitOf(1)], ["ranger", undefined]);
  assertEquals([heroes.at(0).kills, levelOf(heroes.at(0)), heroes.at(1).deaths], [1, 2, 1]);
  players[1].sendCommand("pick", { role: "mage" });
  run(6);
  assertEquals([unitOf(1).kind, unitOf(1).health], ["mage", KINDS.mage.health]);
  assert(vec2.within(placeOf(1), fountainOf(world, 1), 3));
});

Deno.test("any lane's towers fall in order and open the core, whose fall wins", () => {
  for (const lane of [0, 1, 2]) {
    const { match, world, put, unitOf, run } = duel();
    const core = [...world.state.units].find((it) => it.kind === "core" && it.team === 1);
    const order = [...towersOf(world, 1, lane), core];
    const besiege = (building) => {
      building.health = 1;
      unitOf(0).health = fullHealth(unitOf(0));
      put(0, agentOf(world, building).position);
      run(1);
    };
    for (const shielded of order.slice(1)) besiege(shielded);
    assertEquals(order.map((it) => it.health > 0), [true, true, true]);
    assertLess(unitOf(0).health, fullHealth(unitOf(0)), "The core shoots back.");
    for (const building of order) besiege(building);
    assertEquals(match.result?.winner, "blue");
  }
});

Deno.test("at full time the team with the sounder buildings wins, or it is a draw", () => {
  for (const [team, winner] of [[0, "red"], [1, "blue"], [undefined, null]]) {
    const { match, world, run } = duel({ settings: { minutes: 1 } });
    if (team !== undefined) hurt(world, towersOf(world, team, 0)[0], 1, -1);
    world.state.clock = world.ticks(59.5);
    run(1);
    assertEquals(match.result, { winner, seconds: 60 });
  }
});

Deno.test("friends pick, talk to their team, and are stood in for", () => {
  const match = simulate(lanes, { players: 3, bots: false, network: "wifi" });
  const until = (until) => assert(match.run({ seconds: 15, until }), `Still not ${until}.`);
  until(() => match.clients.every((it) => it.status === "live" && it.world.players.size === 3));
  const [ann, foe, mate] = [...match.clients].sort((a, b) => a.seat - b.seat), heard = [];
  const [chat] = [ann, foe, mate].map((it) => openChat(it, () => heard.push(it.seat)));
  match.run({ seconds: 0.5 });
  chat.send("I take the middle", { to: "team" });
  ann.sendCommand("pick", { role: "mage" });
  match.run({ seconds: 1 });
  assertEquals(heard.sort(), [ann.seat, mate.seat]);
  const picks = [mate, foe].map(({ world }) => world.state.heroes.at(ann.seat).role);
  assertEquals([foe.world.phase, ...picks], ["lobby", "mage", ROLES[0]], "A pick is blind.");

  for (const client of match.clients) client.setReady();
  until(() => match.world.phase === "playing");
  match.cut(match.clients.indexOf(mate), { seconds: 4 });
  match.run({ seconds: 4 });
  const { world } = match, unit = world.state.units.get(world.state.heroes.at(mate.seat).unit);
  assertGreater(vec2.distance(agentOf(world, unit).position, fountainOf(world, 0)), 6);
  until(() => mate.status === "live");
  assertEquals(match.report().desyncs, 0);
});
