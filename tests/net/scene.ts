// Sets the scene for a test of the netcode, and checks what must hold after every one.
import { assert, assertEquals, assertGreater } from "@std/assert";
import type { Game, Schema } from "../../mod.ts";
import type { ClientOptions } from "../../net/client/options.ts";
import { plainCipher } from "../../net/simulator/plain_cipher.ts";
import { Simulator, type SimulatorOptions } from "../../net/simulator/simulator.ts";
import { runners } from "../support/runners.ts";

/** A match of `game` that has been live for three seconds. Its datagrams are readable. */
export function warmMatch<T extends Schema>(game: Game<T>, options: SimulatorOptions = {}) {
  const match = new Simulator(game, { cipher: plainCipher, ...options });
  assert(match.run({ seconds: 10, until: () => allLive(match) }), "Not everyone got in.");
  match.run({ seconds: 3 });
  match.startMeasuring();
  return match;
}

/** The same for runners, who stand still until the test moves them. */
export function scene(options: SimulatorOptions = {}) {
  return warmMatch(runners, { bots: false, ...options });
}

export function allLive<T extends Schema>(match: Simulator<T>) {
  return match.clients.every((client) => client.status === "live");
}

/** Runs until a client is live, and returns how many seconds that took. */
export function secondsUntilLive<T extends Schema>(match: Simulator<T>, index: number) {
  const startMs = match.nowMs, until = () => match.clients[index].status === "live";
  assert(match.run({ seconds: 30, until }), `Client ${index} is ${match.clients[index].status}.`);
  return (match.nowMs - startMs) / 1000;
}

/** Runs to the moment at which the server has made `ticks` more. */
export function runTicks<T extends Schema>(match: Simulator<T>, ticks: number) {
  const tick = match.world.tick + ticks;
  match.run({ seconds: 3600, until: () => match.world.tick >= tick });
}

/** How much of a client's total has come since measuring began. */
export function since<T extends Schema>(
  match: Simulator<T>,
  index: number,
  total: keyof Simulator["peers"][0]["warm"],
) {
  return match.clients[index].totals[total] - match.peers[index].warm[total];
}

/** Everyone is in their own seat, and goes on agreeing with the server. */
export function assertSound<T extends Schema>(match: Simulator<T>) {
  const checked = match.clients.map((client) => client.totals.hashChecks);
  match.run({ seconds: 1 });
  match.clients.forEach(({ status, totals }, i) => {
    assertEquals([i, status, totals.desyncs, totals.seatsLost], [i, "live", 0, 0]);
    assertGreater(totals.hashChecks, checked[i]);
  });
  assertEquals(match.counters.violations, 0);
}

export function testBothModes(name: string, body: (client: Pick<ClientOptions, "mode">) => void) {
  for (const mode of ["rollback", "lockstep"] as const) {
    Deno.test(`${name} (${mode})`, () => body({ mode }));
  }
}
