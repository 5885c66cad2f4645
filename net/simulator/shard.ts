import type { Random } from "../../engine/math/random.ts";
import type { Clock } from "../lobby/clock.ts";
import type { HostedRoom } from "../lobby/shard/hosted_room.ts";
import type { RemoteShard, ShardCalls, ShardListener } from "../lobby/shard/messages.ts";
import { Shard, type ShardSetup } from "../lobby/shard/shard.ts";
import type { System } from "../lobby/system.ts";
import type { Path } from "../room/address_check.ts";
import { SOCKET_QUEUE } from "./peer.ts";
import { SimulatedThread } from "./thread.ts";

type Calls = ShardCalls & Pick<Shard, "stop">;

/** A shard on a thread of its own: what passes between it and the lobby takes a while. */
export class SimulatedShard implements RemoteShard {
  readonly thread: SimulatedThread;
  readonly #clock: Clock;
  #queued = 0;
  readonly #shard: UnboundShard;
  readonly #down: Channel;
  readonly #up: Channel;

  constructor(setup: Omit<ShardSetup, "system"> & { system: System }, maxDelayMs: number) {
    const { clock, random } = setup.system, thread = this.thread = new SimulatedThread(clock);
    this.#clock = clock;
    this.#down = new Channel(thread, random, maxDelayMs);
    this.#up = new Channel(thread, random, maxDelayMs);
    const listener = new Proxy({} as ShardListener, {
      get: (_, event: keyof ShardListener) => (...args: unknown[]) =>
        this.#up.post(() => Reflect.apply(setup.listener[event], setup.listener, args)),
    });
    const system = { ...setup.system, clock: thread, watchdog: thread, cpuMs: () => thread.cpuMs };
    this.#shard = new UnboundShard({ ...setup, listener, system });
  }

  get isAvailable(): boolean {
    return !this.#shard.report().isOverloaded;
  }

  /** The rooms that are making ticks. */
  get rooms(): HostedRoom[] {
    return this.#shard.openRooms();
  }

  /** Sessions that have been opened and have not ended. */
  get sessions(): number {
    return this.#shard.sessions;
  }

  call<M extends keyof Calls>(method: M, ...args: Parameters<Calls[M]>): Promise<never> {
    return new Promise((resolve, reject) =>
      this.#down.post(() => {
        const fail = (error: unknown): void => this.#up.post(() => reject(error));
        const answer = (value: unknown): void => this.#up.post(() => resolve(value as never));
        const run = async () => await Reflect.apply(this.#shard[method], this.#shard, args);
        run().then(answer, fail);
      })
    );
  }

  receive(datagram: Uint8Array, path: Path): void {
    const { thread } = this, { address } = path;
    const send = (reply: Uint8Array): void => {
      if (thread.busyMs === 0) return path.send(reply);
      const copy = reply.slice();
      this.#clock.after(thread.busyMs, () => path.send(copy));
    };
    const read = (bytes: Uint8Array) =>
      this.#shard.roomFor(bytes)?.receive(bytes, { address, send }, false);
    if (thread.busyMs === 0) return read(datagram);
    if (this.#queued === SOCKET_QUEUE) return;
    const copy = datagram.slice();
    this.#queued++;
    thread.whenFree(() => {
      this.#queued--;
      read(copy);
    });
  }
}

class UnboundShard extends Shard {
  sessions = 0;

  protected attach(): number {
    this.sessions++;
    return 0;
  }

  protected detach(): void {
    this.sessions--;
  }
}

/** Delivers in order, each after a random delay. */
class Channel {
  readonly #clock: Clock;
  readonly #random: Random;
  readonly #maxDelayMs: number;
  readonly #queue: (() => void)[] = [];

  constructor(clock: Clock, random: Random, maxDelayMs: number) {
    this.#clock = clock;
    this.#random = random;
    this.#maxDelayMs = maxDelayMs;
  }

  post(deliver: () => void): void {
    this.#queue.push(deliver);
    this.#clock.after(this.#random.float() * this.#maxDelayMs, () => this.#queue.shift()!());
  }
}
