// Scenes of a long download, for the suite's few cases and for the sweep.
import { assert, assertEquals, assertLessOrEqual } from "@std/assert";
import type { Seated } from "../../net/client/seated.ts";
import { plainCipher } from "../../net/simulator/plain_cipher.ts";
import { type ProfileName, PROFILES } from "../../net/simulator/profiles.ts";
import type { JoinOptions } from "../../net/simulator/simulated_match.ts";
import { Simulator, type SimulatorOptions } from "../../net/simulator/simulator.ts";
import { bulky } from "./bulky.ts";

export function link(profile: ProfileName, kbits?: number) {
  return { ...PROFILES[profile], bitsPerSecond: kbits && kbits * 1000 };
}

/** A match with a State of about `kB`, and a client that has just asked to join it. */
export function lateJoin(kB: number, join: JoinOptions, options: SimulatorOptions = {}) {
  const match = new Simulator(bulky(Math.ceil(kB * 1000 / 80)), {
    ...{ players: 0, tickRate: 10, cipher: plainCipher, client: { mode: "lockstep" } },
    ...options,
  });
  match.run({ seconds: 0.5 });
  // A room that has only spectators closes, so a seat is reserved.
  if (join.spectate) {
    const player = { id: "absent", name: "", data: "" };
    match.requestTicket({ player, ticket: undefined }, () => {});
  }
  return { match, client: match.join(join) as Seated };
}

type Match = ReturnType<typeof lateJoin>["match"];

export function runToShare(match: Match, client: Seated, share: number) {
  const until = () =>
    !!client.download && client.download.receivedBytes > share * client.download.totalBytes;
  assert(match.run({ seconds: 600, until }), `It stays at ${client.progress}.`);
}

/** It gets in on the State that it has begun, with a download that never goes back, and plays. */
export function assertGetsIn(match: Match, client: Seated, seconds: number, scene = "") {
  const { statesApplied, desyncs } = client.totals;
  let received = 0, progress = 0;
  const until = () => {
    if (client.download) {
      assertLessOrEqual(received, received = client.download.receivedBytes, scene);
      if (client.status !== "live") assertLessOrEqual(progress, progress = client.progress, scene);
    }
    const hasState = client.totals.statesApplied > statesApplied;
    return (hasState && client.status === "live" &&
      client.confirmed!.tick > match.world.tick - 60) ||
      !!client.closed;
  };
  match.run({ seconds, until });
  assertEquals([client.status, client.closed, client.totals.statesApplied], [
    "live",
    undefined,
    statesApplied + 1,
  ], scene);
  const { hashChecks } = client.totals;
  match.run({ seconds: 10, until: () => client.totals.hashChecks > hashChecks + 3 });
  assert(client.totals.hashChecks > hashChecks + 3, scene);
  assertEquals(
    [client.totals.desyncs, match.counters.violations],
    [desyncs, client.totals.desyncs],
    scene,
  );
}
