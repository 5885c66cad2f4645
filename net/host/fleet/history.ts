import { createHash } from "node:crypto";
import { decodeText } from "../../../engine/state/text.ts";
import { oneLine } from "../../protocol/one_line.ts";

/** Changes whenever Redis may have gone back in time. */
export interface HistoryName {
  readonly name: string;
  /** Whether `INFO` is denied. A canary does not see a primary demoted and promoted again. */
  readonly isByCanary: boolean;
}

type Send = <T>(command: readonly string[]) => Promise<T>;

/** Tells whether the Redis at the end of a connection has had a restart or a failover. */
export class History {
  readonly #prefix: string;
  readonly #send: Send;

  constructor(prefix: string, send: Send) {
    this.#prefix = prefix;
    this.#send = send;
  }

  async name(): Promise<HistoryName> {
    const told = await this.#nameByInfo();
    return { name: told || await this.#nameByCanary(), isByCanary: told === "" };
  }

  async isStill({ name, isByCanary }: HistoryName): Promise<boolean> {
    return isByCanary ? await this.#hasCanary(name) : await this.#nameByInfo() === name;
  }

  /** A field of `INFO`. It is empty where the field, or the command, is not to be had. */
  async info(section: string, field: string): Promise<string> {
    try {
      const text = decodeText(await this.#send<Uint8Array>(["INFO", section]));
      return new RegExp(`^${field}:(\\w+)`, "m").exec(text)?.[1] ?? "";
    } catch (error) {
      if (/^(NOPERM|ERR unknown command)/.test(oneLine(error))) return "";
      throw error;
    }
  }

  /** A primary that is demoted and promoted again keeps its run id, but not its replication id. */
  async #nameByInfo(): Promise<string> {
    const ids = [this.info("server", "run_id"), this.info("replication", "master_replid")];
    return (await Promise.all(ids)).join("");
  }

  /**
   * Redis 7 neither saves nor replicates a loaded script, so one that names the stored history is
   * only in the process that began it. Servers that miss it at once all derive the same next name.
   */
  async #nameByCanary(): Promise<string> {
    const reply = await this.#send<Uint8Array | null>(["HGET", `${this.#prefix}era`, "run"]);
    const stored = reply ? decodeText(reply) : "";
    if (await this.#hasCanary(stored)) return stored;
    const next = sha1(this.#canary(stored));
    await this.#send(["SCRIPT", "LOAD", this.#canary(next)]);
    return next;
  }

  async #hasCanary(name: string): Promise<boolean> {
    const [exists] = await this.#send<number[]>(["SCRIPT", "EXISTS", sha1(this.#canary(name))]);
    return exists === 1;
  }

  #canary(name: string): string {
    return `-- ${this.#prefix}${name}`;
  }
}

function sha1(script: string): string {
  return createHash("sha1").update(script).digest("hex");
}
