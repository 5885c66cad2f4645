// The main thread's handle on a shard, whether that runs in this thread or in a worker.
import type { Rules } from "../../../engine/game/rules.ts";
import { RunError } from "../errors.ts";
import { SocketShard, type SocketShardConfig, type SocketShardListener } from "./socket_shard.ts";

type Method = keyof SocketShard;
type Result<M extends Method> = Promise<Awaited<ReturnType<SocketShard[M]>>>;

/** A shard's methods, called in order. */
export interface ShardThread {
  call<M extends Method>(method: M, ...args: Parameters<SocketShard[M]>): Result<M>;
  /** `SocketShard.tunnel`, without the cost of an answer. */
  tunnel(tunnel: number, datagram: Uint8Array): void;
  terminate(): void;
}

/** To a worker: its first message, and then each call. One with no `id` gets no answer. */
export type ToWorker =
  | { readonly gameUrl: string; readonly config: SocketShardConfig }
  | { readonly id?: number; readonly method: Method; readonly args: unknown[] };

/** From a worker: an event, or an answer. */
export type FromWorker =
  | { readonly event: keyof SocketShardListener; readonly args: unknown[] }
  | { readonly id: number; readonly value?: unknown; readonly error?: ErrorFacts };

/** An error's name does not survive a structured clone, so it travels as data. */
export interface ErrorFacts {
  readonly name: string;
  readonly message: string;
  readonly stack?: string;
}

/** Posts all that is sent in one turn as one message, since each costs tens of microseconds. */
export function batched<T>(post: (batch: T[]) => void): (message: T) => void {
  const batch: T[] = [];
  return (message) => {
    if (batch.push(message) === 1) queueMicrotask(() => post(batch.splice(0)));
  };
}

/** A shard in this thread. */
export function localShard(
  game: Rules,
  config: SocketShardConfig,
  listener: SocketShardListener,
): ShardThread {
  const shard = new SocketShard(game, config, listener);
  return {
    call: async (method, ...args) => await Reflect.apply(shard[method], shard, args),
    tunnel: (tunnel, datagram) => shard.tunnel(tunnel, datagram),
    terminate() {},
  };
}

/** A shard in a new worker. If that dies, `died` is called and every call fails. */
export function workerShard(
  start: { readonly gameUrl: string; readonly config: SocketShardConfig },
  listener: SocketShardListener,
  died: (error: Error) => void,
): ShardThread {
  const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  const post = batched<ToWorker>((batch) => worker.postMessage(batch));
  const waiting = new Map<number, PromiseWithResolvers<unknown>>();
  let nextId = 0, death: Error | undefined;
  const end = (error: Error): void => {
    death ??= error;
    worker.terminate();
    for (const { reject } of waiting.values()) reject(error);
    waiting.clear();
  };

  worker.onmessage = ({ data }: MessageEvent<FromWorker[]>) => {
    for (const message of data) {
      if ("event" in message) {
        Reflect.apply(listener[message.event]!, listener, message.args);
        continue;
      }
      if (message.error) waiting.get(message.id)?.reject(Object.assign(new Error(), message.error));
      else waiting.get(message.id)?.resolve(message.value);
      waiting.delete(message.id);
    }
  };
  worker.onerror = (event) => {
    event.preventDefault();
    end(new RunError(`Worker ${start.config.index} died: ${event.message}`));
    died(death!);
  };
  post(start);

  return {
    call<M extends Method>(method: M, ...args: unknown[]): Result<M> {
      if (death) return Promise.reject(death);
      const answer = Promise.withResolvers<unknown>();
      waiting.set(nextId, answer);
      post({ id: nextId++, method, args });
      return answer.promise as Result<M>;
    },
    tunnel: (tunnel, datagram) => post({ method: "tunnel", args: [tunnel, datagram.slice()] }),
    terminate: () => end(new Error("The worker has been stopped.")),
  };
}
