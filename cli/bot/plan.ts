import { MIN_SECRET_LENGTH } from "../../net/lobby/secret.ts";
import { UsageError } from "../command/mod.ts";
import type { BotFlags } from "./flags.ts";

/** Without `--ramp`, 100 bots join in a second. */
const JOIN_INTERVAL_MS = 10;

/** What every thread of a run is told. */
export interface Plan
  extends
    Pick<BotFlags, "server" | "bots" | "room" | "mode" | "catchUp" | "transport" | "network"> {
  /** Sets this run's players apart from another's, even one with the same seed. */
  readonly id: string;
  readonly seed: number;
  readonly threads: number;
  readonly rampMs: number;
  readonly warmupMs: number;
  /** `Infinity` for a run that ends on a signal. */
  readonly durationMs: number;
  /** `Infinity` for a run without churn. */
  readonly churnEveryMs: number;
  /** Whether the bots keep their seats at the end. */
  readonly keepsSeats: boolean;
  /** Whether they stay for a room's next match. If not, newcomers take their places. */
  readonly rematch: boolean;
  /** What the bots sign their admissions with. */
  readonly secret: string | undefined;
  /** The data of those admissions, dealt to the bots in turn. It may be empty. */
  readonly admissionData: readonly string[];
}

/** Checks the flags against each other. Throws a `UsageError` if they make no run. */
export function planRun(flags: BotFlags, secret: string | undefined): Plan {
  const { server, bots, room, mode, catchUp, transport, network, ramp, duration } = flags;
  const durationMs = (duration ?? Infinity) * 1000;
  const rampMs = ramp === undefined
    ? Math.min((bots - 1) * JOIN_INTERVAL_MS, durationMs / 2)
    : ramp * 1000;
  if (rampMs >= durationMs) {
    throw new UsageError(`--ramp ${ramp} leaves nothing of --duration ${duration}. Run longer.`);
  }
  if (secret !== undefined && secret.length < MIN_SECRET_LENGTH) {
    throw new UsageError(
      `TICKWIRE_SECRET needs at least ${MIN_SECRET_LENGTH} characters. Give it the server's.`,
    );
  }
  if (flags.admissionData.length > 0 && secret === undefined) {
    throw new UsageError(
      "--admission-data needs a secret, since a server takes data only from a signed admission. " +
        "Set the same TICKWIRE_SECRET for the server and the bots.",
    );
  }
  const leftMs = durationMs - rampMs;
  return {
    ...{ server, bots, room, mode, catchUp, transport, network, rampMs, durationMs, secret },
    admissionData: flags.admissionData,
    id: crypto.randomUUID().slice(0, 8),
    seed: flags.seed ?? Math.random() * 2 ** 31 | 0,
    threads: Math.min(flags.workers, bots),
    warmupMs: flags.warmup * 1000 < leftMs ? flags.warmup * 1000 : leftMs / 2,
    churnEveryMs: flags.churn ? flags.churnEvery * 1000 : Infinity,
    rematch: flags.rematch,
    keepsSeats: flags.session !== undefined,
  };
}
