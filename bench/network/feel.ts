// What each kind of game gets from the options that suit it.
import type { ClientOptions, Schema } from "../../mod.ts";
import { plainCipher } from "../../net/simulator/plain_cipher.ts";
import type { Network } from "../../net/simulator/profiles.ts";
import { Simulator } from "../../net/simulator/simulator.ts";
import { ARENA, FOOTBALL, measureGuesses, type Subject } from "./guesses.ts";
import { horde } from "./horde.ts";
import { mean, recordDelays, WARM_UP_SECONDS } from "./match.ts";
import { meanOverSeeds, type Sweep } from "./sweep.ts";
import { printTable } from "./table.ts";

const NETWORKS = ["wifi", "mobile"] as const;
const UNITS = 1000, STRATEGY_HZ = 20;

/** Prints a table each for a fighter, a shooter and a strategy game. */
export function reportFeel(sweep: Sweep): void {
  reportRollback("A fighter: football at 60 Hz", sweep, FOOTBALL);
  reportRollback("A shooter: the arena at 60 Hz", sweep, ARENA);
  printTable(`A strategy game: ${UNITS} units in lockstep at ${STRATEGY_HZ} Hz`, [
    ["Link", "Input to showing, ms", "Stalls, %", "Bytes down a second"],
    ...NETWORKS.map((network) => {
      const got = meanOverSeeds(sweep, (seed) => measureLockstep(network, sweep.seconds, seed));
      return [network, got.delayMs, got.stall, got.downBytes];
    }),
  ]);
}

function reportRollback<T extends Schema>(title: string, sweep: Sweep, subject: Subject<T>): void {
  const row = (network: Network, inputDelay: ClientOptions["inputDelay"]): number[] => {
    const { seconds } = sweep, client = { inputDelay };
    const trial = { network, client, seconds, tickRate: 60, watchesFeel: true };
    const got = meanOverSeeds(sweep, (seed) => measureGuesses(subject, trial, seed));
    return [got.inputDelayMs, got.errorCm, got.errorP95Cm, got.cancelled];
  };
  printTable(title, [
    ["Link", "`inputDelay`", "Delay, ms", "Error, cm", "95th percentile", "Events cancelled, %"],
    ...NETWORKS.flatMap((network) =>
      ([0, "auto"] as const).map((delay) => [network, delay, ...row(network, delay)])
    ),
  ]);
}

function measureLockstep(network: Network, seconds: number, seed: number) {
  const game = horde({ units: UNITS, kind: "rows", covers: "all" });
  const match = new Simulator(game, {
    ...{ network, seed, tickRate: STRATEGY_HZ, players: game.maxPlayers, cipher: plainCipher },
    client: { mode: "lockstep" },
  });
  match.run({ seconds: WARM_UP_SECONDS });
  match.startMeasuring();
  const delaysMs = match.clients.map(recordDelays);
  match.run({ seconds });
  const { stallRate, downBytesPerSecond } = match.report();
  return { delayMs: mean(delaysMs.flat()), stall: 100 * stallRate, downBytes: downBytesPerSecond };
}
