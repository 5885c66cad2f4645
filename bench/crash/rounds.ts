// Kills real servers under real arena bots, and checks each recovery against what the bots saw.
import { setTimeout as sleep } from "node:timers/promises";
import { assert, assertEquals } from "@std/assert";
import type { Simulation } from "../../engine/game/simulation.ts";
import { Random } from "../../engine/math/random.ts";
import arena from "../../games/arena/mod.ts";
import { connect, type Connection, type Game } from "../../mod.ts";
import { attachBot } from "../../net/client/bot.ts";
import { untilAcquainted } from "../../tests/fleet/redis.ts";
import { admit, SECRET } from "../../tests/host/support.ts";
import { replayPaths, verified, watchedUdp } from "../../tests/record/support.ts";
import { freePort, type ServerProcess, spawnServer, until } from "../../tests/support/processes.ts";
import { scratchFolder } from "../../tests/support/scratch.ts";

const TICK_MS = 1000 / 60;
/** Play between two kills is up to this long, so that kills fall all over a server's cycles. */
const MAX_PLAY_MS = 1500;
/** A seat that was taken in the last moment before a crash is lost with that moment. */
const SETTLING_TICKS = 40;

export interface RoundsOptions {
  readonly rounds: number;
  readonly players: number;
  /** Seats in a room. */
  readonly seats: number;
  readonly seed: number;
  /** With a Redis, three servers form a fleet, and the others take the rooms of the one killed. */
  readonly redis?: string;
  /** SIGKILL by default. */
  readonly signal?: Deno.Signal;
  onRound?(round: Round): void;
}

/** One kill, from which every room and player came back. */
export interface Round {
  readonly rooms: number;
  /** The most play that any of those rooms lost, from the last tick that a player had been sent. */
  readonly lostMs: number;
  /** Until the last player was in control: from the restart, or in a fleet from the signal. */
  readonly backMs: number;
}

/** A world that a player was shown before a kill, and that the room was restored past. */
interface Witnessed {
  readonly match: string;
  readonly tick: number;
  readonly hash: number;
}

/** An arena bot that remembers what the server has sent it. */
class Witness {
  readonly client: Connection;
  /** For each epoch, the hashes of its confirmed worlds by tick. */
  readonly seen = new Map<number, Map<number, number>>();
  readonly #udp = watchedUdp();
  readonly #think: () => void;

  constructor(server: string, index: number, room: string) {
    const admission = admit(`bot-${index}`), { transport } = this.#udp;
    this.client = connect(arena as Game, { server, room, admission, transport });
    this.#think = attachBot(this.client, index);
  }

  /** Whether it has played for a while in an epoch after this one. */
  hasPlayed(ticks: number, afterEpoch = 0): boolean {
    const epoch = this.#udp.epoch();
    return epoch > afterEpoch && (this.seen.get(epoch)?.size ?? 0) >= ticks;
  }

  update(): void {
    this.#think();
    if (this.client.status !== "live") return;
    const epoch = this.#udp.epoch(), world = this.client.confirmed as Simulation;
    this.seen.set(epoch, (this.seen.get(epoch) ?? new Map()).set(world.tick, world.hash()));
  }
}

/** Throws unless every player keeps its seat and its world, and every replay verifies. */
export async function killRounds(options: RoundsOptions): Promise<Round[]> {
  const { redis, seats, signal = "SIGKILL" } = options, random = new Random(options.seed);
  await using stack = new AsyncDisposableStack();
  const folders = Array.from({ length: redis ? 3 : 1 }, () => stack.use(scratchFolder()).path);
  const start = async (index: number, port = freePort()): Promise<ServerProcess> => {
    const args = ["--port", port, "--data", folders[index], "--players", seats];
    args.push("--max-load-percent", 100, "--drain-seconds", 10, ...redis ? ["--redis", redis] : []);
    return stack.use(await spawnServer(args, { env: { TICKWIRE_SECRET: SECRET } }));
  };
  // One at a time, since a port is free only until its server has started.
  const servers: ServerProcess[] = [];
  for (const index of folders.keys()) servers.push(await start(index));
  if (redis) await untilAcquainted(servers);
  const bots = Array.from({ length: options.players }, (_, i) => {
    return new Witness(servers[0].url, i, `room-${Math.floor(i / seats)}`);
  });
  const thinking = setInterval(() => bots.forEach((bot) => bot.update()), TICK_MS / 2);
  stack.defer(() => clearInterval(thinking));
  for (const { client } of bots) stack.defer(() => client.disconnect());
  await until("everyone to play", () => bots.every((bot) => bot.hasPlayed(SETTLING_TICKS)));
  const standing = () => bots.map(({ client }) => [client.seat, client.totals.desyncs]);
  const firstStanding = standing(), rounds: Round[] = [], witnessed: Witnessed[] = [];

  while (rounds.length < options.rounds) {
    await sleep((random.bits() >>> 0) % MAX_PLAY_MS);
    const listings = await Promise.all(servers.map((server) => server.rooms()));
    const index = listings.indexOf(listings.toSorted((a, b) => b.length - a.length)[0]);
    const rooms = listings[index], victim = servers[index];
    const botsOf = (room: string) => bots.filter(({ client }) => client.room === room);
    const exited = victim.stop(signal);
    if (!redis) await exited;
    const sinceMs = performance.now();
    if (!redis) servers[index] = await start(index, victim.port);
    await until("everyone to return", () => {
      return rooms.every(({ name, epoch }) => botsOf(name).every((it) => it.hasPlayed(1, epoch)));
    });
    const backMs = performance.now() - sinceMs;

    let lostTicks = 0;
    for (const { name, match, epoch } of rooms) {
      const tick = await restoredTick(servers, match, epoch);
      for (const bot of botsOf(name)) {
        const seen = [...bot.seen.get(epoch)!], kept = seen.findLast(([at]) => at <= tick);
        lostTicks = Math.max(lostTicks, seen.at(-1)![0] - tick);
        if (kept) witnessed.push({ match, tick: kept[0], hash: kept[1] });
      }
    }
    assertEquals(standing(), firstStanding);
    rounds.push({ rooms: rooms.length, lostMs: lostTicks * TICK_MS, backMs });
    options.onRound?.(rounds.at(-1)!);
    if (signal === "SIGSTOP") victim.signal("SIGKILL");
    await exited;
    if (redis) servers[index] = await start(index, victim.port);
  }

  for (const { client } of bots) assertEquals(client.totals.seatsLost, 0);
  await endMatches(bots, servers, folders);
  checkReplays(replayPaths(...folders), witnessed, Math.ceil(bots.length / seats));
  return rounds;
}

async function restoredTick(servers: ServerProcess[], id: string, since: number): Promise<number> {
  const { tick } = await until("the log of a restore", () => {
    return servers.flatMap(({ log }) => log)
      .find(({ event, match, epoch }) => event === "restored" && match === id && +epoch! > since);
  });
  return tick as number;
}

async function endMatches(bots: Witness[], servers: ServerProcess[], folders: string[]) {
  for (const { client } of bots) client.leave();
  await until("the last replays", () => {
    return folders.every((folder) => [...Deno.readDirSync(`${folder}/live`)].length === 0);
  }, 120_000);
  assertEquals(await Promise.all(servers.map((server) => server.stop())), servers.map(() => 0));
}

/** Each match has one whole replay, which holds the worlds, and so the scores, that were seen. */
function checkReplays(paths: string[], witnessed: Witnessed[], matches: number): void {
  assertEquals(paths.length, matches);
  assert(witnessed.length > 0);
  for (const replay of paths.map((path) => verified(path, arena))) {
    const hashes = Array.from(replay.frames(), ({ hash }) => hash);
    assert(!replay.cutShort);
    for (const { match, tick, hash } of witnessed) {
      if (match === replay.match) assertEquals(hashes[tick - 1], hash, `tick ${tick} of ${match}`);
    }
  }
}
