import type { Game } from "../../engine/game/contract.ts";
import { Match } from "../../engine/game/match.ts";
import { rulesOf } from "../../engine/game/rules.ts";
import type { Simulation } from "../../engine/game/simulation.ts";
import { Random } from "../../engine/math/random.ts";
import { SeatMap } from "../lobby/seat_map.ts";
import { houseBots, isHouseBot } from "../lobby/shard/house_bots.ts";
import { TimeLimit } from "../lobby/shard/time_limit.ts";
import { randomSecret } from "../lobby/system.ts";
import { type CipherFactory, KEY_BYTES } from "../protocol/cipher.ts";
import { sessionOf } from "../protocol/encryption.ts";
import { type MatchOutcome, UNWATCHABLE } from "../protocol/join.ts";
import { MemoryRecorder } from "../record/memory_recorder.ts";
import { outcomeOf } from "../record/outcome.ts";
import type { Path } from "../room/address_check.ts";
import { MATCH_OVER } from "../room/afterplay.ts";
import { RoomCounters } from "../room/counters.ts";
import type { Lapse, Rematch, RoomListener } from "../room/listener.ts";
import type { RoomOptions } from "../room/room_options.ts";
import { WholeWorld } from "../room/room_world.ts";
import { Room, type RoomSetup } from "../room/room.ts";
import type { Answer, Entrant, Joining } from "./peer.ts";
import { VirtualClock } from "./virtual_clock.ts";

const ROOM = "simulated";
/** The outcomes that are remembered. */
const MAX_OUTCOMES = 1000;

/** Virtual time stands still while a game's code runs. */
const NO_LIMIT = /* @__PURE__ */ new TimeLimit({
  clock: new VirtualClock(() => Promise.resolve()),
  watchdog: { run: (_, work) => (work(), true) },
  cpuMs: () => 0,
}, Infinity);

/** How a lone lobby's rooms are made. */
export interface LoneLobbyOptions {
  readonly isPrivate?: boolean;
  readonly serverBots?: number;
  readonly room?: Partial<RoomOptions>;
  readonly listener?: RoomListener;
  readonly cipher?: CipherFactory;
  /** Whether to keep each match's replay. It does not follow a restart of the server. */
  readonly record?: boolean;
  /** Whether clients ask for presence, as by default. */
  readonly presence?: boolean;
}

/** What a lone lobby needs of the simulation around it. */
export interface Stage {
  readonly game: Game;
  readonly random: Random;
  nowMs(): number;
  faulted(error: unknown, tick: number): void;
}

/** One room's seats and its succession of matches. A `Lobby` is asynchronous, and this is not. */
export class LoneLobby {
  room!: Room;
  /** The room's world, with the means to copy it. */
  simulation!: Simulation;
  recorder: MemoryRecorder | undefined;
  result: unknown;
  readonly outcomes: MatchOutcome[] = [];
  readonly counters: RoomCounters = new RoomCounters();
  readonly #stage: Stage;
  readonly #options: LoneLobbyOptions;
  #seats!: SeatMap;
  #matches = 1;
  /** The last match, while it still tells its clients that it has closed. */
  #closing: Room | undefined;
  #next: Rematch | undefined;
  #watchers: readonly string[] = [];

  constructor(stage: Stage, world: Simulation, options: LoneLobbyOptions) {
    this.#stage = stage;
    this.#options = options;
    this.#begin(world, Array.from({ length: options.serverBots ?? 0 }, (_, seat) => seat), []);
  }

  get wakeAtMs(): number {
    return Math.min(this.room.wakeAtMs, this.#closing?.wakeAtMs ?? Infinity);
  }

  receive(datagram: Uint8Array, path: Path, nowMs: number): void {
    const isOld = this.#closing?.roster.sessions.has(sessionOf(datagram) ?? -1);
    (isOld ? this.#closing! : this.room).receive(datagram, path, nowMs);
  }

  update(nowMs: number): void {
    const { room } = this, closing = this.#closing;
    if (room.wakeAtMs <= nowMs) room.update(nowMs);
    if (closing && closing.wakeAtMs <= nowMs) closing.update(nowMs);
    if (closing?.ended) this.#closing = undefined;
    if (this.#next) this.#rematch(this.#next);
  }

  /** Starts the match again from `world`, in a new epoch, as after a crash. */
  restore(world: Simulation): void {
    const players = Array.from(world.players, ({ seat, id }) => ({ seat, id }));
    const bots = players.filter(({ id }) => isHouseBot(id)).map(({ seat }) => seat);
    this.#closing = undefined;
    this.#seats = this.#seatMap(bots, players.filter(({ id }) => !isHouseBot(id)));
    this.#open(world, { id: this.room.id, epoch: this.room.epoch + 1 });
  }

  /** Answers a join, and notes whom it seated. With a `newcomer`, it adds that one to the session. */
  admit(joining: Joining, newcomer?: Entrant): Answer {
    const { room } = this, { random } = this.#stage, { presence = true } = this.#options;
    const { player, ticket: old, name } = joining;
    const asked = joining.party ?? (player ? [{ player }] : []);
    const follows = old && old.match !== room.id ? old.match : undefined;
    const outcome = this.outcomes.findLast(({ match }) => match === (old?.match ?? room.id));
    const ended = { refused: "ended", message: MATCH_OVER, retry: false, outcome } as const;
    if (follows && (!presence || newcomer)) return ended;
    if (newcomer && room.venue.isLocked) return refusedAs("locked");
    const party = [
      ...follows && this.#onlyWatches(asked) ? [] : asked,
      ...newcomer ? [newcomer] : [],
    ];
    const key = (): Uint8Array => new Uint8Array(KEY_BYTES).map(() => random.bits());
    const credentials = { session: random.bits() >>> 0, clientKey: key(), serverKey: key() };
    const grants = party.length > 0 ? this.#seats.giveAll(party) : [];
    const session = newcomer && old?.session;
    const arrival = { grants, returning: !!old, presence, spectatorName: name, session };
    const ticket = grants ? room.admit(arrival, credentials, this.#stage.nowMs()) : "full";
    if (typeof ticket !== "string") {
      joining.party = party;
      return { ticket, follows, outcome };
    }
    // These grants have made the older ones void, so the room's word would no longer free the seats.
    for (const { player } of grants ?? []) this.unseat(player.id, "left", "");
    if (ticket === "unwatchable") return UNWATCHABLE;
    if (ticket !== "closed") return refusedAs(ticket);
    const isOver = room.closedFor !== "restarting" && room.closedFor !== "stopped";
    return isOver && old
      ? ended
      : { refused: "unavailable", message: "The room is closed.", retry: true };
  }

  seatOf(player: string): number | undefined {
    return this.#seats.seatOf(player);
  }

  /** Takes a player's seat. A bot that had yielded may come back to it. */
  unseat(player: string, reason: "left" | "removed", detail: string): void {
    const seats = this.#seats, seat = seats.takeBack(player), { roster } = this.room;
    if (seat === undefined) return;
    this.room.unseat(seat, reason, detail);
    seats.recallBots(this.#options.serverBots ?? 0);
    roster.seatBots(
      houseBots(this.simulation, seats.bots.filter((it) => !roster.seats[it]), NO_LIMIT),
    );
  }

  /** Whether those who come from the last match have declined this one, or find no place in it. */
  #onlyWatches(party: readonly Entrant[]): boolean {
    const lacking = this.#seats.lacking(party), isLocked = this.simulation.seating.door?.isLocked;
    const hasDeclined = party.every(({ player }) => this.#watchers.includes(player.id));
    return lacking > 0 && (hasDeclined || isLocked || lacking > this.#seats.free);
  }

  #rematch({ settings, people, bots, watchers }: Rematch): void {
    const { game, random } = this.#stage, { tickRate, isPrivate } = this.simulation.match.config;
    const seed = random.bits(), secret = rulesOf(game).views && randomSecret(random);
    const match = new Match(game, { seed, tickRate, isPrivate, settings, secret });
    this.#next = undefined;
    this.#watchers = watchers;
    this.#closing = this.room;
    this.room.close("finished", MATCH_OVER);
    this.#matches++;
    this.#begin(match.createWorld(), bots, people);
  }

  #begin(world: Simulation, bots: readonly number[], people: Rematch["people"]): void {
    const id = this.#matches === 1 ? ROOM : `${ROOM}-${this.#matches}`;
    this.result = undefined;
    this.recorder = this.#options.record ? new MemoryRecorder(world, id) : undefined;
    this.#seats = this.#seatMap(bots, people.map(({ seat, player }) => ({ seat, id: player.id })));
    this.#seats.recallBots(this.#options.serverBots ?? 0);
    this.#open(world, { id, epoch: 1, expected: this.#seats.giveAll(people) });
  }

  #seatMap(bots: readonly number[], people: readonly { seat: number; id: string }[]): SeatMap {
    const { maxPlayers, schema } = rulesOf(this.#stage.game);
    return new SeatMap(maxPlayers, { bots, people }, schema.botsYield);
  }

  #open(world: Simulation, setup: Pick<RoomSetup, "id" | "epoch" | "expected">): void {
    const { room, cipher, isPrivate } = this.#options, seats = this.#seats;
    this.simulation = world;
    this.room = new Room({
      ...setup,
      name: ROOM,
      isPrivate,
      world: new WholeWorld(world),
      tokens: new Random(this.#stage.random.bits()),
      bots: houseBots(world, seats.bots, NO_LIMIT),
      isForBotsAlone: seats.size + seats.free === 0,
      options: { ...room, cipher },
      counters: this.counters,
      listener: this.#listener(world, setup.id),
    }, this.#stage.nowMs());
  }

  #listener(world: Simulation, match: string): RoomListener {
    const { listener = {} } = this.#options, { recorder, outcomes } = this, seats = this.#seats;
    return {
      ...listener,
      lapsed: (lapse: Lapse) => {
        const player = seats === this.#seats ? seats.holderOf(lapse) : undefined;
        if (player !== undefined) this.unseat(player, "left", "The seat was given up.");
      },
      sealed: (tick, frame) => {
        recorder?.sealed(tick, frame);
        listener.sealed?.(tick, frame);
      },
      stepped: (hash) => {
        recorder?.stepped(hash);
        listener.stepped?.(hash);
      },
      finished: () => {
        this.result = world.result();
        if (outcomes.at(-1)?.match !== match) outcomes.push({ match, ...outcomeOf(world) });
        if (outcomes.length > MAX_OUTCOMES) outcomes.shift();
        recorder?.finished();
        listener.finished?.();
      },
      rematch: (next) => this.#next = next,
      rematchSettingsFailed: (error) => this.#stage.faulted(error, world.tick),
      faulted: (error, tick) => {
        recorder?.faulted(error, tick);
        this.#stage.faulted(error, tick);
      },
    };
  }
}

function refusedAs(code: "full" | "locked"): Answer {
  return { refused: code, message: `The room is ${code}.`, retry: code === "full" };
}
