import { within } from "../../lobby/clock.ts";
import { systemClock } from "../system_clock.ts";
import type { RoomSummary } from "../../lobby/shard/messages.ts";
import type { MatchStore } from "../../lobby/store.ts";
import type { Config } from "./config.ts";
import { localShard, type ShardThread, workerShard } from "./shard_thread.ts";
import type { SocketShardConfig, SocketShardListener, ThreadReport } from "./socket_shard.ts";

const POLL_MS = 250;
/** A shard that has not answered, or not ticked, for this long has stopped. */
const STALL_MS = 2000;
/** How long a reader of `/metrics` or `/rooms` waits for a shard before going on without it. */
const ANSWER_MS = 1000;

/** A shard, and the last that was heard of it. */
export interface ShardHandle extends ShardThread {
  /** Whether it is keeping time, and could take another room. */
  readonly isAvailable: boolean;
  report: ThreadReport | undefined;
  /** The report that it has been asked for and has not given. */
  pending: { readonly askedMs: number; readonly done: Promise<void> } | undefined;
}

/** All of a server's shards: one in the main thread, or one in each worker. */
export class Shards {
  readonly all: readonly ShardHandle[];
  readonly #poller = setInterval(() => this.#poll(), POLL_MS);

  constructor(
    config: Config,
    store: MatchStore | undefined,
    listener: SocketShardListener,
    died: (error: Error) => void,
  ) {
    this.all = Array.from({ length: config.workers }, (_, index) => {
      const own = shardConfig(config, store, index);
      const thread = config.workers === 1
        ? localShard(config.game, own, listener)
        : workerShard({ gameUrl: config.gameUrl!, config: own }, listener, died);
      const shard: ShardHandle = {
        ...thread,
        report: undefined,
        pending: undefined,
        get isAvailable() {
          return !isStalled(shard) && !shard.report?.isOverloaded;
        },
      };
      return shard;
    });
  }

  /** Whether every shard is making its ticks. */
  get areTicking(): boolean {
    return this.all.every((shard) => !isStalled(shard));
  }

  /** The shard that a session's id names. */
  ofSession(session: number): ShardHandle {
    return this.all[session % this.all.length];
  }

  /** A report of each shard: a new one, or from one that is stuck its last. */
  async reports(): Promise<ThreadReport[]> {
    await within(systemClock, ANSWER_MS, this.#poll());
    return this.all.flatMap((shard) => shard.report ?? []);
  }

  /** The rooms of each shard that answers. */
  async summaries(): Promise<RoomSummary[]> {
    const asked = this.all.filter((shard) => !isStalled(shard))
      .map((shard) => within(systemClock, ANSWER_MS, shard.call("summaries")));
    return (await Promise.all(asked)).flatMap((rooms) => rooms ?? []);
  }

  /** Closes every room and socket, and ends the workers, also one that is stuck. */
  async stop(reason: "stopped" | "restarting", detail: string): Promise<void> {
    clearInterval(this.#poller);
    const stopped = Promise.allSettled(this.all.map((it) => it.call("stop", reason, detail)));
    await within(systemClock, 2 * STALL_MS, stopped);
    for (const shard of this.all) shard.terminate();
  }

  #poll(): Promise<unknown> {
    return Promise.all(this.all.map((shard) => {
      // One question at a time, so that nothing piles up before a stuck worker. A dead one never
      // answers, and so counts as stalled.
      shard.pending ??= {
        askedMs: performance.now(),
        done: shard.call("report").then((report) => {
          shard.report = report;
          shard.pending = undefined;
        }, () => {}),
      };
      return shard.pending.done;
    }));
  }
}

function isStalled({ pending, report }: ShardHandle): boolean {
  const silentMs = pending ? performance.now() - pending.askedMs : 0;
  return Math.max(silentMs, report?.overdueMs ?? 0) > STALL_MS;
}

function shardConfig(
  config: Config,
  store: MatchStore | undefined,
  index: number,
): SocketShardConfig {
  return {
    index,
    count: config.workers,
    tickRate: config.tickRate,
    maxLoad: config.maxLoadPercent / 100,
    maxStepMs: config.maxStepMs,
    udp: config.udp,
    records: store !== undefined,
    room: {
      redundancy: config.redundancy,
      faultReason: store?.resumesFaults ? "restarting" : "fault",
      holdTicks: config.holdTicks,
      stateEvery: config.stateEvery,
      keepSeatMs: config.keepSeatSeconds * 1000,
      ticketMs: config.ticketSeconds * 1000,
      maxSpectators: config.maxSpectators,
      datagramsPerSecond: config.maxDatagramsPerSecond,
      downloadBytesPerSecond: config.maxDownloadBytesPerSecond,
      commandsPerSecond: config.maxCommandsPerSecond,
    },
  };
}
