// A real redis-server of a test's own, on a free port, and the fleet around it.
import type { Buffer } from "node:buffer";
import { createClient } from "redis";
import { freePort, Process, until } from "../support/processes.ts";
import { scratchFolder } from "../support/scratch.ts";

const MODEL = createClient({ RESP: 2 });

export class Redis implements AsyncDisposable {
  readonly port = freePort();
  readonly url = `redis://127.0.0.1:${this.port}`;
  process!: Process;
  readonly #folder = scratchFolder();

  readonly #settings: readonly string[];

  private constructor(settings: readonly string[]) {
    this.#settings = settings;
  }

  /** Tries again if another test took the same free port at the same moment. */
  static async start(settings = ["--save", ""]): Promise<Redis> {
    const redis = new Redis(settings);
    try {
      await redis.start();
      return redis;
    } catch (error) {
      await redis[Symbol.asyncDispose]();
      if (!/already in use/.test(redis.process.stdout)) throw error;
      return await Redis.start(settings);
    }
  }

  /** It starts from the last `SAVE`, and so is empty unless a test has asked for one. */
  async start(): Promise<void> {
    const args = ["--bind", "127.0.0.1", "--port", this.port, "--dir", this.#folder.path];
    this.process = new Process("redis-server", [...args, ...this.#settings]);
    await this.process.printed(/Ready to accept connections/);
  }

  async kill(): Promise<void> {
    await this.process.stop("SIGKILL");
  }

  async command<T = string>(...words: (string | Buffer)[]): Promise<T> {
    const client = await MODEL.duplicate({ url: this.url }).connect();
    try {
      return await client.sendCommand(words) as T;
    } finally {
      client.destroy();
    }
  }

  /** Each command that Redis runs from now on, as `MONITOR` prints it, until it ends. */
  async monitor(): Promise<string[]> {
    const lines: string[] = [],
      client = MODEL.duplicate({ url: this.url, socket: { reconnectStrategy: false } });
    await client.on("error", () => {}).connect();
    await client.monitor((line) => lines.push(line));
    return lines;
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

/** Waits until each of these servers knows of all the others. */
export async function untilAcquainted(servers: readonly { url: string }[]): Promise<void> {
  await until("the servers to see each other", async () => {
    const lists = servers.map(async ({ url }) => (await fetch(`${url}/fleet`)).json());
    return (await Promise.all(lists)).every(({ fleet }) => fleet.length === servers.length);
  });
}
