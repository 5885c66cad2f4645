import {
  assert,
  assertEquals,
  assertGreater,
  assertLess,
  assertStringIncludes,
  assertThrows,
} from "@std/assert";
import { horde } from "../../bench/network/horde.ts";
import {
  type BodyId,
  defineGame,
  field,
  fixed,
  input,
  NONE,
  predictOnly,
  type Seated,
  type Table,
  table,
  View,
} from "../../mod.ts";
import { rulesOf } from "../../engine/game/rules.ts";
import { Match } from "../../engine/game/match.ts";
import { Coverage } from "../../net/client/partial/coverage.ts";
import type { Simulator } from "../../net/simulator/simulator.ts";
import { warmMatch } from "./scene.ts";

const FRAME_MS = 1000 / 60, WALK = 4;

/** Heroes stand 50 m apart, and walkers pass the first. A world with no walker is won. */
function street({ within = 0, isCareless = false } = {}) {
  const place = { position: field.vector };
  return defineGame({
    name: "street",
    version: 1,
    maxPlayers: 3,
    numbers: "plain",
    input: { move: input.axis(), wave: input.button() },
    state: {
      heroes: table(3, place),
      walkers: table(8, place),
      sparks: table(8, place),
      score: field.int,
    },
    events: { wave: {}, cleared: {} },
    predict: predictOnly((world, seat) => world.state.heroes.at(seat), {
      within,
      events: ["wave"],
    }),
    setup({ state }) {
      for (let i = 0; i < 3; i++) state.heroes.spawn()!.position.y = 50 * i;
      for (let i = 0; i < 8; i++) state.walkers.spawn()!.position = { x: -20 - 3 * i, y: 1 };
    },
    step(world) {
      const { state: { heroes, walkers, sparks }, dt } = world;
      for (const { seat, input } of world.players) {
        const hero = heroes.at(seat);
        if (!hero && !isCareless) continue;
        hero!.position.x += input.move * WALK * dt;
        if (input.wave.presses > 0) world.emit("wave", world.tick * 3 + seat);
      }
      for (const walker of walkers) walker.position.x += WALK * dt;
      if (walkers.size > 0) return;
      world.state.score++;
      world.emit("cleared", world.tick);
      const spark = sparks.spawn();
      if (spark) spark.position.x = 100;
      world.finish();
    },
  });
}

type Street = ReturnType<typeof street>["schema"];

function viewOf(client: Seated<Street>, blendMs?: number) {
  return new View(client, function* ({ state }) {
    for (const rows of [state.heroes, state.walkers, state.sparks]) {
      for (const { handle, position } of rows) yield { key: handle, position };
    }
  }, { blendMs });
}

/** Runs client 0 as a page does. */
function drawFor(match: Simulator<Street>, seconds: number, draw: () => void) {
  Object.assign(match.peers[0], { frameMs: FRAME_MS, drive: draw });
  match.run({ seconds });
}

Deno.test("a thing crosses into the prediction and out of it without a jump", () => {
  for (const tickRate of [20, 60]) {
    const match = warmMatch(street({ within: 4 }), {
      network: "mobile",
      bots: false,
      tickRate,
      players: 1,
    });
    const [client] = match.clients, view = viewOf(client), lastX = new Map<unknown, number>();
    const walker = client.world!.state.walkers.at(0)!.handle, sides: boolean[] = [];
    drawFor(match, 4, () => {
      view.update(match.nowMs);
      assertEquals([view.entities.size, view.removed], [11, []]);
      for (const { key, x } of view.entities.values()) {
        const pace = (x - (lastX.get(key) ?? x)) / (WALK * FRAME_MS / 1000);
        assert(pace > -0.2 && pace < 2.5, `${key} went at ${pace} of its pace at ${tickRate} Hz`);
        lastX.set(key, x);
      }
      const isAhead = client.predicted?.world.state.walkers.get(walker) !== undefined;
      if (isAhead !== sides.at(-1)) sides.push(isAhead);
    });
    assertEquals(sides, [false, true, false]);
  }
});

Deno.test("a shot that was seen to burst does not come back, wherever the border lies", () => {
  const game = defineGame({
    ...{ name: "bursts", version: 1, maxPlayers: 1, numbers: "plain", tickRate: 30 },
    input: { move: input.axis() },
    state: {
      heroes: table(1, { position: field.vector }),
      shots: table(8, { position: field.vector, range: field.number, born: field.int }),
    },
    predict: predictOnly((world) => world.state.heroes.at(0), { within: 5 }),
    setup: ({ state }) => void state.heroes.spawn(),
    step({ state: { shots }, tick, dt }) {
      for (const it of shots) if ((it.position.x += 10 * dt) > it.range) shots.remove(it);
      const shot = tick % 6 === 0 && shots.spawn();
      if (shot) Object.assign(shot, { born: tick, range: 4 + tick % 120 / 24 });
    },
  });
  const match = warmMatch(game, { players: 1, network: "mobile" });
  const view = new View(
    match.clients[0],
    ({ state }) => Array.from(state.shots, ({ born, position }) => ({ key: born, position })),
  );
  const burst = new Set<string | number>();
  for (let frame = 0; frame < 300; frame++) {
    match.run({ seconds: FRAME_MS / 1000 });
    view.update(match.nowMs);
    for (const { key } of view.added) assert(!burst.has(key), `the shot of tick ${key}`);
    for (const { key } of view.removed) burst.add(key);
  }
  assertGreater(burst.size, 20);
});

Deno.test("each of a party's heroes answers at once, and nothing else is predicted", () => {
  const match = warmMatch(street(), { network: "mobile", bots: false, tickRate: 20, players: 0 });
  const client = match.join({ locals: [{}] });
  match.join();
  match.run({ seconds: 2 });
  const view = viewOf(client), { heroes } = client.world!.state;
  for (const player of client.players) player.setInput({ move: 1 });
  drawFor(match, 0.12, () => view.update(match.nowMs));
  for (const { seat } of client.players) {
    assertGreater(view.entities.get(heroes.at(seat)!.handle)!.x, 0);
    assertEquals(heroes.at(seat)!.position.x, 0);
  }
  const { state, tick } = client.predicted!.world, { seenTick } = client.party;
  assertEquals([state.heroes.size, state.walkers.size], [2, 0]);
  assertEquals(seenTick, client.world!.tick - 1 + client.fraction);
  assertGreater(tick - seenTick!, 4);
});

Deno.test("what only follows from things being absent is never shown or told", () => {
  const match = warmMatch(street(), { network: "mobile", bots: false, tickRate: 20 });
  const [client] = match.clients, view = viewOf(client), told: string[] = [];
  client.on("event", ({ type, key, stage }) => told.push(`${type} ${key % 3} ${stage}`));
  for (const it of match.clients) it.setInput({ wave: true });
  drawFor(match, 2, () => {
    view.update(match.nowMs);
    assertGreater(client.predicted!.world.state.score, 0);
    assertEquals([client.world!.state.score, client.world!.phase, view.entities.size], [
      0,
      "playing",
      11,
    ]);
  });
  const [own, other] = match.clients.map(({ seat }) => seat);
  assertEquals(
    told.sort(),
    [`wave ${own} confirmed`, `wave ${own} predicted`, `wave ${other} confirmed`].sort(),
  );
  assertEquals(client.outcome, undefined);
});

Deno.test("a step that trips over an absent row is explained, and the client plays on", () => {
  const faults: unknown[] = [], listener = { faulted: (error: unknown) => faults.push(error) };
  const match = warmMatch(street({ isCareless: true }), {
    network: "wifi",
    listener,
    tickRate: 20,
  });
  assertEquals(faults.length, 2);
  assertStringIncludes(`${faults[0]}`, "world.isPartial");
  for (const { predicted, world, confirmed, status } of match.clients) {
    assertEquals([predicted, world!.state.walkers.size, status], [undefined, 8, "live"]);
    assertGreater(world!.tick, confirmed!.tick);
  }
});

Deno.test("a list of entities that trips over an absent row is drawn from the confirmed world", () => {
  const match = warmMatch(street(), { tickRate: 20 }), { warn } = console, warnings: string[] = [];
  const view = new View(
    match.clients[0],
    ({ state }) => [{ key: 1, position: state.walkers.at(0)!.position }],
  );
  console.warn = (text) => warnings.push(text);
  drawFor(match, 0.2, () => view.update(match.nowMs));
  console.warn = warn;
  assertEquals([view.entities.size, warnings.length], [1, 1]);
});

Deno.test("a hero among bodies is predicted where it will be, through a cut", () => {
  const game = horde({ units: 40, kind: "bodies", covers: 8 });
  const match = warmMatch(game, { network: "mobile", tickRate: 20, players: 1 });
  const [client] = match.clients, shown = new Map<number, number>(), errors: number[] = [];
  const think = match.peers[0].drive!;
  match.peers[0].drive = () => {
    think();
    const { predicted, world } = client, was = shown.get(world!.tick);
    if (was !== undefined) errors.push(Math.abs(was - world!.state.heroes.at(0)!.position.x));
    if (!predicted || client.status !== "live") return;
    shown.set(predicted.world.tick, predicted.world.state.heroes.at(0)!.position.x);
    assertLess(predicted.world.state.units.size, 20);
    assertEquals([...predicted.world.physics.bodies].length, predicted.world.state.units.size + 1);
  };
  match.cut(0, { seconds: 1.2 });
  match.run({ seconds: 7 });
  assertGreater(errors.length, 100);
  assertLess(errors.sort((a, b) => a - b)[errors.length >> 1], 0.01);
});

Deno.test("agents that are near go on walking in the prediction, and the others are absent", () => {
  const game = horde({ units: 40, kind: "agents", covers: 12 });
  const match = warmMatch(game, { network: "mobile", tickRate: 20, players: 1 });
  const { world, origin } = match.clients[0].predicted!, { units } = world.state;
  assert(units.size > 0 && units.size < 25, `${units.size} units`);
  assertEquals([...world.navigation.crowd].length, units.size);
  const walked = [...units].filter((it) =>
    it.position.x !== origin.state.units.get(it.handle)!.position.x
  );
  assertGreater(walked.length, units.size / 2);
});

Deno.test("rows are found by x and y or by their bodies, and what is nowhere stays", () => {
  const game = defineGame({
    name: "kinds",
    version: 1,
    maxPlayers: 1,
    input: { act: input.button() },
    physics: {},
    state: {
      pairs: table(2, { x: field.fixed, y: field.fixed }),
      cells: table(2, { x: field.int, y: field.int }),
      holders: table(2, { body: field.handle<BodyId>() }),
      users: table(2, {}),
      teams: table(2, { gold: field.int }),
    },
    predict: predictOnly(({ state }) => state.pairs.at(0), { within: 5 }),
    setup({ state, physics }) {
      for (const metres of [3, 30]) {
        const x = fixed(metres), shapes = [{ type: "circle", radius: fixed(1) }] as const;
        const create = (type: "dynamic" | "kinematic", user: number = NONE) =>
          physics.bodies.create({ type, position: { x, y: fixed(0) }, shapes, user });
        state.pairs.spawn()!.x = x;
        state.cells.spawn()!.x = metres;
        state.holders.spawn()!.body = create("kinematic");
        state.teams.spawn();
        create("dynamic", state.users.spawn()!.handle);
        create("dynamic");
        create("kinematic");
      }
    },
    step() {},
  });
  const rules = rulesOf(game), match = new Match(game), frame = rules.createFrame();
  const world = match.createWorld(), origin = match.createWorld();
  frame.changes.push({ kind: "joined", seat: 0, id: "a", name: "", data: "" });
  world.advance(frame);
  const coverage = new Coverage(rules, ({ state }) => (state.pairs as Table<unknown>).at(0), 5);
  coverage.narrow(world, origin, [{ seat: 0 }]);
  const sizes = [...rules.tables.keys()].map((name) =>
    (origin.state[name] as { size: number }).size
  );
  assertEquals(sizes, [1, 1, 1, 1, 2]);
  assertEquals([...origin.physics.bodies].length, 5, "the four near ones, and the far platform");
});

Deno.test("a View blends for as long as it is told to", () => {
  const [sharp, usual, soft] = [0, undefined, 400].map((blendMs) => {
    const match = warmMatch(street({ within: 99 }), {
      network: "mobile",
      bots: false,
      tickRate: 20,
    });
    const [client, other] = match.clients, view = viewOf(client, blendMs);
    const { handle } = client.world!.state.heroes.at(other.seat!)!;
    let lastX = 0, longest = 0;
    other.setInput({ move: 1 });
    drawFor(match, 0.6, () => {
      view.update(match.nowMs);
      longest = Math.max(longest, view.entities.get(handle)!.x - lastX);
      lastX = view.entities.get(handle)!.x;
    });
    return longest;
  });
  assert(sharp > 1.5 * usual && usual > 1.2 * soft, `${[sharp, usual, soft]}`);
});

Deno.test("a plan or a blend that cannot be is refused, with the remedy", () => {
  const own = () => undefined,
    base = { name: "a", version: 1, maxPlayers: 1, input: {}, step() {} };
  assertThrows(() => predictOnly("heroes" as never), TypeError, "takes a function");
  assertThrows(() => predictOnly(own, { within: -1 }), RangeError, "metres");
  assertThrows(() => predictOnly(own, { withn: 1 } as never), TypeError, '"within"');
  const predict = predictOnly(own, { events: ["shoot"] });
  assertThrows(
    () => defineGame({ ...base, events: { shot: {} }, predict } as never),
    TypeError,
    '"shot"',
  );
  assertThrows(
    () => defineGame({ ...base, numbers: "plain", predict: own }),
    TypeError,
    "predictOnly",
  );
  const source = { world: undefined, previous: undefined, fraction: 1 };
  assertThrows(() => new View(source, () => [], { blendMs: NaN }), RangeError, "0 to 1000");
});
