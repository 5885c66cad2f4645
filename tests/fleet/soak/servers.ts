// Random joins, parties, locks, ranked matches, rematches, stops, kills and outages, on servers.
// Two seeds in five play with views.
import { assert, assertEquals } from "@std/assert";
import { rulesOf } from "../../../engine/game/rules.ts";
import { Random } from "../../../mod.ts";
import { isServerMade, MAX_APPOINTMENT_MS } from "../../../net/lobby/match_id.ts";
import { encodeJoinRequest } from "../../../net/protocol/join.ts";
import { SimulatedFleet } from "../../../net/simulator/fleet.ts";
import type { SimulatedMachine } from "../../../net/simulator/machine.ts";
import type { SimulatedPlayer } from "../../../net/simulator/player.ts";
import type { RegistryModel } from "../../../net/simulator/stores/registry_model.ts";
import { virtualClock } from "../../support/virtual_clock.ts";
import league, { hiddenLeague } from "../league.ts";
import { buildOf, roomsOf } from "../scene.ts";
import { Promises } from "./promises.ts";

const PEOPLE = ["ann", "bob", "cy", "di", "ed", "flo", "gus"];
/** Each has a seat for everyone who asks for it in a calm. `undefined` asks for any public one. */
const ROOMS = ["den", "hall", "loft", undefined];
/** How long admissions name the same match. */
const ROUND_MS = 40_000;
const KEEP_SEAT_MS = 12_000;
const TICKET_MS = 4000;
const CHECK_EVERY_MS = 200;
/** Long enough for leases and abandoned seats to run out, one after the other. */
const CALM_MS = 40_000;

/**
 * A server that is cut off while others take its rooms, their deaths, and a registry that forgets
 * all this are together more than any fleet can see through. So a run has two of the three at once.
 */
const SPARED = ["cuts", "kills", "losses"] as const;

type Player = SimulatedPlayer<typeof league.schema>;

/** Plays for `seconds` or a little more, and gives the fleet. Throws on the first broken promise. */
export async function soakServers(seed: number, seconds: number) {
  const soak = new ServerSoak(seed);
  try {
    while (soak.clock.now() < seconds * 1000) await soak.storm();
    await soak.end();
    return { seconds: soak.clock.now() / 1000, log: soak.fleet.log };
  } catch (error) {
    const repeat = `deno task soak --seed ${seed} --hours 0`;
    const message = `At ${soak.clock.now() / 1000} s on servers (repeat it: ${repeat}): ${error}`;
    throw new Error(message, { cause: error });
  }
}

export class ServerSoak {
  readonly clock = virtualClock();
  readonly fleet: SimulatedFleet<typeof league.schema>;
  readonly #game: typeof league;
  readonly #random: Random;
  readonly #promises: Promises;
  /** Each person's newest process, and every process that has not closed. */
  readonly #players = new Map<string, Player>();
  readonly #processes = new Set<Player>();
  /** Those who will ask for a rematch at their next chance. */
  readonly #willing = new WeakSet<Player>();
  readonly #spared: typeof SPARED[number];
  /** Of the registry, oldest first. */
  readonly #snapshots: RegistryModel[] = [];
  #isStormy = true;

  constructor(seed: number) {
    const random = this.#random = new Random(seed);
    const stores = (["disk", "both", "registry", "both"] as const)[seed % 4];
    this.#spared = SPARED[seed % SPARED.length];
    this.#game = seed % 5 < 2 ? hiddenLeague : league;
    this.fleet = new SimulatedFleet(this.#game, {
      ...{ seed, stores, clock: this.clock, tickRate: 10, leaseMs: this.#pick([2000, 4000]) },
      bots: this.#pick([0, 0, 2]),
      workers: random.int(1, 2),
      threadDelayMs: this.#pick([1, 5, 100]),
      room: { keepSeatMs: KEEP_SEAT_MS, ticketMs: TICKET_MS },
    });
    this.#promises = new Promises(this.fleet, this.#game);
    if (this.fleet.registry) this.fleet.registry.maxDelayMs = this.#pick([1, 10, 80]);
    for (let count = stores === "disk" ? 1 : random.int(2, 4); count > 0; count--) {
      const machine = this.fleet.addMachine();
      if (machine.disk) machine.disk.maxDelayMs = this.#pick([1, 10, 80]);
      this.#start(machine);
    }
  }

  /** A minute or so of troubles, and then a calm in which everything must come right. */
  async storm(): Promise<void> {
    const random = this.#random;
    this.#isStormy = true;
    // After a calm no server is cut off, and no copy is out of date.
    this.#snapshots.length = 0;
    if (this.fleet.registry && random.int(0, 2) === 0) this.#restartRegistry({ isEmpty: true });
    for (let troubles = random.int(20, 60); troubles > 0; troubles--) {
      if (random.int(0, 7) === 0) await this.#finishInTrouble();
      else if (random.int(0, 2) > 0) this.#comeOrGo();
      else this.#trouble();
      // Races need troubles that fall close together.
      await this.#run(random.float() * this.#pick([20, 300, 3000, 3000]));
    }
    await this.#calm();
  }

  /** Everyone leaves, and nothing may be left behind. */
  async end(): Promise<void> {
    for (const player of this.#processes) player.leave();
    await this.#run(CALM_MS);
    const isAwaited = ({ label }) => !isServerMade(label.id);
    if (this.fleet.machines.flatMap(roomsOf).some(isAwaited)) await this.#run(MAX_APPOINTMENT_MS);
    this.#promises.checkEnd();
  }

  async #calm(): Promise<void> {
    const { machines } = this.fleet;
    this.#isStormy = false;
    if (this.fleet.registry) this.fleet.registry.model.maxBytes = Infinity;
    for (const player of this.#processes) {
      if (![...this.#players.values()].includes(player)) player.kill();
    }
    // Every outage is over by then, and every drain.
    await this.#run(20_000);
    assert(
      await this.#runUntil(() => machines.every((it) => !it.server || !it.isStopping)),
      "A stop hangs.",
    );
    for (const machine of machines) if (!machine.server) this.#start(machine);
    await this.#run(CALM_MS);
    const stuck = [...this.#players].filter(([, { client }]) =>
      !client.closed && client.status !== "live"
    );
    // A client without presence cannot come into an intermission.
    const waiting = stuck.filter(([, { refusal }]) =>
      refusal?.refused !== "full" && !refusal?.message.includes("between two matches")
    );
    assertEquals(
      waiting.length,
      0,
      `Not back: ${waiting.map(([id, it]) => `${id} (${it.refusal?.message})`)}`,
    );
    for (const [id, { client }] of this.#players) {
      if (client.status !== "live") this.#join(id, undefined);
    }
    const allLive = () => this.#players.values().every(({ client }) => client.status === "live");
    assert(await this.#runUntil(allLive), "A newcomer cannot get in.");
    await this.#run(1000);
    this.#promises.checkQuiet();
  }

  #comeOrGo(): void {
    const id = this.#pick(PEOPLE), player = this.#players.get(id);
    if (!player || player.client.closed) return this.#join(id, this.#pick(ROOMS));
    const command = (text: string) => player.client.sendCommand(text);
    this.#pick([
      () => player.leave(),
      () => player.kill(),
      () => this.#askInVain(),
      () => this.#rematch(player),
      () => this.#rematch(player),
      () => this.#join(id, this.#pick(ROOMS)),
      // In a second window, with the first still open.
      () => this.#join(id, this.#pick(ROOMS), { keepsFormer: true }),
      () => this.#watch(this.fleet.join(id, { room: this.#pick(ROOMS), spectate: true })),
      () => command(this.#pick(["lock", "unlock"])),
      () => command("finish"),
      () => command(this.#pick(["finish", "finish", "throw"])),
      () => player.peer.up.cutUntilMs = player.peer.down.cutUntilMs = this.#soon(),
    ])();
  }

  /** Everyone in the player's match agrees to another, once it has finished. */
  #rematch({ client }: Player): void {
    if (client.seat === undefined) return;
    client.sendCommand("finish");
    for (const it of this.#processes) if (it.client.match === client.match) this.#willing.add(it);
  }

  /** A ticket that is never used. */
  #askInVain(): void {
    const { server } = this.#pick(this.fleet.machines), game = rulesOf(this.#game).identity;
    const admission = this.fleet.admission(`idle${this.#random.bits()}`);
    const request = { game, admission, room: this.#pick(ROOMS), reserve: this.#pick([0, 2]) };
    if (server?.isServing) server.join(encodeJoinRequest(request));
  }

  /** The moments around a result are few, and matter most. */
  async #finishInTrouble(): Promise<void> {
    const live = [...this.#players.values()].filter(({ client }) => client.status === "live");
    if (live.length === 0) return;
    const player = this.#pick(live), { peer } = player, { machines } = this.fleet;
    const owner = machines.find((it) =>
      roomsOf(it).some(({ label }) => label.id === peer.ticket!.match)
    );
    this.#trouble(owner);
    this.#rematch(player);
    for (const _ of [1, 2]) {
      await this.#run(this.#random.float() * 600);
      this.#trouble(owner);
    }
  }

  #trouble(victim?: SimulatedMachine): void {
    const { fleet } = this, { registry } = fleet, random = this.#random;
    const idle = fleet.machines.find(({ server }) => !server);
    if (!victim && idle && random.int(0, 2) > 0) return this.#start(idle);
    const machine = victim ?? this.#pick(fleet.machines), { disk, line } = machine;
    const stop = () => this.#stop(machine), kill = () => this.#kill(machine);
    const cutPower = () => this.#kill(machine, { cutsPower: true });
    const troubles: (() => unknown)[] = [() => fleet.backendDownUntilMs = this.#soon()];
    const has = (kind: typeof SPARED[number]) => !registry || this.#spared !== kind;
    if (has("kills")) troubles.push(stop, stop, kill, ...disk ? [cutPower] : []);
    if (has("cuts")) troubles.push(() => machine.pausedUntilMs = this.#soon());
    if (disk) {
      troubles.push(() => disk.fullUntilMs = this.#soon(), () => disk.hungUntilMs = this.#soon());
    }
    if (registry) {
      this.#snapshots.push(registry.model.snapshot());
      troubles.push(
        () => this.#restartRegistry({}),
        () => registry.readOnlyUntilMs = this.#soon(),
        () => registry.model.maxBytes = this.#pick([0, Infinity]),
      );
    }
    if (registry && has("cuts")) {
      troubles.push(
        () =>
          Object.assign(line, { cutUntilMs: this.#soon(), isCutSilently: random.int(0, 1) === 0 }),
        () => registry.hungUntilMs = this.#soon(),
      );
    }
    if (registry && has("losses")) {
      troubles.push(
        () => this.#restartRegistry({ isEmpty: true }),
        () => this.#restartRegistry({ snapshot: this.#pick(this.#snapshots) }),
      );
    }
    this.#pick(troubles)();
  }

  #restartRegistry(from: { isEmpty?: boolean; snapshot?: RegistryModel }): void {
    this.fleet.registry!.restart({ ...from, downMs: (this.#soon() - this.clock.now()) / 2 });
    this.#promises.noteLosses({ hasForgotten: true });
  }

  #kill(machine: SimulatedMachine, { cutsPower = false } = {}): void {
    machine.kill();
    if (cutsPower) machine.disk!.cutPower();
    this.#promises.noteLosses();
  }

  async #stop(machine: SimulatedMachine): Promise<void> {
    if (!machine.server?.isServing || machine.isStopping) return;
    await machine.stop(this.#random.int(0, 10_000));
    this.#promises.noteLosses();
  }

  #start(machine: SimulatedMachine): void {
    const build = buildOf(this.#random.int(1, 3));
    machine.start({ build, bundleMs: this.#pick([0, 500, 6000]) });
  }

  #join(id: string, room: string | undefined, { keepsFormer = false } = {}): void {
    if (!keepsFormer) this.#players.get(id)?.leave();
    const network = this.#isStormy ? this.#pick(["lan", "wifi", "mobile"] as const) : "lan";
    const presence = this.#pick([true, true, false]), nowMs = Math.round(this.clock.now());
    const cup = { match: `cup-of-${Math.floor(nowMs / ROUND_MS)}`, expiresAtMs: nowMs + 20_000 };
    const isRanked = this.#isStormy && room === undefined && this.#pick([true, false]);
    const claims = { guests: 1, ...isRanked && cup };
    const locals = presence ? this.#pick([[], [], [{}]]) : [];
    this.#players.set(
      id,
      this.#watch(this.fleet.join(id, { room, network, presence, claims, locals })),
    );
  }

  #watch(player: Player): Player {
    const { client, peer } = player;
    let checkedTick = 0;
    this.#processes.add(player);
    peer.drive = () => {
      if (client.closed) this.#processes.delete(player);
      if (client.status !== "live" || client.confirmed!.tick === checkedTick) return;
      checkedTick = client.confirmed!.tick;
      assertEquals(client.totals.desyncs, 0, "A client's hash differs from its server's.");
      this.#promises.sawWorld(peer.ticket!, checkedTick, client.confirmed!.hash());
      if (client.presence?.rematch && this.#willing.delete(player)) client.wantRematch();
      if (client.seat === undefined || this.#random.int(0, 9) > 0) return;
      client.setInput({ move: this.#random.int(-1, 1) });
      client.sendCommand("score");
    };
    return player;
  }

  async #run(durationMs: number): Promise<void> {
    for (let leftMs = durationMs; leftMs > 0; leftMs -= CHECK_EVERY_MS) {
      await this.clock.run(Math.min(leftMs, CHECK_EVERY_MS));
      this.#promises.checkAlways();
    }
  }

  async #runUntil(isDone: () => boolean): Promise<boolean> {
    for (let ms = 0; ms < CALM_MS && !isDone(); ms += CHECK_EVERY_MS) {
      await this.#run(CHECK_EVERY_MS);
    }
    return isDone();
  }

  /** The end of an outage that begins now. */
  #soon(): number {
    return this.clock.now() + this.#pick([100, 1000, 5000, 13_000]) * (0.5 + this.#random.float());
  }

  #pick<T>(choices: readonly T[]): T {
    return choices[this.#random.int(0, choices.length - 1)];
  }
}
