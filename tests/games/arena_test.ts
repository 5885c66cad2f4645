import { assert, assertAlmostEquals, assertEquals, assertGreater } from "@std/assert";
import { assertLess, assertLessOrEqual, assertNotEquals } from "@std/assert";
import { buildMaze, MAZE_SIZE } from "../../games/arena/maze.ts";
import arena from "../../games/arena/mod.ts";
import { fx, OfflineMatch, vector } from "../../mod.ts";

const metres = ({ x, y }) => [fx.toFloat(x), fx.toFloat(y)];
const isWall = ({ solid }, x, y) =>
  !(x >= 0 && y >= 0 && x < MAZE_SIZE && y < MAZE_SIZE) ||
  solid[Math.floor(y) * MAZE_SIZE + Math.floor(x)];

/** The first seed whose maze is open all along its lowest row and its first column. */
let OPEN_SEED = 0;
const blocked = (maze) =>
  maze.solid.some((wall, i) => wall && (i < MAZE_SIZE || i % MAZE_SIZE === 0));
while (blocked(buildMaze(OPEN_SEED))) OPEN_SEED++;

/** A match with a player at each of these places, and a log of its events. */
function scene(places, options = {}) {
  const match = new OfflineMatch(arena, { seed: OPEN_SEED, ...options }), { world } = match;
  const players = places.map(() => match.addPlayer()), events = [];
  match.step();
  const tanks = [...world.state.tanks];
  places.forEach((place, seat) => {
    tanks[seat].position = vector(...place);
    world.physics.bodies.setPosition(tanks[seat].body, vector(...place));
  });
  match.on("event", (event) => events.push(event));
  const run = (seconds) => match.step(world.ticks(seconds));
  const all = (type) => events.filter((event) => event.type === type);
  return { match, world, players, tanks, run, all };
}

function tap(player) {
  player.setInput({ fire: true });
  player.setInput({ fire: false });
}

Deno.test("a maze follows from its seed, is all connected, and its walls cover just its tiles", () => {
  assertEquals(buildMaze(5), buildMaze(5));
  assertNotEquals(buildMaze(5).solid, buildMaze(6).solid);
  for (let seed = 0; seed < 100; seed++) {
    const maze = buildMaze(seed), reached = new Set([0]);
    for (const tile of reached) {
      const x = tile % MAZE_SIZE, y = Math.floor(tile / MAZE_SIZE);
      for (const [a, b] of [[x + 1, y], [x - 1, y], [x, y + 1], [x, y - 1]]) {
        if (!isWall(maze, a, b)) reached.add(b * MAZE_SIZE + a);
      }
    }
    const covered = maze.solid.map((_, tile) => {
      const x = tile % MAZE_SIZE, y = Math.floor(tile / MAZE_SIZE);
      return maze.walls.some((w) =>
        x >= w.x && x < w.x + w.width && y >= w.y && y < w.y + w.height
      );
    });
    assertEquals([covered, covered.map((_, tile) => !reached.has(tile))], [maze.solid, maze.solid]);
  }
});

Deno.test("a tank drives at 4.5 m/s, no faster on a diagonal, and slides along a wall", () => {
  const { players: [player], tanks: [tank], run } = scene([[0.5, 0.5]]);
  player.setInput({ moveX: 1 });
  run(1);
  assertAlmostEquals(metres(tank.position)[0], 5, 0.01);
  player.setInput({ moveY: -1 });
  run(1);
  assertAlmostEquals(metres(tank.position)[0], 5 + 4.5 / Math.SQRT2, 0.01);
  assertAlmostEquals(metres(tank.position)[1], 0.35, 0.01);
});

Deno.test("tanks do not pass through each other", () => {
  const { players, tanks: [left, right], run } = scene([[3, 0.5], [6, 0.5]], { tickRate: 10 });
  players[0].setInput({ moveX: 1 });
  players[1].setInput({ moveX: -1 });
  run(2);
  assertAlmostEquals(metres(right.position)[0] - metres(left.position)[0], 0.7, 0.03);
});

Deno.test("a bullet flies at 12 m/s, takes 10 health and stuns for 2/15 s", () => {
  const { world, players, tanks: [shooter, victim], run, all } = scene([[0.5, 0.5], [7, 0.5]]);
  tap(players[0]);
  run(0.25);
  assertAlmostEquals(metres(world.state.bullets.at(0).position)[0], 3.5, 0.01);
  while (victim.health === 100) run(1 / 60);
  assertAlmostEquals((all("hit")[0].tick - all("shot")[0].tick + 1) / 60, 6 / 12, 1.01 / 60);
  players[1].setInput({ moveX: 1 });
  run(1);
  assertAlmostEquals(metres(victim.position)[0], 7 + 4.5 * (1 - 2 / 15), 0.01);
  assertEquals([shooter.health, victim.health, world.state.bullets.size], [100, 90, 0]);
});

Deno.test("a bullet that meets nothing is gone after 1.5 s", () => {
  const { world, players: [player], run, all } = scene([[0.5, 0.5]]);
  tap(player);
  run(1 / 60);
  // No line in the maze is 18 m long.
  world.state.bullets.at(0).velocity = vector(1, 0);
  run(1.45);
  assertEquals(world.state.bullets.size, 1);
  run(0.05);
  assertEquals([world.state.bullets.size, all("impact")], [0, []]);
});

Deno.test("a shot from a tank that touches its target hits", () => {
  const { players, tanks, run } = scene([[3, 0.5], [3.7, 0.5]], { tickRate: 10 });
  tap(players[0]);
  run(0.1);
  assertEquals(tanks[1].health, 90);
});

for (const tickRate of [10, 15, 60, 120]) {
  Deno.test(`each tap between two ticks is one shot, also with a hot gun, at ${tickRate} Hz`, () => {
    const { match, players: [player], run, all } = scene([[0.5, 0.5]], { tickRate });
    tap(player);
    run(1);
    assertEquals(all("shot").length, 1);
    tap(player);
    match.step();
    tap(player);
    run(1);
    player.setInput({ fire: true });
    run(0.1);
    player.setInput({ fire: false });
    run(1);
    assertEquals(all("shot").length, 4);
  });
}

Deno.test("ten seconds of one script differ by at most a shot and 2% between tick rates", () => {
  // Up and down both open sides, scraping the walls, with the gun held in bursts.
  const script = [[1, 0], [1, -1], [-0.6, 0], [-1, -0.4], [0, 1], [-1, 1], [0, -0.5], [-1, -1]];
  const [slow, usual, fast] = [15, 60, 120].map((tickRate) => {
    const { match, players: [player], tanks: [tank] } = scene([[0.5, 0.5]], { tickRate });
    let distance = 0;
    for (let tick = 0; tick < 10 * tickRate; tick++) {
      const second = Math.floor(tick / tickRate), [moveX, moveY] = script[second % script.length];
      const [x, y] = metres(tank.position);
      player.setInput({ moveX, moveY, aim: second, fire: second !== 4 });
      match.step();
      distance += Math.hypot(metres(tank.position)[0] - x, metres(tank.position)[1] - y);
    }
    return { shots: tank.shots, distance };
  });
  assertAlmostEquals(usual.shots, 9 * 6, 1);
  assertGreater(usual.distance, 25);
  for (const other of [slow, fast]) {
    assertAlmostEquals(other.shots, usual.shots, 1);
    assertAlmostEquals(other.distance, usual.distance, 0.02 * usual.distance);
  }
});

Deno.test("ten hits wreck a tank and score, and it comes back whole, elsewhere, in a new life", () => {
  const { players, tanks: [shooter, victim], run, all } = scene([[0.5, 0.5], [3, 0.5]]);
  players[0].setInput({ fire: true });
  run(2);
  players[0].setInput({ fire: false });
  assertEquals([all("hit").length, victim.body, shooter.score, victim.lives], [10, 0, 1, 1]);
  assertEquals(all("kill")[0].data, { seat: 0, victim: 1, position: vector(3, 0.5) });
  run(1.5);
  assertEquals([victim.health, victim.lives, all("spawn").length], [100, 2, 1]);
  assertGreater(Math.hypot(...metres(victim.position)), 5);
});

Deno.test("an event keeps its key when it happens a tick later", () => {
  const [early, late] = [1, 2].map((ticks) => {
    const { match, players, run, all } = scene([[0.5, 0.5], [3, 0.5]]);
    match.step(ticks);
    players[0].setInput({ fire: true });
    run(4);
    return ["shot", "hit", "kill", "spawn", "impact"].map((type) => all(type)[0]);
  });
  assertEquals(
    late.map(({ key, tick }) => [key, tick - 1]),
    early.map(({ key, tick }) => [key, tick]),
  );
});

Deno.test("rounds go on for ever, unless a setting ends the match with a result", () => {
  const [endless, short] = [0, 1].map((rounds) => {
    const duel = scene([[0.5, 0.5], [3, 0.5]], { settings: { rounds, killsToWin: 1 } });
    duel.players[1].setInput({ aim: Math.PI, fire: true });
    duel.run(2);
    duel.players[1].setInput({ fire: false });
    assertEquals(duel.all("roundOver").map(({ data }) => data), [{ round: 1, winner: 1 }]);
    duel.run(4);
    return duel;
  });
  const { kills, score, wins } = endless.tanks[1];
  assertEquals([endless.world.state.round, kills, score, wins], [2, 0, 1, 1]);
  assertEquals(endless.match.result, undefined);
  assertEquals(short.match.result.standings.map(({ name, wins }) => [name, wins]), [
    ["Player 2", 1],
    ["Player 1", 0],
  ]);
});

Deno.test("a round with no leader when its time is up has no winner", () => {
  const { run, all } = scene([[0.5, 0.5], [3, 0.5]], { settings: { roundSeconds: 2 } });
  run(2.1);
  assertEquals(all("roundOver").map(({ data }) => data), [{ round: 1, winner: -1 }]);
});

Deno.test("a player who leaves takes tank, bullets and score along", () => {
  const { match, world, players, tanks, run } = scene([[0.5, 0.5], [9, 0.5]]);
  tanks[0].score = 3;
  tap(players[0]);
  run(0.1);
  players[0].leave();
  match.step();
  assertEquals([world.state.tanks.size, world.state.bullets.size], [1, 0]);
  match.addPlayer();
  match.step();
  assertEquals([world.state.tanks.at(0).score, world.physics.bodies.count], [0, 3]);
});

Deno.test("a bot finds a sitting tank through any maze", () => {
  for (let seed = 1; seed <= 10; seed++) {
    const match = new OfflineMatch(arena, { seed, tickRate: 30 });
    match.addBot();
    match.addPlayer();
    match.step(20 * 30);
    assertGreater(match.world.state.tanks.at(0).score, 0, `Seed ${seed}.`);
  }
});

for (const tickRate of [10, 60]) {
  Deno.test(`eight bots fight as people do, and nothing enters a wall, at ${tickRate} Hz`, () => {
    const match = new OfflineMatch(arena, { seed: 3, tickRate }), { world } = match, seconds = 60;
    const keys = [];
    let changes = 0;
    for (let i = 0; i < 8; i++) match.addBot();
    match.on("event", ({ type, key }) => keys.push(`${type} ${key}`));
    for (let tick = 0; tick < seconds * tickRate; tick++) {
      match.step();
      for (const { position } of [...world.state.tanks, ...world.state.bullets]) {
        assert(!isWall(world.level, ...metres(position)), `Tick ${world.tick}.`);
      }
      for (const { seat, input } of world.players) {
        const last = match.previous.players.at(seat)?.input;
        if (input.aim !== last?.aim || input.moveX !== last.moveX) changes++;
      }
    }
    assertEquals(new Set(keys).size, keys.length);
    assertLessOrEqual(2, changes / 8 / seconds);
    assertLess(changes / 8 / seconds, 5);
    for (const tank of world.state.tanks) assertGreater(tank.score, 0);
  });
}
