import { assert, assertEquals, assertGreater, assertLess, assertLessOrEqual } from "@std/assert";
import { Replay, type Seated, type World } from "../../mod.ts";
import { MAX_DATAGRAM_BYTES } from "../../net/protocol/limits.ts";
import type { Simulator, SimulatorOptions } from "../../net/simulator/simulator.ts";
import { type Bushes, bushes, MINES, type Showing } from "./bushes.ts";
import { assertSound, runTicks, secondsUntilLive, testBothModes, warmMatch } from "./scene.ts";
import { serverMessages, tapDown } from "./wiretap.ts";

/** Client i has seat i, so the even ones stand in the open and the odd ones hide. */
function hideAndSeek(options: SimulatorOptions = {}, showing?: Showing) {
  const { players = 4 } = options;
  const match = warmMatch(bushes(showing), {
    bots: false,
    network: "wifi",
    ...options,
    players: 0,
  });
  for (let i = 0; i < players; i++) {
    match.join();
    secondsUntilLive(match, i);
  }
  match.run({ seconds: 0.5 });
  return match;
}

const heroesIn = (world: World<Bushes> | undefined) =>
  Array.from(world!.state.heroes, ({ index }) => index);

function eventsAt(client: Seated<Bushes>): string[] {
  const heard: string[] = [];
  client.on(
    "event",
    ({ type, key, stage }) => stage === "confirmed" && heard.push(`${type} ${key}`),
  );
  return heard;
}

function order(match: Simulator<Bushes>, index: number, text: string, seconds = 1): void {
  match.clients[index].sendCommand(text);
  match.run({ seconds });
}

testBothModes("each side has its own world, and plays on in it without a State", (client) => {
  const match = hideAndSeek({ client, network: "mobile" }), [seeker, hider] = match.clients;
  const heard = [seeker, hider].map(eventsAt);
  hider.setInput({ move: 1, dig: true });
  match.run({ seconds: 1 });
  assertEquals([heroesIn(seeker.world), heroesIn(hider.world)], [[0, 2], [0, 1, 2, 3]]);
  assertEquals([seeker, hider].map(({ world }) => world!.state.mines.size), [0, MINES]);
  const { gold } = match.world.state.purses.at(1)!;
  assertGreater(gold, 0);
  assertEquals([seeker, hider].map(({ world }) => world!.state.purses.at(1)!.gold), [0, gold]);
  assertEquals(heard, [[], ["dug 1"]]);
  order(match, 1, "cross");
  assertEquals(heroesIn(seeker.world), [0, 1, 2]);
  assertSound(match);
  assertEquals(match.clients.map(({ totals }) => totals.statesApplied), [1, 1, 1, 1]);
});

Deno.test("a player's own hero answers at once, and a patch corrects what was predicted", () => {
  const match = hideAndSeek({ network: "mobile" }), [seeker] = match.clients;
  seeker.setInput({ move: 1 });
  runTicks(match, 2);
  assertGreater(seeker.world!.state.heroes.at(0)!.x, match.world.state.heroes.at(0)!.x);
  seeker.setInput({ move: 0 });
  match.run({ seconds: 1 });
  match.clients[1].sendCommand("cross");
  match.run({ seconds: 2, until: () => heroesIn(seeker.confirmed).includes(1) });
  assertEquals(heroesIn(seeker.world), [0, 1, 2]);
});

testBothModes("a player who changes sides crosses over in stride, and hears of it", (client) => {
  const match = hideAndSeek({ client }), [turncoat] = match.clients, heard = eventsAt(turncoat);
  turncoat.on("status", () => assert(false, "It left live play."));
  for (const seen of [[0, 1, 2, 3], [0, 2]]) {
    order(match, 0, "defect");
    assertEquals(heroesIn(turncoat.world), seen);
  }
  assertEquals([heard, turncoat.totals.statesApplied], [["defected 1", "defected 0"], 1]);
  assertSound(match);
});

Deno.test("the tick on which a player changes sides has its commands, and none of the old side's", () => {
  const match = hideAndSeek({ client: { mode: "lockstep" }, network: "lan" }), told: unknown[] = [];
  match.clients[0].on("tick", ({ frame }) => told.push(...frame.commands.map(({ text }) => text)));
  for (const oldMate of [2, 1]) {
    match.clients[0].sendCommand("defect");
    match.run({ seconds: 1 });
    order(match, oldMate, "plan");
  }
  assertEquals(told, ["defect", "defect"]);
  assertSound(match);
});

Deno.test("one who is away while changing sides, or is still fetching a State, gets there too", () => {
  for (let ticks = 0; ticks < 8; ticks++) {
    const match = hideAndSeek({ network: "mobile", players: 2, seed: ticks });
    if (ticks > 0) match.restartClient(1);
    else match.cut(1, { seconds: 4 });
    runTicks(match, 4 + ticks);
    match.world.state.heroes.at(1)!.side = 0;
    match.run({ seconds: ticks > 0 ? 2 : 6 });
    assertEquals(
      [match.clients[1].world!.state.mines.size, match.clients[1].totals.statesApplied],
      [0, 1],
    );
    assertSound(match);
  }
});

Deno.test("a party on both sides sees what either does, for as long as both play", () => {
  const match = hideAndSeek({ players: 2 }), couch = match.join();
  secondsUntilLive(match, 2);
  assertEquals(heroesIn(couch.world), [0, 2]);
  couch.addPlayer();
  match.run({ seconds: 1.5 });
  couch.players[1].sendCommand("four");
  match.run({ seconds: 1 });
  assertEquals([heroesIn(couch.world), couch.world!.state.purses.at(3)!.gold], [[0, 1, 2, 3], 4]);
  couch.players[1].leave();
  match.run({ seconds: 1.5 });
  assertEquals([heroesIn(couch.world), couch.world!.state.mines.size], [[0, 2], 0]);
  assertSound(match);
});

Deno.test("200 units come into sight within 300 ms more on mobile, in few copies and small datagrams", () => {
  const match = hideAndSeek({ network: "mobile", players: 2 }), [seeker, hider] = match.clients;
  const sent = { parts: 0, distinct: new Set<string>() };
  match.peers[0].tamperDown = (datagram) => {
    assertLessOrEqual(datagram.length, MAX_DATAGRAM_BYTES);
    for (const message of serverMessages(datagram)) {
      if (message.type !== "framePart") continue;
      sent.parts++;
      sent.distinct.add(`${message.tick} ${message.part}`);
    }
    return datagram;
  };
  match.run({ seconds: 3 });
  for (let flare = 0; flare < 12; flare++) {
    hider.sendCommand("flare");
    match.run({ seconds: 2, until: () => match.world.state.isLit });
    const litMs = match.nowMs;
    match.run({ seconds: 2, until: () => seeker.world!.state.mines.size === MINES });
    // Any frame takes the link's 50 ms.
    assertLess(match.nowMs - litMs, 50 + 300);
    order(match, 1, "flare", 0.6);
  }
  assertGreater(sent.distinct.size, 12 * 3);
  assertLess(sent.parts / sent.distinct.size, 3.2);
  assertSound(match);
});

Deno.test("only the lost parts of a long frame are fetched, whichever they are", () => {
  const match = hideAndSeek({ network: "lan", players: 2 }), [seeker] = match.clients;
  for (const lost of [[0], [1, 3], [0, 1, 2, 3, 4, 5, 6, 7, 8]]) {
    const sent: number[] = [];
    tapDown(match.peers[0], (messages) =>
      messages.filter((it) => {
        if (it.type !== "framePart") return true;
        sent.push(it.part);
        return !lost.includes(it.part) || sent.indexOf(it.part) < sent.length - 1;
      }));
    order(match, 1, "flare", 0.6);
    assertEquals(seeker.world!.state.mines.size, MINES);
    assertEquals(sent.filter((part, i) => sent.indexOf(part) < i && !lost.includes(part)), []);
    order(match, 1, "flare", 0.3);
  }
  assertSound(match);
});

Deno.test("a spoiled view is found by its hash, reported and mended", () => {
  const reports: string[] = [];
  const match = hideAndSeek({
    listener: { desynced: ({ differences }) => reports.push(...differences.map((it) => it.field)) },
  });
  match.clients[0].confirmed!.state.heroes.at(2)!.spotted = 9;
  match.run({ seconds: 2 });
  assertEquals([reports.length, match.clients[0].totals.desyncs], [1, 1]);
  assertEquals(match.clients[0].world!.state.heroes.at(2)!.spotted, 0);
});

Deno.test("the server's bots and stand-ins see what a player would", () => {
  const match = warmMatch(bushes(), { players: 0, serverBots: 2, bots: false });
  for (const i of [0, 1]) match.join(), secondsUntilLive(match, i);
  for (const i of [0, 1]) match.cut(i, { seconds: 9 });
  match.run({ seconds: 4 });
  assertEquals(Array.from(match.world.state.heroes, ({ spotted }) => spotted), [2, 4, 2, 4]);
});

Deno.test("spectators see one side, or are told that the game has none", () => {
  const match = hideAndSeek({}, { spectators: { audience: 0 } });
  const watcher = match.join({ spectate: true });
  secondsUntilLive(match, 4);
  assertEquals(heroesIn(watcher.world), [0, 2]);
  assertSound(match);
  const closed = hideAndSeek({ players: 1 }), refused = closed.join({ spectate: true });
  closed.run({ seconds: 1 });
  assert(refused.closed?.detail.includes("views.spectators"));
});

Deno.test("delayed spectators see everything, never early, and to the very end", () => {
  for (const delaySeconds of [8, 40]) {
    const match = hideAndSeek({ players: 2 }, { spectators: { delaySeconds } });
    const watcher = match.join({ spectate: true }), heard = eventsAt(watcher);
    match.peers[2].tamperDown = (datagram) => {
      for (const it of serverMessages(datagram)) {
        const tick = "tick" in it
          ? it.tick
          : "frames" in it
          ? it.firstTick + it.frames.length - 1
          : -Infinity;
        assertLessOrEqual(tick, match.world.tick - 20 * delaySeconds);
      }
      return datagram;
    };
    match.run({ seconds: delaySeconds + 1 });
    assertSound(match);
    const { state, tick } = watcher.world!;
    assertEquals([heroesIn(watcher.world), state.mines.size, state.prize], [[0, 1], MINES, 0]);
    assertLess(match.world.tick - tick, 20 * delaySeconds + 4);
    order(match, 0, "finish", 4);
    assertEquals([match.clients.map(({ status }) => status), heard], [
      ["closed", "closed", "live"],
      [],
    ]);
    match.run({ seconds: delaySeconds + 1 });
    assertEquals([watcher.closed?.reason, heard], ["finished", ["ended 0"]]);
    assertEquals(watcher.outcome?.result, match.result);
  }
});

Deno.test("the end reveals all if the game says so, and the result is the truth's", () => {
  for (const revealAtEnd of [false, true]) {
    const match = hideAndSeek({}, { revealAtEnd }), [seeker] = match.clients;
    const heard = eventsAt(seeker);
    order(match, 1, "finish");
    assertEquals(heroesIn(seeker.world), revealAtEnd ? [0, 1, 2, 3] : [0, 2]);
    assertEquals([heard, seeker.outcome?.result], [["ended 0"], match.world.state.prize]);
    assertEquals([seeker.world!.state.prize, seeker.totals.desyncs], [0, 0]);
  }
});

Deno.test("a rematch has a new secret, and one who comes between two matches sees nothing", () => {
  const match = hideAndSeek({ players: 2 }, { rematch: true }), { secret } = match.simulation.match;
  order(match, 1, "finish");
  const late = match.join();
  secondsUntilLive(match, 2);
  assertEquals([heroesIn(late.world), late.world!.state.mines.size], [[], 0]);
  for (const client of match.clients) client.wantRematch();
  match.run({ seconds: 6 });
  assert(match.world.phase === "playing" && match.simulation.match.secret !== secret);
  assertEquals(heroesIn(late.world), [0, 2]);
  assertSound(match);
});

Deno.test("a replay holds the truth, and shows from a seat just what its client had", () => {
  const match = hideAndSeek({ record: true }), hashes = new Map<number, number>();
  const [seeker, hider] = match.clients, { game } = seeker;
  match.peers[0].drive = () => hashes.set(seeker.confirmed!.tick, seeker.confirmed!.hash());
  hider.setInput({ dig: true });
  for (const [index, text] of [[1, "plan"], [3, "cross"], [0, "defect"]] as const) {
    order(match, index, text, 0.5);
  }
  const replay = Replay.open(match.replay()),
    truth = replay.play(game),
    side = replay.playAs(game, 0);
  replay.verify(game);
  truth.seek(replay.lastTick);
  assertEquals(truth.world.hash(), match.world.hash());
  assertGreater(hashes.size, 20);
  for (const [tick, hash] of [...hashes].reverse()) {
    side.seek(tick);
    assertEquals(side.world.hash(), hash, `tick ${tick}`);
  }
  const heard = [];
  for (side.seek(0); side.step();) heard.push(...side.events().map(({ type }) => type));
  assertEquals(heard, ["defected"]);
});
