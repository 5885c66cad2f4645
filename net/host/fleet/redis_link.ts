import { Buffer } from "node:buffer";
import { createClient, RESP_TYPES } from "redis";
import { within } from "../../lobby/clock.ts";
import { systemClock } from "../system_clock.ts";
import { SCRIPTS } from "./scripts.ts";

export type ScriptName = keyof typeof SCRIPTS;
export type Argument = string | number | Uint8Array;

/** `createClient` can hold the thread for three ticks, to build a class. A duplicate does not. */
const MODEL = createClient({ RESP: 2, disableOfflineQueue: true });
const AS_BYTES = { typeMapping: { [RESP_TYPES.BLOB_STRING]: Buffer } };

/**
 * One connection to Redis. It queues nothing and never reconnects: a command that ran late, on a
 * Redis that had restarted meanwhile, could undo what its server had done since.
 */
export class RedisLink {
  readonly #client: typeof MODEL;
  readonly #timeoutMs: number;
  readonly #digests = new Map<string, string>();

  constructor(url: string, timeoutMs: number) {
    this.#client = MODEL.duplicate({ url, socket: { reconnectStrategy: false } });
    this.#timeoutMs = timeoutMs;
    // The call that meets a failure reports it.
    this.#client.on("error", () => {});
  }

  async connect(timeoutMs = this.#timeoutMs): Promise<void> {
    const load = async ([name, source]: [string, string]): Promise<void> => {
      this.#digests.set(name, await this.#client.scriptLoad(source));
    };
    const connected = this.#client.connect();
    await inTime(timeoutMs, connected.then(() => Promise.all(Object.entries(SCRIPTS).map(load))));
  }

  /** What a script answers, with each of its strings as bytes. */
  run<T>(script: ScriptName, args: readonly Argument[]): Promise<T> {
    const words = args.map((it) =>
      it instanceof Uint8Array ? Buffer.from(it.buffer, it.byteOffset, it.length) : String(it)
    );
    const command = ["EVALSHA", this.#digests.get(script)!, "0", ...words];
    return inTime(this.#timeoutMs, this.#client.sendCommand<T>(command, AS_BYTES));
  }

  /** Rejects every call that is still waiting. */
  close(): void {
    if (this.#client.isOpen) this.#client.destroy();
  }
}

async function inTime<T>(timeoutMs: number, reply: Promise<T>): Promise<T> {
  const answer = await within(systemClock, timeoutMs, reply);
  if (answer === undefined) throw new Error(`no answer in ${timeoutMs / 1000} s`);
  return answer;
}
