import type { Random } from "../../../engine/math/random.ts";
import type { Clock } from "../../lobby/clock.ts";
import type { Registry } from "../../lobby/fleet/registry.ts";
import { RegistryModel } from "./registry_model.ts";

type Command = Exclude<keyof Registry, "connect" | "close">;

interface Restart {
  readonly downMs: number;
  readonly isEmpty?: boolean;
  readonly snapshot?: RegistryModel;
}

/** One machine's way to the registry. */
export class RegistryLine {
  /** Until then, what is sent or answered is lost, and its connection with it. */
  cutUntilMs = -Infinity;
  /** Whether the machine hears of that at once, or by its own timeout. */
  isCutSilently = false;
}

/** A fleet's registry in memory, which is some way off, and can hang, go down and lose its data. */
export class SimulatedRegistry {
  model: RegistryModel;
  /** The longest that a command or its answer is on its way. */
  maxDelayMs = 2;
  /** Until then, commands wait. They run afterwards, even if their senders have given up. */
  hungUntilMs = -Infinity;
  /** Until then, it refuses every command, as a replica does, or a Redis whose disk is full. */
  readOnlyUntilMs = -Infinity;
  readonly #clock: Clock;
  readonly #random: Random;
  #downUntilMs = -Infinity;
  /** A connection does not outlive a restart. */
  #restarts = 0;

  constructor(clock: Clock, random: Random) {
    this.#clock = clock;
    this.#random = random;
    this.model = new RegistryModel(() => clock.now());
  }

  /** Drops every connection, and comes back after `downMs`: with all its data, none, or a `snapshot`. */
  restart({ downMs, isEmpty = false, snapshot = this.model }: Restart): void {
    const { maxBytes } = this.model;
    this.#restarts++;
    this.#downUntilMs = this.#clock.now() + downMs;
    this.model = isEmpty ? new RegistryModel(() => this.#clock.now()) : snapshot.snapshot();
    this.model.maxBytes = maxBytes;
  }

  /** A connection for a process. Its commands outlive it, but it hears only while `clock` runs. */
  dial(line: RegistryLine, clock: Clock): Registry {
    const restarts = this.#restarts, waiting = new Set<(error: Error) => void>();
    let isBroken = false, isClosed = false;
    const close = (): void => {
      isClosed = true;
      for (const reject of waiting) reject(new Error("the connection was lost"));
      waiting.clear();
    };
    const getsThrough = (): boolean => {
      const nowMs = this.#clock.now(), isCut = nowMs < line.cutUntilMs;
      isBroken ||= isCut || nowMs < this.#downUntilMs || restarts !== this.#restarts;
      if (isBroken && !(isCut && line.isCutSilently)) clock.after(0, close);
      return !isBroken;
    };
    const up = this.#inOrder(this.#clock), down = this.#inOrder(clock);
    const send = (run: () => unknown): Promise<unknown> =>
      new Promise((resolve, reject) => {
        waiting.add(reject);
        if (isClosed) return close();
        up(() => {
          if (!getsThrough()) return;
          const answer = new Promise((give) => give(run()));
          answer.catch(() => {});
          down(() => getsThrough() && waiting.delete(reject) && resolve(answer));
        });
      });
    const command = (name: Command) => (...args: unknown[]) => {
      // The sender goes on changing what it has named, as it cannot change bytes on a wire.
      const sent = args.map(asSent);
      return send(() => {
        if (this.#clock.now() < this.readOnlyUntilMs) throw new Error("READONLY");
        return Reflect.apply(this.model[name], this.model, sent);
      });
    };
    const own = { connect: () => send(() => {}), close };
    return new Proxy(own as unknown as Registry, {
      get: (_, name) => own[name as keyof typeof own] ?? command(name as Command),
    });
  }

  /** One direction of a connection. */
  #inOrder(clock: Clock): (deliver: () => void) => void {
    const queue: (() => void)[] = [];
    const deliverNext = (): void => {
      const waitMs = this.hungUntilMs - clock.now();
      if (waitMs > 0) clock.after(waitMs + 1, deliverNext);
      else queue.shift()!();
    };
    return (deliver) => {
      queue.push(deliver);
      clock.after(this.#random.float() * this.maxDelayMs, deliverNext);
    };
  }
}

/** A copy of an argument's data. Bytes are shared, since no one changes those. */
function asSent(value: unknown): unknown {
  if (typeof value !== "object" || value === null || value instanceof Uint8Array) return value;
  if (Array.isArray(value)) return value.map(asSent);
  return Object.fromEntries(Object.entries(value).map(([name, part]) => [name, asSent(part)]));
}
