import { assertEquals, assertGreater, assertLess } from "@std/assert";
import { shareWorlds } from "../../cli/bot/shared_worlds.ts";
import { defineGame, field, input } from "../../mod.ts";
import { plainCipher } from "../../net/simulator/plain_cipher.ts";
import type { Network } from "../../net/simulator/profiles.ts";
import { Simulator } from "../../net/simulator/simulator.ts";
import { tapDown } from "../net/wiretap.ts";

function room(isShared: boolean, network: Network = "lan") {
  const counted = { steps: 0 };
  const game = defineGame({
    name: "sum",
    version: 1,
    maxPlayers: 8,
    input: { move: input.integer(-3, 3) },
    state: { sum: field.int },
    step({ players, state }) {
      counted.steps++;
      for (const { input } of players) state.sum += input.move;
    },
  });
  const options = { players: 0, tickRate: 20, network, cipher: plainCipher };
  const match = new Simulator(game, { ...options, client: { mode: "lockstep" } });
  const createRunner = shareWorlds(game, 256);
  for (let i = 0; i < 4; i++) {
    const client = match.join({ bot: false });
    if (isShared) client.createRunner = createRunner;
    match.peers[i].drive = () => client.setInput({ move: Math.floor(match.nowMs / 300 + i) % 3 });
    match.run({ seconds: 0.4 });
  }
  match.run({ seconds: 2 });
  return { match, counted };
}

Deno.test("bots that share a world step it once, and each measures what it would alone", () => {
  for (const network of ["lan", "awful"] as const) {
    const [alone, shared] = [false, true].map((isShared) => {
      const { match, counted } = room(isShared, network);
      match.cut(0, { seconds: 3 });
      match.cut(1, { seconds: 12 });
      match.pause(2, { seconds: 20 });
      match.run({ seconds: 25 });
      counted.steps = 0;
      match.run({ seconds: 5 });
      // From a world that is a tick ahead, a bot learns sooner that it may stop repeating inputs.
      return {
        totals: match.clients.map(({ totals }) => ({ ...totals, upBytes: 0 })),
        steps: counted.steps,
      };
    });
    assertEquals(shared.totals, alone.totals, network);
    assertGreater(shared.totals[0].missedInputs, 0);
    // The server's 100 steps, and as many for each world of the bots'.
    assertGreater(alone.steps, 480);
    assertLess(shared.steps, 210);
  }
});

Deno.test("every bot notices when the shared world goes wrong, and they share a mended one", () => {
  const { match, counted } = room(true, "wifi");
  match.clients[0].confirmed!.state.sum++;
  match.run({ seconds: 3 });
  counted.steps = 0;
  match.run({ seconds: 5 });
  assertEquals(match.clients.map(({ totals }) => totals.desyncs), [1, 1, 1, 1]);
  assertLess(counted.steps, 210);
});

Deno.test("a bot that alone is sent a wrong hash or frame notices it", () => {
  for (const wrong of ["hash", "frame"]) {
    const { match } = room(true);
    // The others have taken each tick before this one does.
    match.clients[3].configure({ minSlackMs: 300 });
    match.run({ seconds: 10 });
    tapDown(match.peers[3], (messages) =>
      messages.map((it) => {
        if (it.type === "ack" && wrong === "hash") return { ...it, serverStateHash: 1 };
        const frames = it.type === "frames" && it.frames.map(() => Uint8Array.of(0xff));
        return frames && wrong === "frame" ? { ...it, frames } : it;
      }));
    match.run({ seconds: 0.1 });
    match.peers[3].tamperDown = undefined;
    match.run({ seconds: 3 });
    assertEquals(match.clients.map(({ totals }) => totals.desyncs), [0, 0, 0, 1], wrong);
    assertEquals(match.clients[3].status, "live");
  }
});

/** Whether a late joiner notices a flag, kept outside the world, that counts `ticks` after it joins. */
function findsHiddenFlag(bots: number, ticks: number, network: Network) {
  const flagged = new WeakSet();
  const game = defineGame({
    name: "hidden",
    version: 1,
    maxPlayers: 8,
    input: { move: input.axis() },
    state: { gold: field.int },
    step({ tick, state }) {
      if (tick === 60) flagged.add(state);
      if (tick >= 80 + ticks && flagged.has(state)) state.gold++;
    },
  });
  const options = { players: 0, tickRate: 20, network, cipher: plainCipher };
  const match = new Simulator(game, { ...options, client: { mode: "lockstep" } });
  const createRunner = shareWorlds(game, bots);
  for (let i = 0; i < 2; i++) {
    match.join({ bot: false }).createRunner = createRunner;
    match.run({ seconds: 4 });
  }
  match.run({ seconds: ticks / 20 });
  return match.clients.map(({ totals }) => totals.desyncs > 0);
}

Deno.test("a late joiner finds what a game keeps outside its world", () => {
  for (const network of ["lan", "mobile"] as const) {
    for (const [bots, ticks] of [[256, 0], [256, 10], [33, 15], [32, 0], [32, 200], [2, 60]]) {
      assertEquals(findsHiddenFlag(bots, ticks, network), [false, true], `${bots}, ${ticks}`);
    }
  }
});
