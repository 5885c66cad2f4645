import type { Game, Part, Schema, World } from "../../engine/game/contract.ts";
import {
  LocalPlay,
  type LocalPlayer,
  type LocalPlayerOptions,
} from "../../engine/game/local_play.ts";
import { Match } from "../../engine/game/match.ts";
import { rulesOf } from "../../engine/game/rules.ts";
import type { Settings, SettingValues } from "../../engine/game/settings.ts";
import type { Simulation } from "../../engine/game/simulation.ts";
import { secretFrom } from "../../engine/views/secret.ts";
import type { Sight } from "../../engine/views/sight.ts";
import { sightsOf, worldSeenBy } from "../../engine/views/sights.ts";
import { EVERYTHING } from "../../engine/views/spec.ts";
import { FrameEncoder } from "../protocol/frame_codec.ts";
import { MemoryRecorder } from "../record/memory_recorder.ts";
import { Emitter } from "../client/emitter.ts";
import type { ClientNotices } from "../client/notices.ts";
import type { Shown } from "../client/seated.ts";

/** Of a longer gap between two updates only this much is played: a hidden tab pauses the match. */
const MAX_GAP_MS = 250;

/** What an offline match is opened with. */
export interface OfflineOptions<T extends Schema = Schema> {
  /** A 32-bit integer. 0 by default, so give a random one for a new level each time. */
  readonly seed?: number;
  /** From 10 to 120. By default the game's, or else 60. */
  readonly tickRate?: number;
  /** Any of the game's settings. */
  readonly settings?: Partial<SettingValues<Part<T, "settings">>>;
  /** What `world.room.isPrivate` says. False by default. */
  readonly isPrivate?: boolean;
  /** In a game with views, the key of `world.secret`: 64 hex digits. By default it follows the seed. */
  readonly secret?: string;
  /** Whether to keep a replay, for {@linkcode OfflineMatch.replay}. It costs a hash on each tick. */
  readonly record?: boolean;
}

/**
 * A match with no server, for one player, several at one keyboard, or a test of a game's rules.
 * A renderer draws it as it would a client.
 *
 * ```ts
 * import { defineGame, field, input, OfflineMatch } from "@tickwire/tickwire";
 * import { assertEquals } from "@std/assert";
 *
 * const clicker = defineGame({
 *   name: "clicker",
 *   version: 1,
 *   maxPlayers: 2,
 *   input: { click: input.button() },
 *   state: { total: field.int },
 *   step(world) {
 *     for (const player of world.players) world.state.total += player.input.click.presses;
 *   },
 * });
 *
 * const match = new OfflineMatch(clicker);
 * match.addPlayer({ name: "Left" }).setInput({ click: true });
 * match.addPlayer({ name: "Right" }).setInput({ click: true });
 * match.step(10); // In a page, call match.update(nowMs) on each drawn frame.
 * assertEquals(match.world.state.total, 2);
 * ```
 */
export class OfflineMatch<T extends Schema = Schema> implements Shown<T> {
  /** The game that it plays. */
  readonly game: Game<T>;
  readonly #play: LocalPlay;
  /** The true world, or in a game with views, as much of it as the people here may see. */
  readonly #shown: Simulation;
  readonly #previous: Simulation;
  readonly #emitter = new Emitter<ClientNotices>();
  readonly #record: { encoder: FrameEncoder; recorder: MemoryRecorder } | undefined;
  #fraction = 0;
  #result: unknown;
  #updatedMs: number | undefined;

  /** Starts at tick 0, with no one in it. Throws on a setting or a tick rate that cannot be. */
  constructor(game: Game<T>, options: OfflineOptions<T> = {}) {
    rulesOf(game).checkOptions(options, "OfflineMatch", [
      "seed",
      "tickRate",
      "settings",
      "isPrivate",
      "secret",
      "record",
    ]);
    const { seed, tickRate, settings, isPrivate, record } = options;
    const { secret = secretFrom(seed ?? 0) } = options;
    const match = new Match(game, {
      seed,
      tickRate,
      isPrivate,
      secret,
      settings: settings as Settings,
    });
    this.game = game;
    this.#play = new LocalPlay(match);
    this.#previous = match.createWorld();
    const { world } = this.#play;
    this.#shown = match.rules.views ? match.createWorld() : world;
    this.#lookAgain();
    this.#record = record
      ? { encoder: new FrameEncoder(world), recorder: new MemoryRecorder(world, "offline") }
      : undefined;
  }

  /**
   * The newest tick. In a game with views it is what the people in the match see between them, and
   * with only bots, all but what is `serverOnly`.
   */
  get world(): World<T> {
    return this.#shown as World as World<T>;
  }

  /** The newest tick with nothing hidden, as a server has it. */
  get truth(): World<T> {
    return this.#play.world as World as World<T>;
  }

  /** The newest tick as the player in a seat sees it. Ask again after each step. */
  seenBy(seat: number): World<T> {
    return worldSeenBy(this.#play.world, seat) as World as World<T>;
  }

  /** The tick before it. */
  get previous(): World<T> {
    return this.#previous as World as World<T>;
  }

  /** From 0 at `previous` to 1 at `world`. */
  get fraction(): number {
    return this.#fraction;
  }

  /** What the game's `result` gave on the tick that finished the match. */
  get result(): unknown {
    return this.#result;
  }

  /** The bytes of a `.replay` file of the match so far. Throws unless it was opened with `record`. */
  replay(): Uint8Array {
    if (this.#record) return this.#record.recorder.replay();
    throw new Error("This match has not been recorded. Open it with { record: true }.");
  }

  /** Seats a player from the next tick on. Throws if every seat is taken. */
  addPlayer(options?: LocalPlayerOptions): LocalPlayer<T> {
    const player = this.#play.addPlayer(options);
    this.#lookAgain();
    return player;
  }

  /** Seats the game's bot, or for a game without one, a player who fidgets. */
  addBot(options?: LocalPlayerOptions): LocalPlayer<T> {
    return this.#play.addBot(options);
  }

  /** Adds a listener, as on a client. Only `event` is ever raised, confirmed at once. */
  on<K extends keyof ClientNotices<T>>(
    name: K,
    listener: (notice: ClientNotices<T>[K]) => void,
  ): () => void {
    return this.#emitter.on(name, listener as () => void);
  }

  /** Makes the ticks that are due by a clock of the caller's. To pause, stop that clock. */
  update(nowMs: number): void {
    const gapMs = Math.min(Math.max(nowMs - (this.#updatedMs ?? nowMs), 0), MAX_GAP_MS);
    const dueTicks = this.#fraction + gapMs / this.#play.world.match.tickMs;
    this.#updatedMs = nowMs;
    this.#play.watch(this.world.tick - 1 + this.#fraction);
    this.#fraction = dueTicks % 1;
    this.step(Math.floor(dueTicks));
    this.#play.watch(undefined);
  }

  /** Makes ticks now, whatever the time. */
  step(ticks = 1): void {
    const world = this.#shown;
    for (let made = 0; made < ticks; made++) {
      this.#previous.copyFrom(world);
      this.#advance();
      const sight = this.#look();
      if (this.#emitter.has("tick")) {
        const frame = sight ? world.match.rules.createFrame() : this.#play.frame;
        sight?.narrowFrame(this.#play.frame, frame);
        this.#emitter.emit("tick", { world, frame, isPredicted: false });
      }
      if (world.phase === "finished" && this.#previous.phase !== "finished") {
        this.#result = this.#play.world.result();
        this.#record?.recorder.finished();
      }
      for (let i = 0; i < world.events.count && this.#emitter.has("event"); i++) {
        const event = world.events.copy(i, world.tick);
        this.#emitter.emit("event", {
          ...event,
          stage: "confirmed",
          first: true,
          catchingUp: false,
        });
      }
    }
  }

  /** In a game with views, shows what the people may see now. */
  #look(): Sight | undefined {
    if (this.#shown === this.#play.world) return undefined;
    const { world, people } = this.#play, sights = sightsOf(world);
    const sight = people.length > 0 ? sights.seenBy(people) : sights.see([EVERYTHING]);
    this.#shown.copyFrom(sight.world);
    this.#shown.events.copyFrom(sight.world.events);
    return sight;
  }

  /** Between ticks, so that a newcomer is never shown what was there for no one. */
  #lookAgain(): void {
    if (this.#look()) this.#previous.copyFrom(this.#shown);
  }

  #advance(): void {
    if (!this.#record) return this.#play.step();
    const { encoder, recorder } = this.#record, { world } = this.#play, tick = world.tick + 1;
    try {
      const frame = this.#play.prepare();
      recorder.sealed(tick, encoder.encode(frame));
      world.advance(frame);
    } catch (error) {
      recorder.faulted(error, tick);
      throw error;
    }
    recorder.stepped(world.hash());
  }
}
