// One simulated arena match, and all that is measured in it.
import arena from "../../games/arena/mod.ts";
import { fx, type Schema, type Seated } from "../../mod.ts";
import { summarize } from "../../net/client/stats.ts";
import { plainCipher } from "../../net/simulator/plain_cipher.ts";
import type { Network } from "../../net/simulator/profiles.ts";
import { Simulator } from "../../net/simulator/simulator.ts";

type Arena = typeof arena.schema;

export const WARM_UP_SECONDS = 5;

export interface Trial {
  readonly network: Network;
  readonly tickRate: number;
  readonly redundancy: number | "auto";
  readonly seconds: number;
}

/** Rates are percentages. Where both modes have a figure, this is the worse of them. */
export type Figures = Record<
  | "missed"
  | "lockstepStall"
  | "rollbackStall"
  | "leadTicks"
  | "bufferTicks"
  | "inputRedundancy"
  | "frameRedundancy"
  | "upBytes"
  | "downBytes"
  | "delayMs"
  | "delaySpreadTicks"
  | "rollbacksPerSecond"
  | "correctionCm"
  | "faults",
  number
>;

/** Plays 8 bots, four in each mode. */
export function measureMatch(trial: Trial, seed: number): Figures {
  const { network, tickRate, redundancy, seconds } = trial;
  const options = { network, tickRate, seed, room: { redundancy }, cipher: plainCipher };
  const match = new Simulator(arena, { ...options, players: 0 });
  for (let i = 0; i < 8; i++) match.join({ client: { mode: i % 2 ? "lockstep" : "rollback" } });
  match.run({ seconds: WARM_UP_SECONDS });
  match.startMeasuring();

  const [rollback, lockstep] = [0, 1].map((mode) => match.peers.filter((_, i) => i % 2 === mode));
  const delays = lockstep.map(({ client }) => recordDelays(client));
  const corrections = rollback.map(({ client }) => recordCorrections(client));
  match.run({ seconds });

  const [predicting, waiting] = [rollback, lockstep].map((peers) =>
    summarize(peers.map(({ client, warm }) => ({ totals: client.totals, warm })))
  );
  const worse = (key: keyof typeof waiting): number => Math.max(predicting[key], waiting[key]);
  const spreads = delays.map((each) => quantile(each, 0.95) - quantile(each, 0.05));
  const rollbacks = rollback.map(({ client, warm }) => client.totals.rollbacks - warm.rollbacks);
  return {
    missed: 100 * worse("missedInputRate"),
    lockstepStall: 100 * waiting.stallRate,
    rollbackStall: 100 * predicting.stallRate,
    leadTicks: worse("leadTicks"),
    bufferTicks: waiting.bufferTicks,
    inputRedundancy: worse("inputRedundancy"),
    frameRedundancy: worse("frameRedundancy"),
    upBytes: worse("upBytesPerSecond"),
    downBytes: worse("downBytesPerSecond"),
    delayMs: mean(delays.flat()),
    delaySpreadTicks: mean(spreads) * tickRate / 1000,
    rollbacksPerSecond: mean(rollbacks) / seconds,
    correctionCm: 100 * mean(corrections.flat()),
    faults: match.report().desyncs + match.report().seatsLost,
  };
}

export function mean(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / (values.length || 1);
}

export function quantile(values: number[], share: number): number {
  return Float64Array.from(values).sort()[Math.floor(share * (values.length - 1))];
}

/** In lockstep a tick is shown when it is confirmed. */
export function recordDelays<T extends Schema>(client: Seated<T>): number[] {
  const delaysMs: number[] = [];
  client.on("confirmation", ({ delayMs }) => delaysMs.push(delayMs));
  return delaysMs;
}

/** For each rollback, how far it moved the tank that it moved most, in metres. */
function recordCorrections(client: Seated<Arena>): number[] {
  const distances: number[] = [];
  client.on("rollback", ({ before, after }) => {
    let most = 0;
    for (const { seat } of after.players) {
      const was = before.state.tanks.at(seat), is = after.state.tanks.at(seat)!;
      if (was?.lives !== is.lives) continue;
      const dx = fx.sub(is.position.x, was.position.x), dy = fx.sub(is.position.y, was.position.y);
      most = Math.max(most, Math.hypot(fx.toFloat(dx), fx.toFloat(dy)));
    }
    distances.push(most);
  });
  return distances;
}
