import type { Game, Schema } from "../../engine/game/contract.ts";
import { Random } from "../../engine/math/random.ts";
import { type Admission, signAdmission } from "../lobby/admission.ts";
import { type Clock, within } from "../lobby/clock.ts";
import { FORWARD_TIMEOUT_MS, type Replies, UNREACHABLE } from "../lobby/joins.ts";
import type { LogEntry } from "../lobby/log.ts";
import type { MatchResult } from "../lobby/store.ts";
import type { JoinRefusal, JoinRequest } from "../protocol/join.ts";
import { type MachineSurroundings, type ServerSettings, SimulatedMachine } from "./machine.ts";
import { plainCipher } from "./plain_cipher.ts";
import { SimulatedPlayer } from "./player.ts";
import type { Network } from "./profiles.ts";
import { SimulatedDisk } from "./stores/disk.ts";
import { SimulatedRegistry } from "./stores/registry.ts";

const SECRET = "the secret of a simulated fleet";
/** The longest that a join takes from one server to another. */
const PEER_DELAY_MS = 10;

/** What a simulated fleet is made of. */
export interface SimulatedFleetOptions extends Omit<ServerSettings, "secret"> {
  readonly seed: number;
  readonly clock: Clock;
  /** Where matches are kept. With disks alone, each machine is a lone server. */
  readonly stores: "disk" | "registry" | "both";
  /** 4 s by default. */
  readonly leaseMs?: number;
}

/** Who joins a simulated fleet, and how. */
export interface FleetJoin<T extends Schema> extends Omit<JoinRequest, "game" | "admission"> {
  /** What its admission says, beside who it is. */
  readonly claims?: Partial<Admission>;
  readonly network?: Network;
  /** The client's version of the game. The fleet's by default. */
  readonly game?: Game<T>;
}

/** Servers behind a load balancer, with their stores and the game's backend, in virtual time. */
export class SimulatedFleet<T extends Schema = Schema> {
  readonly machines: SimulatedMachine[] = [];
  readonly registry: SimulatedRegistry | undefined;
  /** All that the servers have logged, each line with the URL of its own. */
  readonly log: (LogEntry & { readonly url: string })[] = [];
  /** Each result that the backend has been offered, and each that it has taken, with any repeats. */
  readonly offered: MatchResult[] = [];
  readonly reported: MatchResult[] = [];
  /** Until then the backend takes no result. */
  backendDownUntilMs = -Infinity;
  readonly #game: Game<T>;
  readonly #around: MachineSurroundings;
  readonly #hasDisks: boolean;

  constructor(game: Game<T>, options: SimulatedFleetOptions) {
    const { seed, clock, stores, leaseMs = 4000, room, ...settings } = options;
    const random = new Random(seed);
    this.registry = stores === "disk" ? undefined : new SimulatedRegistry(clock, random);
    this.#game = game;
    this.#hasDisks = stores !== "registry";
    this.#around = {
      ...{ game, clock, random, leaseMs, registry: this.registry },
      settings: { ...settings, secret: SECRET, room: { cipher: plainCipher, ...room } },
      forwarder: (clock) => (url, path, { body }) => this.#forward(url, { path, body }, clock()),
      log: (entry, { url }) => this.log.push({ ...entry, url }),
      offer: (result) => {
        this.offered.push(result);
        return clock.now() >= this.backendDownUntilMs && this.reported.push(result) > 0;
      },
    };
  }

  /** Adds a machine, on which nothing runs yet. */
  addMachine(): SimulatedMachine {
    const disk = this.#hasDisks ? new SimulatedDisk(this.#around.random) : undefined;
    const machine = new SimulatedMachine(`http://m${this.machines.length}`, disk, this.#around);
    this.machines.push(machine);
    return machine;
  }

  /** What the game's backend would sign. */
  admission(player: string, claims?: Partial<Admission>): string {
    return signAdmission(SECRET, { player, expiresAtMs: Number.MAX_SAFE_INTEGER, ...claims });
  }

  /** Starts a client with an admission for `player`. Each of its joins goes to any live server. */
  join(player: string, options: FleetJoin<T> = {}): SimulatedPlayer<T> {
    const { clock, random } = this.#around;
    const { network, game = this.#game, claims, ...request } = options;
    return new SimulatedPlayer(game, {
      ...{ seed: random.bits(), clock, network, cipher: plainCipher },
      request: { ...request, admission: this.admission(player, claims) },
      serverAt: (url) => this.#machineAt(url)?.listening,
      entrance: () => {
        const serving = this.machines.filter(({ listening }) => listening?.isServing);
        return serving.length > 0 ? serving[random.int(0, serving.length - 1)].server : undefined;
      },
    });
  }

  #machineAt(url: string): SimulatedMachine | undefined {
    return this.machines.find((machine) => machine.url === url);
  }

  /** A peer that is paused still gets the join, when it wakes, long after the asker has given up. */
  async #forward<P extends keyof Replies>(
    peerUrl: string,
    { path, body }: { path: P; body: string },
    clock: Clock,
  ): Promise<Replies[P] | JoinRefusal> {
    const peer = this.#machineAt(peerUrl), server = peer?.server;
    const travel = (to: Clock) => to.sleep(this.#around.random.float() * PEER_DELAY_MS);
    const ask = async () => {
      if (server) await travel(peer.clock);
      const reply = server?.isServing ? await server[path](body, true) as Replies[P] : UNREACHABLE;
      await travel(clock);
      return reply;
    };
    return await within(clock, FORWARD_TIMEOUT_MS, ask()) ?? UNREACHABLE;
  }
}
