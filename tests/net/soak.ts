// Random joins, leaves, outages, pauses and restarts, with every promise checked throughout.
// The suite runs a few matches, and `deno task soak` as many hours as it is asked for.
import { assert, assertEquals, assertLessOrEqual } from "@std/assert";
import { defineGame, field, input, Random, table } from "../../mod.ts";
import { flag, runCommand } from "../../cli/command/mod.ts";
import { MAX_DATAGRAM_BYTES } from "../../net/protocol/limits.ts";
import type { Peer } from "../../net/simulator/peer.ts";
import { plainCipher } from "../../net/simulator/plain_cipher.ts";
import type { Network } from "../../net/simulator/profiles.ts";
import { Simulator } from "../../net/simulator/simulator.ts";
import { soakServers } from "../fleet/soak/servers.ts";
import { allLive } from "./scene.ts";

const SEATS = 6;
const SPECTATORS = 2;
/** A command is its process's number times this, plus its place among that process's commands. */
const PER_PROCESS = 100_000;

const ledger = defineGame({
  name: "ledger",
  version: 1,
  maxPlayers: SEATS,
  input: { move: input.axis(), tap: input.button() },
  state: {
    rows: table(SEATS, { x: field.fixed, taps: field.int, command: field.int }),
    disorder: field.int,
  },
  events: { tap: {} },
  step(world, frame) {
    const { rows } = world.state;
    for (const { kind, seat } of frame.changes) {
      if (kind === "joined") rows.spawn(seat);
      if (kind === "left") rows.remove(rows.at(seat)!);
    }
    for (const { seat, text } of frame.commands) {
      const row = rows.at(seat)!, command = Number(text);
      const isFirst = row.command === 0 || (command % PER_PROCESS === 0 && command > row.command);
      if (!isFirst && command !== row.command + 1) world.state.disorder++;
      row.command = command;
    }
    for (const { seat, input } of world.players) {
      const row = rows.at(seat)!;
      row.x = Math.imul(row.x, 3) + input.move | 0;
      for (let i = 0; i < input.tap.presses; i++) world.emit("tap", ++row.taps * SEATS + seat);
    }
  },
});

/** One match of `seconds`. Throws on the first broken promise, with the seed in its message. */
export function soak(seed: number, seconds: number) {
  const match = new Soak(seed);
  try {
    while (match.nowMs < seconds * 1000) match.storm();
    return match.nowMs / 1000;
  } catch (error) {
    const repeat = `deno task soak --seed ${seed} --hours 0`;
    throw new Error(`At ${match.nowMs / 1000} s (repeat it: ${repeat}): ${error}`, {
      cause: error,
    });
  }
}

class Soak {
  readonly #random: Random;
  readonly #match: Simulator<typeof ledger.schema>;
  /** The server's recent hashes, by epoch and tick. */
  readonly #hashes = new Map<number, number>();
  readonly #taps = new Map<string, number>();
  #processes = 0;
  #isStormy = true;

  constructor(seed: number) {
    const random = this.#random = new Random(seed);
    const stepped = (hash: number) => {
      const { world } = this.#match;
      this.#hashes.set(this.#match.room.epoch * 1e9 + world.tick, hash);
      this.#hashes.delete(this.#match.room.epoch * 1e9 + world.tick - 10_000);
    };
    this.#match = new Simulator(ledger, {
      seed,
      players: 0,
      bots: false,
      cipher: plainCipher,
      tickRate: this.#pick([10, 15, 30, 60, 60, 60, 120]),
      room: {
        redundancy: random.int(0, 5) > 0 ? "auto" : random.int(1, 8),
        stateEvery: random.int(0, 5) > 0 ? 0 : random.int(1, 100),
      },
      listener: { stepped },
    });
    // This one keeps the room open: its troubles are all shorter than a seat is kept.
    this.#join(false);
  }

  get nowMs() {
    return this.#match.nowMs;
  }

  /** A minute or two of troubles, and then a calm in which everything must come right. */
  storm() {
    const match = this.#match, random = this.#random;
    for (let troubles = random.int(5, 30); troubles > 0; troubles--) {
      this.#trouble();
      match.run({ seconds: random.float() * 6 });
      this.#checkBounds();
    }
    this.#isStormy = false;
    match.serverPausedUntilMs = -Infinity;
    match.peers.forEach((_, i) => {
      match.setNetwork(i, { delayMs: 10 });
      match.cut(i, { seconds: 0 });
      match.pause(i, { seconds: 0 });
      if (match.clients[i].closed) this.#restart(i);
    });
    match.run({ seconds: 12 });
    assert(allLive(match), `After the calm: ${match.clients.map(({ status }) => status)}.`);
    this.#checkTapsCountOnce();
    this.#isStormy = true;
  }

  #trouble() {
    const match = this.#match, random = this.#random, i = random.int(0, match.peers.length - 1);
    const peer = match.peers[i], players = match.peers.filter((each) => each.player).length;
    const seconds = this.#pick([0.2, 1, 3, 12, 20, 70]) * (0.5 + random.float());
    const away = (act: () => void) => () => i > 0 && act();
    this.#pick([
      () => players < SEATS && this.#join(false),
      () => match.peers.length - players < SPECTATORS && this.#join(true),
      () => match.setNetwork(i, i > 0 ? this.#network() : "mobile"),
      () => peer.moveTo(`${random.bits()}`),
      () => peer.client.configure(this.#options()),
      () => match.serverPausedUntilMs = match.nowMs + 3000 * random.float(),
      () => this.#crashServer(),
      () => this.#restart(i),
      away(() => match.cut(i, { seconds })),
      away(() => this.#pick([peer.up, peer.down]).cutUntilMs = match.nowMs + seconds * 1000),
      away(() => match.pause(i, { seconds })),
      away(() => peer.client.leave(peer.localMs)),
    ])();
  }

  #join(spectate: boolean) {
    const network = this.#match.peers.length > 0 ? this.#network() : "mobile";
    this.#match.join({ spectate, network, client: this.#options() });
    const peer = this.#match.peers.at(-1)!;
    peer.clockRate = 0.99 + 0.02 * this.#random.float();
    peer.frameMs = this.#pick([undefined, undefined, 1000 / 30, 1000 / 60]);
    peer.tamperUp = peer.tamperDown = (datagram) => {
      assertLessOrEqual(datagram.length, MAX_DATAGRAM_BYTES);
      return datagram;
    };
    this.#play(peer);
  }

  #restart(index: number) {
    this.#match.restartClient(index);
    this.#play(this.#match.peers[index]);
  }

  #crashServer() {
    const match = this.#match, saved = match.simulation.match.createWorld();
    saved.copyFrom(match.simulation);
    match.run({ seconds: 0.25 * this.#random.float() });
    match.restartServer(saved);
  }

  /** Puts a restless player at a new process, and watches its confirmed world and its events. */
  #play(peer: Peer<typeof ledger.schema>) {
    const { client } = peer, random = this.#random, predicted = new Set<number>();
    let command = ++this.#processes * PER_PROCESS, checkedTick = 0;
    client.on("event", ({ key, stage, first }) => {
      assertEquals(first, !predicted.has(key), `The event ${key} is ${stage}`);
      if (stage === "predicted") predicted.add(key);
      else predicted.delete(key);
    });
    peer.drive = () => {
      const { confirmed, status } = client;
      if (status === "live" && confirmed!.tick !== checkedTick) {
        checkedTick = confirmed!.tick;
        assertEquals(confirmed!.hash(), this.#hashes.get(peer.ticket!.epoch * 1e9 + checkedTick));
      }
      if (!this.#isStormy) return;
      const roll = random.int(0, 199);
      if (roll < 10) client.setInput({ move: 2 * random.float() - 1 });
      else if (roll < 16) this.#tap(peer);
      else if (roll === 16 && client.sendCommand(`${command}`.padStart(random.int(0, 256)))) {
        command++;
      }
    };
  }

  #tap({ client, player }: Peer<typeof ledger.schema>) {
    client.setInput({ tap: true });
    client.setInput({ tap: false });
    if (player) this.#taps.set(player.id, (this.#taps.get(player.id) ?? 0) + 1);
  }

  #checkBounds() {
    const { world, room, clients, counters } = this.#match;
    assertEquals([world.state.disorder, counters.desyncs, room.closedFor], [0, 0, undefined]);
    assertEquals(clients.filter(({ totals }) => totals.desyncs > 0).length, 0);
    assertEquals(counters.violations, 0, "An honest client was blamed");
    assertLessOrEqual(room.roster.sessions.size, 4 * SEATS + 16);
    for (const { id, seat } of world.players) {
      assertLessOrEqual(world.state.rows.at(seat)!.taps, this.#taps.get(id) ?? 0);
    }
  }

  #checkTapsCountOnce() {
    const match = this.#match, players = match.peers.filter(({ player }) => player);
    const taps = () => players.map(({ client }) => match.world.state.rows.at(client.seat!)!.taps);
    const before = taps();
    for (const peer of players) this.#tap(peer);
    match.run({ seconds: 3 });
    assertEquals(taps(), before.map((count) => count + 1));
  }

  #network(): Network {
    const random = this.#random;
    return this.#pick<Network>(["lan", "wifi", "mobile", "awful", {
      delayMs: random.int(0, 400),
      jitterMs: random.int(0, 100),
      loss: random.float() * 0.5,
      meanRun: random.int(1, 10),
      duplicates: random.float() * 0.2,
      bitsPerSecond: this.#pick([undefined, 128_000, 1_000_000]),
    }]);
  }

  #options() {
    return {
      mode: this.#pick(["rollback", "lockstep"] as const),
      catchUp: this.#pick(["fast-forward", "jump"] as const),
      inputDelay: this.#pick([0, 2, "auto"] as const),
    };
  }

  #pick<T>(choices: readonly T[]) {
    return choices[this.#random.int(0, choices.length - 1)];
  }
}

if (import.meta.main) {
  await runCommand({
    name: "deno task soak",
    summary: "For each seed, simulates a troubled match of ten minutes, and troubled servers.",
    flags: {
      hours: flag.number({
        help: "Simulated time of those matches.",
        min: 0,
        max: 1e6,
        default: 100,
      }),
      seed: flag.integer({ help: "The first seed.", min: 0, max: 1e9, default: 1 }),
    },
  }, async ({ hours, seed }) => {
    let seconds = 0, serverSeconds = 0, matches = 0;
    do {
      seconds += soak(seed + matches, 600);
      serverSeconds += (await soakServers(seed + matches++, 200)).seconds;
    } while (seconds < hours * 3600);
    const inHours = (seconds: number) => (seconds / 3600).toFixed(1);
    console.log(`${inHours(serverSeconds)} simulated hours of lone servers and fleets.`);
    console.log(`${matches} matches, ${inHours(seconds)} simulated hours, no fault.`);
  });
}
