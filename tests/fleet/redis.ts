// A real redis-server of a test's own, on a free port.
import { createClient } from "redis";
import { freePort, Process } from "../support/processes.ts";
import { scratchFolder } from "../support/scratch.ts";

const MODEL = createClient({ RESP: 2 });

export class Redis implements AsyncDisposable {
  readonly port = freePort();
  readonly url = `redis://127.0.0.1:${this.port}`;
  process!: Process;
  readonly #folder = scratchFolder();

  static async start(): Promise<Redis> {
    const redis = new Redis();
    await redis.start();
    return redis;
  }

  /** It starts from the last `SAVE`, and so is empty unless a test has asked for one. */
  async start(): Promise<void> {
    const args = ["--bind", "127.0.0.1", "--port", this.port, "--dir", this.#folder.path];
    this.process = new Process("redis-server", [...args, "--save", ""]);
    await this.process.printed(/Ready to accept connections/);
  }

  async kill(): Promise<void> {
    await this.process.stop("SIGKILL");
  }

  async command<T = string>(...words: string[]): Promise<T> {
    const client = await MODEL.duplicate({ url: this.url }).connect();
    try {
      return await client.sendCommand(words) as T;
    } finally {
      client.destroy();
    }
  }

  /** The fleet's keys, without their prefix. */
  async keys(): Promise<string[]> {
    const keys = await this.command<string[]>("KEYS", "*");
    return keys.map((key) => key.split(":").slice(3).join(":")).sort();
  }

  /** The whole name of one of those. */
  async key(name: string): Promise<string> {
    return (await this.command<string[]>("KEYS", `tickwire:*:${name}`))[0];
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.kill();
    this.#folder[Symbol.dispose]();
  }
}
