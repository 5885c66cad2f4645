// A fleet's store with a scripted server around it, on a line to Redis that a test can cut.
import { rulesOf } from "../../engine/game/rules.ts";
import type { Game } from "../../mod.ts";
import { openStore } from "../../net/host/journal/open_store.ts";
import type { LogEntry } from "../../net/lobby/log.ts";
import type { Chunk, MatchResult, MatchStore, SavedMatch } from "../../net/lobby/store.ts";
import { SECRET } from "../host/support.ts";
import tally from "../record/games/tally.ts";
import { until } from "../support/processes.ts";
import type { Redis } from "./redis.ts";

export interface MemberOptions {
  game?: Game;
  data?: string;
  secret?: string;
  leaseMs?: number;
}

export class Member implements AsyncDisposable {
  readonly url = `http://${crypto.randomUUID()}.test`;
  readonly log: LogEntry[] = [];
  readonly restored: SavedMatch[] = [];
  readonly released: string[] = [];
  readonly reported: MatchResult[] = [];
  store!: MatchStore;
  /** Whether the game throws when a match is restored. */
  isBroken = false;
  /** Whether the result hook gets through to its backend. */
  delivers = true;
  readonly #game: Game;
  readonly #line = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  readonly #connections = new Set<Deno.Conn>();
  #isCut = false;

  private constructor(game: Game) {
    this.#game = game;
  }

  static async start(redis: Redis, options: MemberOptions = {}): Promise<Member> {
    const { game = tally, data, secret = SECRET, leaseMs = 400 } = options;
    const member = new Member(game);
    const log = (entry: LogEntry) => member.log.push(entry);
    const line = `redis://127.0.0.1:${member.#line.addr.port}`;
    member.#relay(redis).catch(() => {});
    member.store = await openStore({ data, secret, log, redis: line, leaseMs });
    await member.store.start({
      ...{ game: rulesOf(game).identity, publicUrl: member.url, peerUrl: member.url, log },
      load: () => ({ rooms: 0, sessions: 1, hasRoom: true, openSeats: 0 }),
      restore(saved) {
        member.restored.push(saved);
        return member.isBroken ? Promise.reject(new Error("It is broken.")) : Promise.resolve();
      },
      release(match) {
        member.released.push(match);
        return Promise.resolve(member.store.close(match, "restarting"));
      },
      report(result) {
        member.reported.push(result);
        return member.delivers ? Promise.resolve(true) : new Promise(() => {});
      },
    });
    return member;
  }

  /** Opens the match that `Recorded` records, and gives its epoch. */
  async open(chunks: readonly Chunk[]): Promise<number> {
    const epoch = await until("a place", async () => {
      const answer = await this.store.create({ id: "match-1", room: "den", isPublic: false });
      return typeof answer === "number" && answer;
    });
    this.append(chunks);
    return epoch;
  }

  append(chunks: readonly Chunk[]): void {
    for (const chunk of chunks) this.store.append("match-1", chunk);
  }

  /** Where it would send a join: a URL, or the code of a refusal. */
  async route(room: string | undefined, match?: string): Promise<string> {
    const game = rulesOf(this.#game).identity;
    const route = await this.store.route!({ game, room, match, isForwarded: false }) ?? this.url;
    return typeof route === "string" ? route : route.refused;
  }

  logged(event: string): Promise<LogEntry> {
    return until(event, () => this.log.find((entry) => entry.event === event));
  }

  cut(): void {
    this.#isCut = true;
    for (const connection of this.#connections) this.#hangUp(connection);
  }

  mend(): void {
    this.#isCut = false;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.store.stop();
    this.cut();
    this.#line.close();
  }

  async #relay({ port }: Redis): Promise<void> {
    for await (const near of this.#line) {
      this.#connections.add(near);
      const far = await Deno.connect({ hostname: "127.0.0.1", port }).catch(() => undefined);
      if (far) this.#connections.add(far);
      const hangUp = () => [near, far].forEach((end) => end && this.#hangUp(end));
      if (!far || this.#isCut) hangUp();
      else {
        for (const end of [near, far]) end.setNoDelay();
        Promise.race([near.readable.pipeTo(far.writable), far.readable.pipeTo(near.writable)])
          .then(hangUp, hangUp);
      }
    }
  }

  #hangUp(connection: Deno.Conn): void {
    this.#connections.delete(connection);
    try {
      connection.close();
    } catch {
      // Its pipe has closed it.
    }
  }
}
