// Inputs that are passed on before their tick.
import { assert, assertEquals, assertGreater, assertLess } from "@std/assert";
import { ARENA, measureGuesses, withoutHints } from "../../bench/network/guesses.ts";
import { Random } from "../../engine/math/random.ts";
import {
  defineGame,
  field,
  type Player,
  predictOnly,
  type Schema,
  table,
  type World,
} from "../../mod.ts";
import type { Simulator, SimulatorOptions } from "../../net/simulator/simulator.ts";
import { runners } from "../support/runners.ts";
import { assertSound, runTicks, scene, since, warmMatch } from "./scene.ts";
import { find, tapDown, tapUp } from "./wiretap.ts";

/** A clean link whose inputs wait six ticks of 60 Hz in the room. */
const SLACK = { network: { delayMs: 30 }, client: { minSlackMs: 105 } };

function variant(changes: object, options: SimulatorOptions = SLACK) {
  const game = defineGame({ ...runners.schema, ...changes }) as unknown as typeof runners;
  return warmMatch(game, { bots: false, ...options });
}

type Match = ReturnType<typeof scene>;

const placeOf = (match: Match, watcher: number, seat: number) =>
  match.clients[watcher].world!.state.runners.at(seat)!.x;

/** Has a player start to run, and gives how long it takes for client 0 to show that. */
function msUntilSeen(match: Match, player = match.clients[1].players[0]) {
  const startMs = match.nowMs, start = placeOf(match, 0, player.seat);
  player.setInput({ move: 1 });
  assert(match.run({ seconds: 1, until: () => placeOf(match, 0, player.seat) > start }));
  const ms = match.nowMs - startMs;
  player.setInput({ move: 0 });
  match.run({ seconds: 0.503 });
  return ms;
}

/** Counts the bytes of the hints that a client is sent. */
function tapHints<T extends Schema>(match: Simulator<T>, index: number) {
  const heard = { bytes: 0 };
  tapDown(match.peers[index], (messages) => {
    heard.bytes += find(messages, "hints")?.bytes.length ?? 0;
    return messages;
  });
  return heard;
}

Deno.test("an opponent's move is seen after a round trip, and without hints after the whole lead", () => {
  const [hinted, plain] = [scene(SLACK), variant({ hints: false })];
  for (let i = 0; i < 6; i++) {
    assertLess(msUntilSeen(hinted), 60 + 3 * 17);
    assertGreater(msUntilSeen(plain), 60 + 105);
  }
  [hinted, plain].forEach(assertSound);
});

Deno.test("arena bots are shown at most 0.7 as far off, for no more misses and 30% more bytes", () => {
  const trial = { network: "mobile", tickRate: 20, seconds: 6 } as const;
  const [plain, hinted] = [withoutHints(ARENA), ARENA].map((it) => measureGuesses(it, trial, 1));
  assertLess(hinted.errorCm, 0.7 * plain.errorCm);
  assertLess(hinted.downBytes, 1.3 * plain.downBytes);
  assertEquals([hinted.missed, hinted.stall], [plain.missed, plain.stall]);
});

Deno.test("between slow ticks, a move is passed on before it is sampled", () => {
  const [early, sampled] = [true, false].map((hasIntents) => {
    const match = scene({ tickRate: 10, network: { delayMs: 30, loss: 0.02 } });
    tapUp(match.peers[1], (all) => all.filter(({ type }) => hasIntents || type !== "intent"));
    match.run({ seconds: 5 });
    const delaysMs = Array.from({ length: 20 }, (_, i) => {
      runTicks(match, 1);
      match.run({ seconds: i * 0.005 });
      return msUntilSeen(match);
    });
    assertSound(match);
    return delaysMs.reduce((sum, ms) => sum + ms) / delaysMs.length;
  });
  assertLess(early, sampled - 20);
});

Deno.test("each player of a party is hinted to others, and none to their own screen", () => {
  const match = scene({ ...SLACK, players: 1 }), party = match.join({ locals: [{}, {}] });
  match.run({ seconds: 3 });
  const heard = tapHints(match, 1);
  for (const player of party.players) assertLess(msUntilSeen(match, player), 60 + 3 * 17);
  assertEquals(heard.bytes, 0);
});

Deno.test("hints go only to a client that predicts, through any change of mode", () => {
  const match = scene({ ...SLACK, bots: true });
  match.join({ spectate: true });
  const heard = [tapHints(match, 0), tapHints(match, 2)];
  for (const mode of ["lockstep", "rollback", "lockstep"] as const) {
    match.clients[0].configure({ mode });
    match.run({ seconds: 1.2 });
    heard[0].bytes = 0;
    match.run({ seconds: 2 });
    assertEquals(heard.map(({ bytes }) => bytes > 0), [mode === "rollback", false]);
  }
});

Deno.test("a game without hints has none of their messages on the wire", () => {
  const match = variant({ hints: false }, { network: "mobile", tickRate: 15, bots: true });
  const heard = tapHints(match, 0), types = new Set<string>();
  tapUp(match.peers[0], (messages) => (messages.forEach(({ type }) => types.add(type)), messages));
  match.run({ seconds: 3 });
  assertEquals([heard.bytes, types.has("hintRequest"), types.has("intent")], [0, false, false]);
});

Deno.test("a hinted tap is predicted once, on the tick that confirms it", () => {
  for (const tickRate of [60, 15]) {
    const match = scene({ ...SLACK, tickRate }), told: [string, number][] = [];
    match.clients[0].on("event", ({ stage, tick }) => told.push([stage, tick]));
    // Enough for the count of presses to wrap.
    for (let tap = 0; tap < 10; tap++) {
      match.clients[1].setInput({ fire: true });
      match.clients[1].setInput({ fire: false });
      match.run({ seconds: 0.41 });
      const tick = told[0][1];
      assertEquals(told.splice(0), [["predicted", tick], ["confirmed", tick]]);
    }
  }
});

Deno.test("a player who comes back in a new process is hinted with no tap that was not made", () => {
  for (let taps = 1; taps < 8; taps += 3) {
    const match = scene({ ...SLACK, players: 1, tickRate: 15 }), stages: string[] = [];
    const first = match.join({ id: "returner" });
    match.run({ seconds: 2 });
    for (let i = 0; i < 2 * taps; i++) first.setInput({ fire: i % 2 === 0 });
    match.run({ seconds: 1 });
    match.clients[0].on("event", ({ stage }) => stages.push(stage));
    const second = match.join({ id: "returner" });
    match.run({ seconds: 2 });
    assertEquals([second.status, second.seat, stages], ["live", 1, []]);
  }
});

Deno.test("hints of random bytes cause corrections and nothing else", () => {
  const match = scene({ network: "mobile", bots: true, players: 3 }), random = new Random(1);
  tapDown(match.peers[0], (messages) => {
    const bytes = Uint8Array.from({ length: random.int(0, 30) }, () => random.bits());
    return [...messages, { type: "hints", bytes }];
  });
  match.run({ seconds: 5 });
  assertSound(match);
  assertEquals(since(match, 0, "stalledMs"), 0);
  match.peers[0].tamperDown = undefined;
  for (const peer of match.peers) peer.drive = void peer.client.setInput({ move: 0 });
  match.run({ seconds: 3 });
  for (const { index, x } of match.world.state.runners) assertEquals(placeOf(match, 0, index), x);
});

Deno.test("an input that checkInput rejects never reaches another client's step", () => {
  const match = variant({ hints: true, checkInput: ({ move }: { move: number }) => move >= 0 });
  match.clients[1].setInput({ move: -1 });
  assert(!match.run({ seconds: 1, until: () => placeOf(match, 0, 1) !== 0 }));
  assertLess(msUntilSeen(match), 60 + 3 * 17);
});

Deno.test("a checkInput that has not asked for hints is called once for each input, by the room", () => {
  let calls = 0;
  const match = variant({ checkInput: () => ++calls > 0 }, { ...SLACK, bots: true });
  const { inputs } = match.counters;
  calls = 0;
  match.run({ seconds: 2 });
  assertEquals(calls, match.counters.inputs - inputs);
});

Deno.test("a feint that makes the game throw is no fault, and stalls nobody", () => {
  const own = predictOnly<typeof runners.schema>(({ state }, seat) => state.runners.at(seat));
  for (const predict of [undefined, own]) {
    let throws = 0;
    const step = ({ players, state }: World<typeof runners.schema>) => {
      if (players.at(1)?.input.move === -1) throw new Error(`Throw ${++throws}`);
      for (const { seat } of players) if (!state.runners.has(seat)) state.runners.spawn(seat);
    };
    const state = { runners: table(32, { position: field.vector }) };
    const match = variant({ state, step, predict }, { ...SLACK, tickRate: 15 });
    tapUp(match.peers[1], (messages) => {
      const { seat, newestTick } = find(messages, "input")!;
      const input = Int32Array.of(-1, 0, 0);
      return [...messages, { type: "intent", seat, tick: newestTick + 1, input }];
    });
    // The simulator throws on a client's fault.
    match.run({ seconds: 3 });
    assertGreater(throws, 10);
    assertEquals(since(match, 0, "stalledMs"), 0);
    assertSound(match);
  }
});

Deno.test("predictInput goes on from the newest hint", () => {
  const asked: [move: number, ticksAhead: number][] = [];
  const match = variant({
    predictInput({ seat, name, input }: Player<typeof runners.schema>, ticksAhead: number) {
      assert(name);
      if (seat === 1) asked.push([input.move, ticksAhead]);
      return { move: input.move };
    },
  });
  match.clients[1].setInput({ move: 1 });
  match.run({ seconds: 1, until: () => placeOf(match, 0, 1) > 0 });
  assertEquals(match.clients[0].confirmed!.players.at(1)!.input.move, 0);
  assertEquals(asked.at(-1), [1, placeOf(match, 0, 1) - 1]);
});

Deno.test("hands that never rest cost at most 30% more bytes, and no datagram", () => {
  for (const network of ["lan", "mobile"] as const) {
    const [plain, hinted] = [false, true].map((hints) => {
      const match = variant({ hints }, { network, players: 10 }), random = new Random(1);
      for (const peer of match.peers) {
        peer.drive = () => peer.client.setInput({ aim: random.float() * 3 });
      }
      // By now what the quiet start saved up is spent.
      match.run({ seconds: 1 });
      const { bytesOut, datagramsOut } = match.counters;
      match.run({ seconds: 1.5 });
      return [match.counters.bytesOut - bytesOut, match.counters.datagramsOut - datagramsOut];
    });
    assertGreater(hinted[0], 1.2 * plain[0], network);
    assertLess(hinted[0], 1.3 * plain[0], network);
    assertEquals(hinted[1], plain[1], network);
  }
});

Deno.test("a flood of intents makes no more hints than an honest client's sends could", () => {
  const match = scene({ tickRate: 15 }), heard = tapHints(match, 0);
  tapUp(match.peers[1], (messages) => {
    const { seat, newestTick } = find(messages, "input")!, tick = newestTick + 1;
    const intent = (aim: number) => ({ seat, tick, input: Int32Array.of(0, aim, 0) });
    return [
      ...messages,
      ...Array.from({ length: 20 }, (_, i) => ({ type: "intent" as const, ...intent(i + 1) })),
    ];
  });
  match.run({ seconds: 2 });
  // Three intents and the input that takes them back, of four bytes each, for each of 30 ticks.
  assertGreater(heard.bytes, 0);
  assert(heard.bytes <= 4 * 4 * 30, `${heard.bytes}`);
  assertEquals(match.world.players.at(1)!.input.aim, 0);
});

Deno.test("a lower minSlackMs shortens the lead on a clean link, and on no lossy one", () => {
  const savedTicks = (["lan", "mobile"] as const).map((network) => {
    const [usual, least] = [undefined, 0].map((minSlackMs) => {
      const match = scene({ players: 1, network, client: { minSlackMs } });
      match.run({ seconds: 10 });
      match.startMeasuring();
      match.run({ seconds: 5 });
      return match.report();
    });
    if (network === "lan") assertEquals(least.missedInputRate, 0);
    return usual.leadTicks - least.leadTicks;
  });
  assertGreater(savedTicks[0], 0.5);
  assertLess(savedTicks[1], 0.1);
});

Deno.test("auto delays input less where hints leave less to guess", () => {
  const options = {
    network: { delayMs: 15 },
    client: { minSlackMs: 50, inputDelay: "auto" as const },
  };
  const delaysMs = [true, false].map((hints) =>
    Math.round(variant({ hints }, options).clients[0].network.inputDelayTicks * 1000 / 60)
  );
  assertEquals(delaysMs, [Math.round((30 + 8) / 2), (30 + 50) / 2]);
});
