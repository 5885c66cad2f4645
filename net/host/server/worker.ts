// A worker thread: one shard, called by messages.
import { rulesOf } from "../../../engine/game/rules.ts";
import { oneLine, RunError } from "../errors.ts";
import { batched, type FromWorker, type ToWorker } from "./shard_thread.ts";
import { SocketShard, type SocketShardListener } from "./socket_shard.ts";

const scope = self as unknown as Pick<Worker, "postMessage" | "onmessage">;
const post = batched<FromWorker>((batch) => scope.postMessage(batch));
const listener = new Proxy({} as SocketShardListener, {
  get: (_, event: keyof SocketShardListener) => (...args: unknown[]) => post({ event, args }),
});
let loading: Promise<SocketShard>;

scope.onmessage = ({ data }: MessageEvent<ToWorker[]>) => {
  for (const message of data) {
    if ("gameUrl" in message) {
      loading = import(message.gameUrl).then(
        (module) => new SocketShard(rulesOf(module.default), message.config, listener),
        (error) => Promise.reject(new RunError(`A worker cannot load the game: ${oneLine(error)}`)),
      );
      // The first call reports a failure, and may come after it.
      loading.catch(() => {});
    } else answer(message);
  }
};

async function answer({ id, method, args }: Extract<ToWorker, { args: unknown }>): Promise<void> {
  try {
    const shard = await loading;
    const value = await Reflect.apply(shard[method], shard, args);
    if (id !== undefined) post({ id, value });
  } catch (error) {
    if (id === undefined) throw error;
    const { name, message, stack } = error instanceof Error ? error : new Error(String(error));
    post({ id, error: { name, message, stack } });
  }
}
