// A slow device in the arena: with a budget, and as a client of release 1 fared.
import arena from "../../games/arena/mod.ts";
import { summarize } from "../../net/client/stats.ts";
import type { Peer } from "../../net/simulator/peer.ts";
import { plainCipher } from "../../net/simulator/plain_cipher.ts";
import type { ProfileName } from "../../net/simulator/profiles.ts";
import { Simulator } from "../../net/simulator/simulator.ts";
import { mean } from "./match.ts";
import { printTable } from "./table.ts";

const WARM_UP_SECONDS = 5, OTHERS = 3;
/** A cost that changes in play does so this often. */
const SPELL_SECONDS = 15;

type Trial = readonly [network: ProfileName, tickRate: number, stepCostsMs: readonly number[]];

// deno-fmt-ignore
const TRIALS: readonly Trial[] = [
  ["mobile", 20, [0]], ["mobile", 20, [8]], ["mobile", 20, [30]], ["mobile", 20, [45]],
  ["mobile", 20, [2, 30]], ["mobile", 60, [3]], ["mobile", 60, [12]], ["wifi", 20, [30]],
  ["awful", 20, [0]], ["awful", 20, [30]],
];

export function reportBudget({ seeds, seconds }: { seeds: number; seconds: number }): void {
  const rows = TRIALS.map((trial) => {
    const [network, tickRate, costs] = trial;
    const [old, now] = [true, false].map((isRelease1) =>
      Array.from({ length: seeds }, (_, i) => measure(trial, { seed: i + 1, seconds, isRelease1 }))
    );
    const both = (key: "missed" | "roundTripMs" | "busy"): number[] =>
      [old, now].map((runs) => mean(runs.map((run) => run[key])));
    const states = [...new Set(now.flatMap((run) => run.states))].join(", ");
    const setting = [network, tickRate, costs.join(" and ")];
    return [...setting, ...both("missed"), ...both("roundTripMs"), ...both("busy"), states];
  });
  const heads = ["Missed %", "Round trip", "Busy %"].flatMap((it) => [`${it}, release 1`, "Now"]);
  printTable("One slow rollback client among four", [
    ["Link", "Hz", "Step, ms", ...heads, "Budget"],
    ...rows,
  ]);
}

function measure(
  [network, tickRate, costs]: Trial,
  { seed, seconds, isRelease1 }: { seed: number; seconds: number; isRelease1: boolean },
) {
  const match = new Simulator(arena, { players: 0, network, tickRate, seed, cipher: plainCipher });
  for (let i = 0; i < OTHERS; i++) match.join({ client: { mode: "lockstep" } });
  const client = match.join({ stepCostMs: costs[0] }), peer = match.peers[OTHERS];
  if (isRelease1) actAsRelease1(peer as Peer<never>, match);
  match.run({ seconds: WARM_UP_SECONDS });
  match.startMeasuring();
  const roundTrips: number[] = [], states = new Set<string>();
  let busyMs = 0;
  for (let second = 0; second < seconds; second++) {
    const stepCostMs = costs[Math.floor(second / SPELL_SECONDS) % costs.length];
    const { steps } = client.totals;
    match.setStepCost(OTHERS, stepCostMs);
    match.run({ seconds: 1 });
    busyMs += (client.totals.steps - steps) * stepCostMs;
    roundTrips.push(client.network.roundTripMs);
    states.add(client.budget!.state);
  }
  return {
    missed: 100 * summarize([{ totals: client.totals, warm: peer.warm }]).missedInputRate,
    roundTripMs: mean(roundTrips),
    busy: busyMs / seconds / 10,
    states: [...states],
  };
}

/** It times no steps, takes a datagram to have come when it is read, and sends after stepping. */
function actAsRelease1(peer: Peer<never>, match: { readonly nowMs: number }): void {
  const { client } = peer, { update, receive } = client, held: Uint8Array[] = [];
  client.timeWith(() => 0);
  client.receive = (datagram, nowMs) => receive.call(client, datagram, nowMs);
  peer.tamperUp = (datagram) => void held.push(datagram);
  client.update = (nowMs) => {
    const { steps } = client.totals;
    update.call(client, nowMs);
    const sentMs = match.nowMs + (client.totals.steps - steps) * peer.stepCostMs;
    for (const datagram of held.splice(0)) peer.up.send(datagram, sentMs);
  };
}
