import { assert, assertEquals, assertGreater, assertLess } from "@std/assert";
import { shooter } from "../../bench/network/shooter.ts";
import { measureShots } from "../../bench/network/shots.ts";
import { InputBuffer } from "../../net/room/input_buffer.ts";
import { PROFILES } from "../../net/simulator/profiles.ts";
import { assertSound, warmMatch } from "./scene.ts";

const network = { ...PROFILES.mobile, delayMs: 75 }, client = { mode: "lockstep" };

Deno.test("at 150 ms, hits on the shooter's screen count, as few do without compensation", () => {
  const share = (mode, limitMs, seconds) => {
    const { counted, seenHits } = measureShots(
      { network, tickRate: 30, mode, limitMs, seconds },
      1,
    );
    return counted / seenHits;
  };
  // Of 130 hits, too few to tell 97% from 99%. The benchmark has thousands.
  for (const mode of ["Lockstep", "Own hero predicted"]) assertGreater(share(mode, 500, 15), 0.95);
  assertLess(share("Lockstep", undefined, 5), 0.5);
});

Deno.test("a bot at a client is taken to have seen the whole tick that it read", () => {
  const match = warmMatch(shooter(500), { network: { delayMs: 75 }, tickRate: 20, client });
  const targets = [];
  match.clients[0].on("event", ({ data }) => targets.push(data.target));
  match.run({ seconds: 5 });
  assertGreater(targets.length, 25);
  assertEquals(targets.filter((target) => target < 0), []);
  match.clients[0].on("event", ({ data }) => assertEquals(data.lagMs % 50, 0));
  assertSound(match);
});

Deno.test("a client that lies about its picture gains no more than the limit", () => {
  for (const claimMs of [200, 201, 255]) {
    const match = warmMatch(shooter(200), { network: "lan", tickRate: 20 }), lags = [];
    const { stamper } = match.clients[0].party.members[0].inputs,
      stamp = stamper.stamp.bind(stamper);
    stamper.stamp = (...given) => stamp(...given).slice().fill(claimMs, -2, -1);
    match.clients[1].on(
      "event",
      ({ stage, data }) => stage === "confirmed" && lags.push(data.lagMs),
    );
    match.run({ seconds: 2 });
    assertEquals(Math.max(...lags) === 200, claimMs === 200, `claiming ${claimMs} ms`);
    assert(lags.every((ms) => ms <= 200));
    assertEquals(match.counters.violations > 0, claimMs > 200);
  }
});

Deno.test("a tap whose input was missed keeps its aim and its picture, within the limit", () => {
  const format = shooter(200).input, tickMs = 20, PRESS = 2;
  for (let missed = 1; missed <= 8; missed++) {
    for (let tapTick = 2; tapTick <= missed + 2; tapTick++) {
      const buffer = new InputBuffer(format, tickMs), words = new Int32Array(format.size);
      const inputOf = (tick) =>
        Int32Array.of(0, 0, 10 * tick, tick >= tapTick ? PRESS : 0, 100 + tick, 90);
      buffer.store(1, inputOf(1), 0);
      buffer.take(1, words, 0);
      const now = missed + 2, lagMs = 100 + tapTick + (now - tapTick) * tickMs;
      for (let tick = 2; tick <= now; tick++) buffer.store(tick, inputOf(tick), now - 1);
      assert(buffer.take(now, words, 0));
      const limited = Math.min(lagMs, 200), leadMs = limited - Math.min(lagMs - 90, 200);
      assertEquals([...words], [0, 0, 10 * tapTick, PRESS, limited, leadMs]);
    }
  }
});

Deno.test("input delay counts as lag, and an idle player's lag causes few rollbacks", () => {
  const options = { network: "wifi", bots: false, client: { inputDelay: 4 } };
  const match = warmMatch(shooter(500), options), [own, other] = match.clients;
  match.peers[0].frameMs = 1000 / 31;
  match.run({ seconds: 1 });
  const { rollbacks } = other.totals;
  match.run({ seconds: 4 });
  assertLess(other.totals.rollbacks - rollbacks, 4);
  const { lagMs } = match.world.lagCompensation.seenBy({ seat: own.seat });
  assert(lagMs > 4000 / 60 && lagMs < 4000 / 60 + 50, `${lagMs} ms`);
});
