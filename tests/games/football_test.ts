import { assert, assertAlmostEquals, assertEquals, assertGreater, assertLess } from "@std/assert";
import twin from "../../bench/fixed_football/mod.ts";
import football from "../../games/football/mod.ts";
import pitch from "../../games/football/pitch.json" with { type: "json" };
import { defineGame, fx, OfflineMatch, Random, vector } from "../../mod.ts";
import { simulate } from "../../testing.ts";

function metres(world, body) {
  const { x, y } = world.physics.bodies.position(body);
  return [x, y];
}

const teams = (world) => [...world.state.footballers].map(({ team }) => team);

/** A match just after its first whistle. Even seats are red, and attack rightward. */
function scene(count = 2, options = {}, game = football) {
  const match = new OfflineMatch(game, options), { world } = match, events = [];
  const players = Array.from({ length: count }, () => match.addPlayer());
  const until = (isDone) => {
    for (; !isDone(); match.step()) assertLess(world.tick, 1000, `Still not ${isDone}.`);
  };
  until(() => world.state.stage === "play");
  match.on("event", (event) => events.push(event));
  const put = (body, [x, y], [right, up] = [0, 0]) => {
    world.physics.bodies.setPosition(body, { x, y });
    world.physics.bodies.setVelocity(body, { x: right, y: up });
  };
  return {
    match,
    world,
    players,
    put,
    until,
    ball: world.state.ball,
    bodies: [...world.state.footballers].map(({ body }) => body),
    run: (seconds) => match.step(world.ticks(seconds)),
    all: (type) => events.filter((event) => event.type === type).map(({ data }) => data),
  };
}

for (const tickRate of [15, 60]) {
  Deno.test(`a footballer jumps 2.5 m, and not again in the air, at ${tickRate} Hz`, () => {
    const { match, world, players: [player], bodies: [body], all } = scene(2, { tickRate });
    let highest = 0;
    for (let tick = 0; tick < 1.2 * tickRate; tick++) {
      player.setInput({ jump: tick % 2 === 0 && tick < 0.6 * tickRate });
      match.step();
      highest = Math.max(highest, metres(world, body)[1] - pitch.footballer.radius);
    }
    assertAlmostEquals(highest, 2.5, 0.1);
    assertAlmostEquals(metres(world, body)[1], pitch.footballer.radius, 0.02);
    assertEquals(all("jump"), [{ seat: 0 }]);
  });
}

Deno.test("a dropped ball bounces as high as its data says, less its drag", () => {
  const { world, ball, put, until, all } = scene();
  put(ball, [2.6, 2.4]);
  until(() => all("bounce").length === 1);
  let highest = 0;
  until(() => {
    highest = Math.max(highest, metres(world, ball)[1] - pitch.ball.radius);
    return all("bounce").length === 2;
  });
  const lossless = 2 * pitch.ball.restitution ** 2;
  assert(highest < lossless && highest > 0.8 * lossless, `It rose ${highest} m.`);
});

Deno.test("the windmill turns on its hub, and throws the ball back", () => {
  const { world, ball, put, run, all } = scene(), { windmill } = world.state;
  put(ball, [-3, 6.5], [20, 0]);
  run(0.3);
  assertGreater(all("bounce").length, 0);
  run(5);
  const [x, y] = metres(world, windmill), { hub, speed } = pitch.windmill;
  assertLess(Math.hypot(x - hub.x, y - hub.y), 0.01);
  assertAlmostEquals(world.physics.bodies.angularVelocity(windmill), speed, 0.01);
});

Deno.test("a kick returns the fastest shot, at the loft asked for", () => {
  for (const loft of [0, 1, 2]) {
    const { world, players: [player], ball, put, until, all } = scene();
    put(ball, [-1, 1], [-24, 0]);
    player.setInput({ kick: true, loft });
    until(() => all("kick").length === 1);
    const { x, y } = world.physics.bodies.velocity(ball);
    assertAlmostEquals(Math.atan2(y, x), pitch.footballer.kickAngles[loft], 0.03);
  }
});

Deno.test("two who kick at once send the ball straight up", () => {
  const { match, world, players, bodies, ball, put } = scene();
  put(bodies[0], [-1, 0.55]);
  put(bodies[1], [1, 0.55]);
  put(ball, [0, 0.4]);
  for (const player of players) player.setInput({ kick: true });
  match.step(10);
  assertEquals(metres(world, ball)[0], 0);
  assertGreater(metres(world, ball)[1], 2);
});

Deno.test("a goal counts once all the ball is over the line, and play starts again", () => {
  const { world, ball, bodies, put, run, all } = scene();
  put(ball, [pitch.goal.line + 0.3, 0.4]);
  run(1);
  assertEquals(all("goal"), []);
  put(ball, [9, 1], [24, 0]);
  run(1);
  assertEquals([all("goal").length, world.state.red, world.state.stage], [1, 1, "goal"]);
  run(2);
  assertEquals([world.state.stage, metres(world, ball)], ["kickoff", [0, 3]]);
  assertEquals(bodies.map((body) => metres(world, body)[0]), [-4, 4]);
});

Deno.test("a shot that goes in off the keeper is the shooter's goal", () => {
  const { world, players: [player], bodies, ball, put, run, all } = scene();
  put(bodies[0], [6, 0.55]);
  put(bodies[1], [9.5, 0.55]);
  put(ball, [7, 1.4]);
  player.setInput({ kick: true, loft: 0 });
  run(1);
  assertAlmostEquals(all("bounce")[0].position.x, 9.3, 0.2);
  assertEquals([all("goal"), world.state.footballers.at(0).goals], [[{ team: "red", seat: 0 }], 1]);
});

const WAYS_TO_ASK = {
  "a typed command": (player, wish) => player.sendCommand("team", { wish }),
  "text": (player, wish) => player.sendCommand(`team ${wish}`),
};

for (const [way, ask] of Object.entries(WAYS_TO_ASK)) {
  Deno.test(`teams are chosen by ${way}, two at most, and a full one takes a trade`, () => {
    const match = new OfflineMatch(football), { world } = match;
    const players = [0, 1, 2].map(() => match.addPlayer({ ready: false }));
    const say = (seat, wish) => (ask(players[seat], wish), match.step(), teams(world));
    match.step();
    players[0].sendCommand("team green");
    assertEquals(say(1, "red"), ["red", "blue", "red"]);
    assertEquals(say(2, "blue"), ["red", "red", "blue"]);
    assertEquals(say(0, "blue"), ["blue", "red", "blue"]);
    assertEquals([world.phase, world.state.stage], ["lobby", "warmUp"]);
    for (const player of players) player.setReady();
    match.step();
    assertEquals([world.phase, world.state.stage], ["playing", "kickoff"]);
  });
}

Deno.test("a goal by one who has left is nobody's, not even the newcomer's in that seat", () => {
  const { match, world, players: [player], ball, put, run, until, all } = scene();
  put(ball, [-3, 0.4]);
  player.setInput({ kick: true });
  until(() => all("kick").length === 1);
  player.leave();
  match.step();
  match.addPlayer();
  put(ball, [9, 1], [24, 0]);
  run(1);
  assertEquals([all("goal"), world.state.footballers.at(0).goals], [
    [{ team: "red", seat: -1 }],
    0,
  ]);
});

// The two round differently, and every bounce magnifies that, so a bout is short.
Deno.test("the same inputs make the same play as in the benchmark's Fixed rules", () => {
  const seen = new Set();
  for (let seed = 1; seed <= 20; seed++) {
    const random = new Random(seed),
      [plain, fixed] = [football, twin].map((game) => scene(4, {}, game));
    const spot = { x: (seed % 2 ? -1 : 1) * (seed > 16 ? 10.6 : 3), y: 0.5 + seed / 10 };
    plain.world.physics.bodies.setPosition(plain.ball, spot);
    fixed.world.physics.bodies.setPosition(fixed.ball, vector(spot.x, spot.y));
    for (let tick = 0; tick < 60; tick += 5) {
      for (let seat = 0; seat < 4; seat++) {
        const [jump, kick] = [random.int(0, 3) === 0, random.int(0, 1) === 0];
        const input = { run: random.int(-2, 2) / 2, loft: random.int(0, 2), jump, kick };
        for (const { players } of [plain, fixed]) players[seat].setInput(input);
      }
      for (const { match } of [plain, fixed]) match.step(5);
    }
    for (const body of [plain.ball, ...plain.bodies]) {
      const { x, y } = fixed.world.physics.bodies.position(body, vector()),
        at = metres(plain.world, body);
      assertLess(Math.hypot(at[0] - fx.toFloat(x), at[1] - fx.toFloat(y)), 0.05, `Seed ${seed}.`);
    }
    for (const type of ["jump", "kick", "bounce", "goal"]) {
      const seats = ({ all }) => all(type).map(({ seat }) => seat);
      assertEquals(seats(plain), seats(fixed), `Seed ${seed}.`);
      if (seats(plain).length > 0) seen.add(type);
    }
  }
  assertEquals([...seen].sort(), ["bounce", "goal", "jump", "kick"]);
});

Deno.test("a bot gives its place to a player who asks for its team", () => {
  const match = new OfflineMatch(football), player = match.addPlayer({ ready: false });
  for (let i = 0; i < 3; i++) match.addBot();
  player.sendCommand("team blue");
  match.step(60);
  assertEquals(teams(match.world)[0], "blue");
  assertEquals(teams(match.world).sort(), ["blue", "blue", "red", "red"]);
});

Deno.test("a match with no goal is a draw when its time is up", () => {
  const { match, run } = scene(2, { settings: { seconds: 3 } });
  run(3.1);
  assertEquals([match.result.winner, match.result.red, match.result.players.length], [null, 0, 2]);
});

Deno.test("another pitch is another game", () => {
  const data = { ...pitch, footballer: { ...pitch.footballer, speed: 3 } };
  const muddy = defineGame({ ...football.schema, data });
  const { world, players: [player], bodies: [body], run } = scene(2, {}, muddy);
  player.setInput({ run: -1 });
  run(1);
  assertAlmostEquals(metres(world, body)[0], -4 - 3, 0.15);
  assert(muddy.identity.checksum !== football.identity.checksum);
});

for (const tickRate of [10, 60]) {
  Deno.test(`bots of both teams score, and the ball stays in, at ${tickRate} Hz`, () => {
    const goals = { red: 0, blue: 0, meant: 0 };
    for (let seed = 1; seed <= 3; seed++) {
      const match = new OfflineMatch(football, { seed, tickRate }), { world } = match;
      for (let i = 0; i < 4; i++) match.addBot();
      for (; !match.result; match.step()) {
        const [x, y] = metres(world, world.state.ball);
        assert(Math.abs(x) < 11.8 && y > 0 && y < 10.5, `Seed ${seed}, tick ${world.tick}.`);
        assertEquals(world.physics.overflowed, undefined);
      }
      goals.red += match.result.red;
      goals.blue += match.result.blue;
      for (const player of match.result.players) goals.meant += player.goals;
    }
    assertGreater(Math.min(goals.red, goals.blue), 2);
    assertGreater(goals.meant, (goals.red + goals.blue) / 2);
  });
}

Deno.test("a bot beats a player who stands still", () => {
  const match = new OfflineMatch(football, { tickRate: 30 });
  match.addBot();
  match.addPlayer();
  while (!match.result) match.step();
  assertEquals([match.result.winner, match.result.red], ["red", 5]);
});

Deno.test("four bots play a match to its end on a mobile network, with no desync", () => {
  const match = simulate(football, { players: 4, network: "mobile", settings: { goalsToWin: 1 } });
  assert(match.run({ seconds: 200, until: () => match.world.phase === "finished" }));
  match.run({ seconds: 1 });
  assertEquals(match.world.state.red + match.world.state.blue, 1);
  assertEquals(match.clients.map(({ world }) => world.phase), Array(4).fill("finished"));
  assertGreater(match.report().hashChecks, 0);
  assertEquals(match.report().desyncs, 0);
});
