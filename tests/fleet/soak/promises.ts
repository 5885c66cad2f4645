// What simulated servers promise, whatever befalls them.
import { assert, assertEquals } from "@std/assert";
import type { Game } from "../../../mod.ts";
import type { Ticket } from "../../../net/protocol/ticket.ts";
import { Recording } from "../../../net/record/recording.ts";
import { verify } from "../../../net/record/verify.ts";
import type { SimulatedFleet } from "../../../net/simulator/fleet.ts";
import type { SimulatedServer } from "../../../net/simulator/server.ts";
import { roomsOf } from "../scene.ts";

/** No trouble that the soak makes is an excuse for one of these. */
const NEVER_LOGGED = ["store-failed", "violation", "replay-gap"];
/** The only ones of these that its troubles explain: a failing disk, a stop, and a command. */
const EXCUSED: Record<string, RegExp> = {
  "restore-failed": /kept: its new epoch cannot be written|The server is stopping/,
  "fault": /The abacus fell over/,
};

type Source = Pick<Ticket, "match" | "epoch" | "vantage">;

interface Epoch {
  readonly epoch: number;
  readonly url: string;
  readonly server: SimulatedServer | undefined;
  isFinished: boolean;
}

export class Promises {
  readonly #fleet: SimulatedFleet;
  readonly #game: Game;
  /** By match, epoch, vantage and tick, as servers and clients have had them. */
  readonly #hashes = new Map<string, number>();
  readonly #results = new Map<string, string>();
  /** Each match's highest epoch, on which server that ran, and whether it finished there. */
  readonly #newest = new Map<string, Epoch>();
  /** Matches whose result at some time was in no store, and with no living server. */
  readonly #lost = new Set<string>();
  /** Matches whose end died with a server, or of which one has said that it could not keep it. */
  readonly #cutShort = new Set<string>();
  #hasForgotten = false;
  #linesRead = 0;
  #offersRead = 0;

  constructor(fleet: SimulatedFleet, game: Game) {
    this.#fleet = fleet;
    this.#game = game;
  }

  /** Everyone who has a world of this tick, the whole or from one vantage, has the same one. */
  sawWorld({ match, epoch, vantage }: Source, tick: number, hash: number): void {
    const key = `${match}, epoch ${epoch}, vantage ${vantage ?? "none"}, tick ${tick}`;
    if ((this.#hashes.get(key) ?? hash) !== hash) throw new Error(`Hashes differ in ${key}.`);
    this.#hashes.set(key, hash);
  }

  /** Call it when something has been destroyed. A match of which no copy is left cannot be reported. */
  noteLosses({ hasForgotten = false } = {}): void {
    const { machines, registry } = this.#fleet;
    this.#hasForgotten ||= hasForgotten;
    this.checkAlways();
    for (const [match, { server }] of this.#newest) {
      const stored = registry?.model.matches.get(match);
      const isKept = (stored?.head && stored.needs === this.#game.name) ||
        machines.some((it) => server && it.server === server) ||
        machines.some(({ disk }) => {
          const file = (!registry || disk?.sealed.has(match)) && disk!.replays.get(match);
          return file && hasResult(file);
        });
      if (isKept) continue;
      this.#lost.add(match);
      if (!machines.some(({ disk }) => hasResult(disk?.replays.get(match)))) {
        this.#cutShort.add(match);
      }
    }
  }

  /** Those that hold at every moment. */
  checkAlways(): void {
    const { machines, log, offered } = this.#fleet;
    for (const machine of machines) {
      const { server, url } = machine;
      const seated = server?.lobby.rooms.flatMap(({ seats }) => seats.players) ?? [];
      assertUnique(seated, `A player has two seats on ${url}`);
      for (const { label, room, world } of roomsOf(machine)) {
        const source = { match: label.id, epoch: room.epoch };
        this.sawWorld(source, world.tick, world.hash());
        for (const { id: vantage, current } of room.roster.vantages) {
          if (current) this.sawWorld({ ...source, vantage }, current.tick, current.hash);
        }
      }
    }
    for (const result of offered.slice(this.#offersRead)) {
      const json = JSON.stringify(result), first = this.#results.get(result.match) ?? json;
      assert(json === first, `A match has two results: ${first} and ${json}`);
      this.#results.set(result.match, json);
    }
    for (const { event, message, fields, url } of log.slice(this.#linesRead)) {
      const isExcused = EXCUSED[event]?.test(message) ?? !NEVER_LOGGED.includes(event);
      assert(isExcused, `${url} logged ${event}: ${message}`);
      const match = String(fields?.match), newest = this.#newest.get(match);
      const epoch = Number(fields?.epoch ?? 0), runs = event === "opened" || event === "restored";
      if (runs && epoch >= (newest?.epoch ?? 0)) {
        const { server } = machines.find((it) => it.url === url)!;
        this.#newest.set(match, { epoch, url, server, isFinished: false });
        this.#lost.delete(match);
      }
      if (event === "finished" && newest?.url === url) newest.isFinished = true;
      // What it played after another server had taken over, or may have, does not count.
      const isDeposed = event === "fenced" || /taken it over has not come back/.test(message);
      if (isDeposed && newest?.url === url) this.#lost.add(match);
      // An heir whose disk hangs keeps no copy of what a restarted registry gave it.
      if (event === "fenced" && newest?.isFinished && this.#hasForgotten) this.#cutShort.add(match);
      if (["result-unstored", "replay-lost", "match-lost"].includes(event)) {
        this.#cutShort.add(match);
      }
    }
    [this.#offersRead, this.#linesRead] = [offered.length, log.length];
  }

  /** Those that hold once the troubles are over, and no one is coming or going. */
  checkQuiet(): void {
    const { machines } = this.#fleet, rooms = machines.flatMap(roomsOf);
    assertUnique(rooms.map(({ label }) => label.id), "A match runs twice");
    const series = rooms.filter(({ world }) => world.phase !== "finished");
    assertUnique(series.map(({ label }) => label.id.split("-")[2]), "A room has two rematches");
    for (const machine of machines) {
      const { url } = machine, { lobby, shards } = machine.server!;
      const inLobby = lobby.rooms.map(({ label, seats }) =>
        `${label.id}: ${seats.players.map((id) => `${id} ${seats.seatOf(id)}`).sort()}`
      );
      const inWorlds = roomsOf(machine).map(({ label, room, world }) => {
        // Those who come in during an intermission are in the room, and in no world.
        const seated = world.phase !== "finished" ? [...world.players] : room.roster.seats
          .flatMap((it) => it ? [{ id: it.player.id, seat: it.index }] : []);
        const people = seated.filter(({ id }) => !id.startsWith("tickwire:bot:"));
        return `${label.id}: ${people.map(({ id, seat }) => `${id} ${seat}`).sort()}`;
      });
      assertSame(inWorlds.sort(), inLobby.sort(), `The rooms and the lobby of ${url} disagree`);
      const sessions = shards.reduce((sum, { sessions }) => sum + sessions, 0);
      assertSame(lobby.sessions, sessions, `The lobby of ${url} has miscounted its sessions`);
    }
  }

  /** Those that hold long after the last player has left. */
  checkEnd(): void {
    const { machines, registry, reported } = this.#fleet;
    const isReported = (match: string) => reported.some((result) => result.match === match);
    for (const [match, { isFinished }] of this.#newest) {
      const isOwed = (this.#results.has(match) || isFinished) && !this.#lost.has(match);
      assert(!isOwed || isReported(match), `${match} was not reported.`);
    }
    for (const { server, disk, url } of machines) {
      const left = [server!.lobby.rooms.length, server!.lobby.sessions, [...disk?.live ?? []]];
      assertSame(left, [0, 0, []], `${url} has leaked rooms, sessions or live marks`);
    }
    const kept = [...registry?.model.matches ?? []].filter(([, { head }]) => head).map(([id]) =>
      id
    );
    assertSame(kept, [], "The registry has leaked matches");
    if (machines[0].disk) this.#checkReplays();
  }

  #checkReplays(): void {
    const found: string[] = [];
    for (const { disk, url } of this.#fleet.machines) {
      for (const [match, file] of disk!.replays) {
        const recording = new Recording(file), { result, builds } = recording;
        verify(recording, this.#game);
        const recorded = result && JSON.stringify({ match, room: recording.match.room, ...result });
        const isCutShort = !recorded && !recording.isOver && this.#cutShort.has(match);
        if (!isCutShort) {
          assertSame(
            recorded,
            this.#results.get(match),
            `The replay of ${match} has another result`,
          );
        }
        for (const { hash } of builds) {
          assert(disk!.builds.has(hash), `${url} lacks the build ${hash}.`);
        }
        found.push(match);
      }
    }
    // A snapshot can bring back a result whose server is gone. Its replay is then written again.
    const single = this.#hasForgotten ? found.filter((it) => !this.#results.has(it)) : found;
    assertUnique(single, "A match has two replays");
    const lost = [...this.#results.keys()].filter((it) =>
      !found.includes(it) && !this.#cutShort.has(it)
    );
    assertSame(lost, [], "A reported match has no replay");
  }
}

function hasResult(file: Uint8Array | undefined): boolean {
  return file !== undefined && new Recording(file).result !== undefined;
}

function assertUnique(items: readonly string[], complaint: string): void {
  assertSame(items.filter((item, i) => items.indexOf(item) < i), [], complaint);
}

function assertSame(actual: unknown, expected: unknown, complaint: string): void {
  const both = `${JSON.stringify(actual)}, not ${JSON.stringify(expected)}`;
  assertEquals(actual, expected, `${complaint}: ${both}.`);
}
