import type { Game } from "../../engine/game/contract.ts";
import type { Random } from "../../engine/math/random.ts";
import type { Clock } from "../lobby/clock.ts";
import { Fleet } from "../lobby/fleet/fleet.ts";
import type { Forward } from "../lobby/joins.ts";
import type { Log, LogEntry } from "../lobby/log.ts";
import { Journal } from "../lobby/matches/journal.ts";
import type { MatchResult, MatchStore } from "../lobby/store.ts";
import type { Build } from "../record/build.ts";
import { SimulatedServer, type SimulatedServerOptions } from "./server.ts";
import type { SimulatedDisk } from "./stores/disk.ts";
import { RegistryLine, type SimulatedRegistry } from "./stores/registry.ts";

/** What every server of a simulated fleet is started with. */
export type ServerSettings = Omit<
  SimulatedServerOptions,
  "url" | "seed" | "clock" | "store" | "forward" | "hooks" | "log"
>;

/** What a machine is connected to. */
export interface MachineSurroundings {
  readonly game: Game;
  readonly clock: Clock;
  readonly random: Random;
  /** `undefined` for a lone server. */
  readonly registry: SimulatedRegistry | undefined;
  readonly leaseMs: number;
  readonly settings: ServerSettings;
  /** The way to the other servers, for a process with this clock. */
  forwarder(clock: () => Clock): Forward;
  /** Offers the game's backend a result. False if it is not taken. */
  offer(result: MatchResult): boolean;
  log(entry: LogEntry, machine: SimulatedMachine): void;
}

/** What one process runs. */
export interface ProcessOptions {
  /** The fleet's game by default. */
  readonly game?: Game;
  /** Its build, and how long that takes to bundle. Without one, it has none. */
  readonly build?: Build;
  readonly bundleMs?: number;
}

const HOOK_MS = 20;
const HOOK_RETRY_MS = 250;

/** An address and a disk, on which one server's process after another runs. */
export class SimulatedMachine {
  readonly url: string;
  readonly disk: SimulatedDisk | undefined;
  readonly line = new RegistryLine();
  /** Its process, from when that is started until it is gone. */
  server: SimulatedServer | undefined;
  /** That process's own clock, which stands for its event loop. */
  clock!: Clock;
  isStopping = false;
  /** Until then its process does nothing, as after SIGSTOP. */
  pausedUntilMs = -Infinity;
  readonly #around: MachineSurroundings;

  constructor(url: string, disk: SimulatedDisk | undefined, around: MachineSurroundings) {
    this.url = url;
    this.disk = disk;
    this.#around = around;
  }

  /** Its process, if that would hear a datagram or a join now. */
  get listening(): SimulatedServer | undefined {
    return this.#around.clock.now() < this.pausedUntilMs ? undefined : this.server;
  }

  /** Resolves when the new process takes joins. */
  start({ game = this.#around.game, build, bundleMs = 0 }: ProcessOptions = {}): Promise<void> {
    if (this.server) throw new Error(`A server is running on ${this.url} already.`);
    const around = this.#around, log: Log = (entry) => around.log(entry, this);
    this.isStopping = false;
    this.pausedUntilMs = -Infinity;
    const server = this.server = new SimulatedServer(game, {
      ...{ ...around.settings, url: this.url, seed: around.random.bits(), log },
      clock: this.#pausable(around.clock),
      store: (clock) => this.#openStore(this.clock = clock, log),
      forward: around.forwarder(() => this.clock),
      hooks: { result: (result) => this.#report(result) },
    });
    if (build) server.store!.setBuild(this.clock.sleep(bundleMs).then(() => build));
    return server.start();
  }

  /** Stops its process as a signal does. If that is killed meanwhile, this never resolves. */
  async stop(drainMs?: number): Promise<void> {
    this.isStopping = true;
    await this.server?.stop(drainMs);
    this.server = undefined;
  }

  kill(): void {
    this.server?.kill();
    this.server = undefined;
  }

  #openStore(clock: Clock, log: Log): MatchStore {
    const { registry, leaseMs, random } = this.#around, disk = this.disk?.mount(clock);
    if (!registry) return new Journal(disk!, { clock, log, resumeKey: new Uint8Array(32) });
    return new Fleet({
      ...{ address: "registry", leaseMs, disk, clock, log },
      dial: () => registry.dial(this.line, clock),
      newId: () => `${random.bits() >>> 0}`,
    });
  }

  /** As the server's hooks do, it tries until the result is taken. */
  async #report(result: MatchResult): Promise<boolean> {
    const { clock } = this;
    while (!this.#around.offer(result)) await clock.sleep(HOOK_RETRY_MS);
    await clock.sleep(HOOK_MS);
    return true;
  }

  #pausable(clock: Clock): Clock {
    const after: Clock["after"] = (delayMs, callback) => {
      const fire = (): void => {
        const waitMs = this.pausedUntilMs - clock.now();
        if (waitMs > 1e-6) cancel = clock.after(waitMs, fire);
        else callback();
      };
      let cancel = clock.after(delayMs, fire);
      return () => cancel();
    };
    return { now: () => clock.now(), after, sleep: (ms) => new Promise((wake) => after(ms, wake)) };
  }
}
