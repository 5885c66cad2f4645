// Random joins, parties, renames, leaves, locks, outages, pauses, restarts and rematches, with every
// promise checked throughout. Odd seeds play with views, and every third predicts only a part.
// The suite runs a few matches, and `deno task soak` as many hours as it is asked for.
import { assert, assertEquals, assertLessOrEqual } from "@std/assert";
import {
  defineGame,
  field,
  fx,
  input,
  lagCompensation,
  predictOnly,
  Random,
  type SeatedPlayer,
  table,
  vector,
} from "../../mod.ts";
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
const LOCK_SECONDS = 3;
/** A command is its sender's number times this, plus its place among that sender's commands. */
const PER_SENDER = 100_000;

/** What spectators see in a match with views. Without one it has none. */
type Gallery = { readonly audience: number } | { readonly delaySeconds: number };
const GALLERIES = [undefined, { audience: 0 }, undefined, { delaySeconds: 2 }];

/** A player changes audience with every fourth tap. */
const audienceOf = (seat: number, taps: number) => (seat + (taps >> 2)) % 3;

const ledgerWith = (spectators: Gallery | undefined, predictsPart = false) =>
  defineGame({
    name: "ledger",
    version: 1,
    maxPlayers: SEATS,
    room: { standIn: true },
    rematch: { seconds: 2 },
    input: { move: input.axis(), tap: input.button() },
    state: {
      rows: table(SEATS, {
        x: field.fixed,
        y: field.fixed,
        taps: field.int,
        command: field.int,
        idle: field.int,
      }),
      disorder: field.int,
      /** Where each tap's ray met a turning box, as the tapper saw it. */
      aim: field.int,
      /** The most ticks in a row for which nobody played a lost seat. */
      mostIdle: field.int,
      unlockTick: field.int,
    },
    commands: { finish: {}, lock: {} },
    events: { tap: {} },
    physics: { bodies: 1 },
    lagCompensation: lagCompensation({ limitMs: 150 }),
    // Rows leap about, so they are always crossing the border.
    predict: predictsPart
      ? predictOnly(({ state }, seat) => state.rows.at(seat), { within: 10_000, events: ["tap"] })
      : undefined,
    setup({ physics }) {
      const shapes = [{ type: "box", width: fx.ONE, height: fx.ONE }] as const;
      physics.bodies.create({ type: "kinematic", angularVelocity: fx.ONE, shapes });
    },
    // A stand-in always moves and never taps, so every tap is a person's.
    bot: ({ setInput, random }) => () => setInput({ move: 2 * random.int(0, 1) - 1 }),
    result: ({ tick }) => tick,
    step(world, frame) {
      const { rows } = world.state;
      for (const { kind, seat } of frame.changes) {
        if (kind === "joined") rows.spawn(seat);
        if (kind === "left") rows.remove(rows.at(seat)!);
      }
      for (const { seat, text, type } of frame.commands) {
        if (type === "finish") return world.finish();
        if (type === "lock") world.state.unlockTick = world.tick + LOCK_SECONDS * world.tickRate;
        if (type) continue;
        const row = rows.at(seat)!, command = Number(text);
        const isFirst = row.command === 0 || (command % PER_SENDER === 0 && command > row.command);
        if (!isFirst && command !== row.command + 1) world.state.disorder++;
        row.command = command;
      }
      if (world.tick < world.state.unlockTick) world.room.lock();
      else world.room.unlock();
      world.physics.step();
      for (const { seat, input, connected } of world.players) {
        const row = rows.at(seat);
        if (!row) continue;
        row.idle = connected || input.move !== 0 ? 0 : row.idle + 1;
        world.state.mostIdle = Math.max(world.state.mostIdle, row.idle);
        row.x = Math.imul(row.x, 3) + input.move | 0;
        for (let i = 0; i < input.tap.presses; i++) world.emit("tap", ++row.taps * SEATS + seat);
        if (input.tap.presses === 0) continue;
        const hit = world.lagCompensation.seenBy({ seat }).castRay(vector(-1, 0), vector(1, 0));
        world.state.aim = Math.imul(world.state.aim, 3) + (hit?.fraction ?? 0) | 0;
      }
    },
    // A view's step throws when a hidden player leaves.
    views: spectators && {
      spectators,
      audience: ({ seat }, { state }) => audienceOf(seat, state.rows.at(seat)!.taps),
      hide({ state }, audience, hide) {
        for (const row of state.rows) {
          if (audienceOf(row.index, row.taps) === audience) continue;
          if (row.taps % 2 === 0) hide(row);
          else hide(row, "x", "command");
        }
      },
    },
  });

type Ledger = ReturnType<typeof ledgerWith>["schema"];

/** One room for `seconds`. Throws on the first broken promise, with the seed in its message. */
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

type LedgerPeer = Peer<Ledger>;

/** Whether a player may be on the way into a client's party. */
const isBusy = ({ party }: LedgerPeer["client"]) => !!party.errand || party.vacated.isDraining;

class Soak {
  readonly #random: Random;
  readonly #match: Simulator<Ledger>;
  /** The server's recent hashes, by match, epoch, vantage and tick. */
  readonly #hashes = new Map<string, number>();
  /** Taps made at each peer. */
  readonly #taps = new Map<LedgerPeer, number>();
  /** The name that each player last chose. */
  readonly #names = new WeakMap<SeatedPlayer, string>();
  /** Who each player was in the world, at the first calm. */
  readonly #ids = new WeakMap<SeatedPlayer, string>();
  /** The clients that agree to no rematch. */
  readonly #decliners = new WeakSet<object>();
  #senders = 0;
  #isStormy = true;

  constructor(seed: number) {
    const random = this.#random = new Random(seed);
    const stepped = (hash: number) => {
      const { world, room: { id, epoch, roster } } = this.#match;
      for (const feed of [{ id: undefined, world, hash }, ...roster.vantages]) {
        const name = `${id} ${epoch} ${feed.id}`, { tick } = feed.world;
        this.#hashes.set(`${name} ${tick}`, feed.hash);
        this.#hashes.delete(`${name} ${tick - 10_000}`);
      }
    };
    this.#match = new Simulator(ledgerWith(GALLERIES[seed % GALLERIES.length], seed % 3 === 0), {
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
    this.#match.run({ seconds: 10, until: () => allLive(this.#match) });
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
      match.setStepCost(i, 0);
    });
    match.run({ seconds: LOCK_SECONDS + 3 });
    match.clients.forEach(({ closed }, i) => closed && this.#restart(i));
    match.run({ seconds: 12 });
    assert(allLive(match), `After the calm: ${match.clients.map(({ status }) => status)}.`);
    if (match.world.phase === "finished") this.#finishRematch();
    this.#checkSeats();
    this.#checkControls();
    this.#checkViews();
    this.#isStormy = true;
  }

  #trouble() {
    const match = this.#match, random = this.#random, i = random.int(0, match.peers.length - 1);
    const peer = match.peers[i], { client } = peer;
    const watchers = match.peers.filter(({ party }) => party!.length === 0).length;
    // One who is away still has a right to a seat, and each peer must find its own after the calm.
    const seats = match.peers.reduce((sum, { party, client }) => {
      return sum + party!.length + (isBusy(client) ? 1 : 0);
    }, 0);
    const seconds = this.#pick([0.2, 1, 3, 12, 20, 70]) * (0.5 + random.float());
    const away = (act: () => void) => () => i > 0 && act();
    this.#pick([
      () => seats < SEATS && this.#join(false, random.int(0, Math.min(SEATS - seats - 1, 2))),
      () => seats < SEATS && !isBusy(client) && client.addPlayer().catch(() => {}),
      () => client.players.length > 1 && this.#pick(client.players).leave(),
      () => client.players.length > 1 && !isBusy(client) && this.#swap(peer),
      () => match.clients[0].sendCommand("lock", {}),
      () => this.#rename(this.#pick(client.players)),
      () => random.int(0, 1) > 0 && match.clients[0].sendCommand("finish", {}),
      () => watchers < SPECTATORS && this.#join(true),
      away(() => watchers < SPECTATORS && this.#decliners.add(client)),
      () => match.setNetwork(i, i > 0 ? this.#network() : "mobile"),
      () => match.setStepCost(i, this.#pick([0.1, 0.2, 0.6, 0.9]) * 1000 / match.world.tickRate),
      () => peer.moveTo(`${random.bits()}`),
      () => peer.client.configure(this.#options()),
      () => match.serverPausedUntilMs = match.nowMs + 3000 * random.float(),
      () => this.#crashServer(),
      () => this.#restart(i),
      away(() => match.cut(i, { seconds })),
      away(() => this.#pick([peer.up, peer.down]).cutUntilMs = match.nowMs + seconds * 1000),
      away(() => match.pause(i, { seconds })),
      away(() => client.leave(this.#pick([peer.localMs, undefined]))),
    ])();
  }

  #join(spectate: boolean, guests = 0) {
    const network = this.#match.peers.length > 0 ? this.#network() : "mobile";
    this.#match.join({
      spectate,
      network,
      locals: Array(guests).fill({}),
      client: this.#options(),
    });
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
    const { id } = match.room;
    // A result is told only once it is safe, so no crash goes back on one.
    match.run({ seconds: 0.25 * this.#random.float() });
    const hasEnded = match.room.id !== id || match.world.phase !== saved.phase;
    if (!hasEnded) match.restartServer(saved);
  }

  /** Puts restless players at a new process, and watches its confirmed world and its notices. */
  #play(peer: LedgerPeer) {
    const { client } = peer, random = this.#random, predicted = new Set<number>();
    const commands = new Map<SeatedPlayer, number>(), told = new Set<string>();
    let checkedTick = 0;
    client.on("event", ({ key, stage, first }) => {
      assertEquals(first, !predicted.has(key), `The event ${key} is ${stage}`);
      if (stage === "predicted") predicted.add(key);
      else predicted.delete(key);
    });
    client.on("outcome", ({ match, result }) => {
      assert(!told.has(match), `The outcome of ${match} was told twice.`);
      assertEquals(result, this.#match.outcomes.find((it) => it.match === match)?.result);
      told.add(match);
    });
    client.on("match", ({ follows }) => assert(told.has(follows), `${follows} had no outcome.`));
    peer.drive = () => {
      const { confirmed, status } = client;
      // No room steps to tick 0, so there is no hash of it.
      if (status === "live" && confirmed!.tick > 0 && confirmed!.tick !== checkedTick) {
        const { match, epoch, vantage } = peer.ticket!;
        checkedTick = confirmed!.tick;
        assertEquals(
          confirmed!.hash(),
          this.#hashes.get(`${match} ${epoch} ${vantage} ${checkedTick}`),
        );
      }
      if (client.outcome) client.wantRematch(!this.#decliners.has(client));
      if (!this.#isStormy) return;
      for (const player of client.players) {
        const roll = random.int(0, 199);
        if (roll < 10) player.setInput({ move: 2 * random.float() - 1 });
        else if (roll < 16) this.#tap(peer, player);
        else if (roll === 16) {
          const command = commands.get(player) ?? ++this.#senders * PER_SENDER;
          const isSent = player.sendCommand(`${command}`.padStart(random.int(0, 256)));
          commands.set(player, isSent ? command + 1 : command);
        }
      }
    };
  }

  #tap(peer: LedgerPeer, player: SeatedPlayer) {
    player.setInput({ tap: true });
    player.setInput({ tap: false });
    this.#taps.set(peer, (this.#taps.get(peer) ?? 0) + 1);
  }

  #rename(player: SeatedPlayer) {
    this.#names.set(player, `${this.#ids.get(player) ?? ""}/${this.#random.int(0, 999)}`);
    player.setName(this.#names.get(player)!);
  }

  /** One player makes way for another, while a wish may still be on its way. */
  #swap({ client }: LedgerPeer) {
    const leaver = this.#pick(client.players);
    this.#rename(leaver);
    this.#match.run({ seconds: 0.1 });
    if (client.players.length > 1) leaver.leave();
    client.addPlayer().catch(() => {});
  }

  /** The calm may have found a match that had just ended. */
  #finishRematch() {
    this.#match.run({ seconds: 8 });
    assert(allLive(this.#match) && this.#match.world.phase !== "finished", "No next match began.");
  }

  #checkBounds() {
    const { world, room, peers, clients, counters } = this.#match;
    assertEquals([world.state.disorder, counters.desyncs, room.closedFor], [0, 0, undefined]);
    assertEquals(clients.filter(({ totals }) => totals.desyncs > 0).length, 0);
    assertLessOrEqual(world.state.mostIdle, world.tickRate, "A lost seat had no stand-in");
    assertEquals(counters.violations, 0, "An honest client was blamed");
    assertLessOrEqual(room.roster.sessions.size, 4 * SEATS + 16);
    for (const peer of peers) {
      const own = [...world.players].filter(({ id }) => id.split("+")[0] === peer.player?.id);
      const taps = own.reduce((sum, { seat }) => sum + (world.state.rows.at(seat)?.taps ?? 0), 0);
      assertLessOrEqual(taps, this.#taps.get(peer) ?? 0);
    }
  }

  /** The clients' players are the world's connected ones, each still who they were, by their name. */
  #checkSeats() {
    const { world, clients } = this.#match;
    const players = clients.flatMap(({ players }) => players).filter(({ seat }) => seat >= 0);
    const connected = [...world.players].filter((it) => it.connected).map(({ seat }) => seat);
    assertEquals(players.map(({ seat }) => seat).sort(), connected);
    for (const player of players) {
      const { id } = world.players.at(player.seat)!;
      const { name } = clients[0].presence!.people.find(({ seat }) => seat === player.seat)!;
      assertEquals(id, this.#ids.get(player) ?? id, "Two players have changed places");
      assertEquals(name.match(/(.+)\//)?.[1] ?? id, id, "A player has another's name");
      this.#ids.set(player, id);
    }
    for (const player of players.filter((it) => this.#names.has(it))) {
      const seen = clients.map((it) =>
        it.presence!.people.find(({ seat }) => seat === player.seat)
      );
      for (const person of seen) assertEquals(person?.name, this.#names.get(player));
    }
  }

  /** Each tap counts once, and no stand-in still has a hand on a seat. */
  #checkControls() {
    const match = this.#match;
    const seated = match.peers.filter(({ client }) => client.seat !== undefined);
    const players = seated.flatMap(({ client }) => client.players);
    const taps = () => players.map(({ seat }) => match.world.state.rows.at(seat)!.taps);
    const before = taps();
    for (const peer of seated) for (const player of peer.client.players) this.#tap(peer, player);
    for (const player of players) player.setInput({ move: 0 });
    match.run({ seconds: 3 });
    assertEquals(taps(), before.map((count) => count + 1));
    assertEquals(players.filter(({ seat }) => match.world.players.at(seat)!.input.move), []);
  }

  /** Each player has the rows of its own audiences, and of the others no more than is shown. */
  #checkViews() {
    const { world: { state: { rows } }, clients, simulation } = this.#match;
    if (!simulation.match.rules.views) return;
    for (const { seat, players, confirmed } of clients) {
      if (seat === undefined) continue;
      const own = players.map(({ seat }) => audienceOf(seat, rows.at(seat)!.taps));
      for (const { index, taps, command } of rows) {
        const isOwn = own.includes(audienceOf(index, taps));
        const expected = isOwn ? command : taps % 2 === 0 ? undefined : 0;
        assertEquals(confirmed!.state.rows.at(index)?.command, expected, "A view is wrong");
      }
    }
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
