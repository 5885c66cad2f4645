/** The two ends of the path. */
export type Side = "server" | "client";

/** Addresses from the block that is set aside for benchmarks. They exist in the namespaces only. */
export const ADDRESSES: Record<Side, string> = { server: "198.18.0.1", client: "198.18.0.2" };

const SIDES = ["server", "client"] as const;

/** Two network namespaces, joined by a path on which the kernel loses packets. Linux, as root. */
export class LossyPath implements AsyncDisposable {
  readonly #undo = new AsyncDisposableStack();
  readonly #names = { server: `tw${Deno.pid}s`, client: `tw${Deno.pid}c` };

  /** Makes the path, with `delayMs` each way. Throws, leaving nothing behind, where it cannot. */
  static async open(delayMs: number): Promise<LossyPath> {
    const path = new LossyPath();
    try {
      await path.#build(delayMs);
      return path;
    } catch (error) {
      await path[Symbol.asyncDispose]();
      throw error;
    }
  }

  /** `command`, made to run on one side. */
  on(side: Side, ...command: string[]): string[] {
    return ["ip", "netns", "exec", this.#names[side], ...command];
  }

  /** Drops this share of the packets in each direction, each by its own chance. */
  async setLoss(share: number): Promise<void> {
    // On arrival: a packet dropped on its way out would be reported to its sender.
    const rules = `flush ruleset; table inet path { chain arriving {
      type filter hook input priority 0; iif lo accept; counter;
      numgen random mod 100000 < ${Math.round(share * 100_000)} counter drop; }; }`;
    for (const side of SIDES) await run(this.on(side, "nft", rules));
  }

  /** The share of packets that the kernel has dropped since {@linkcode setLoss}. */
  async measuredLoss(): Promise<number> {
    let arrived = 0, dropped = 0;
    for (const side of SIDES) {
      const listing = await run(this.on(side, "nft", "list", "ruleset"));
      const counts = [...listing.matchAll(/counter packets (\d+)/g)].map(([, n]) => Number(n));
      arrived += counts[0];
      dropped += counts[1];
    }
    return dropped / arrived;
  }

  /** The name of TCP's congestion control on the path. */
  async congestionControl(): Promise<string> {
    return (await run(this.on("server", "cat", "/proc/sys/net/ipv4/tcp_congestion_control")))
      .trim();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#undo.disposeAsync();
  }

  async #build(delayMs: number): Promise<void> {
    const names = this.#names;
    for (const side of SIDES) {
      await run(["ip", "netns", "add", names[side]]);
      this.#undo.defer(async () => void await run(["ip", "netns", "delete", names[side]]));
    }

    // The devices are born on the server's side, so that the machine's own network never changes.
    const script = import.meta.resolve("./delay_line.ts");
    const deno = [Deno.execPath(), "run", "--allow-ffi", script];
    const [program, ...args] = this.on("server", ...deno, "server", "client", `${delayMs}`);
    const line = new Deno.Command(program, { args, stdin: "piped", stdout: "piped" }).spawn();
    this.#undo.defer(async () => {
      await line.stdin.close();
      await line.status;
    });
    if ((await line.stdout.getReader().read()).done) throw new Error("there is no TUN device");
    await run(this.on("server", "ip", "link", "set", "client", "netns", names.client));

    for (const side of SIDES) {
      await run(this.on(side, "ip", "address", "add", `${ADDRESSES[side]}/30`, "dev", side));
      for (const device of [side, "lo"]) {
        await run(this.on(side, "ip", "link", "set", device, "up"));
      }
    }
    await this.setLoss(0);
  }
}

async function run([program, ...args]: string[]): Promise<string> {
  const { success, stdout, stderr } = await new Deno.Command(program, { args }).output();
  const decoder = new TextDecoder();
  if (success) return decoder.decode(stdout);
  throw new Error(decoder.decode(stderr).trim().split("\n")[0]);
}
