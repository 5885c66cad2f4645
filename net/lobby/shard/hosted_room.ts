import { Savepoint } from "../../../engine/game/savepoint.ts";
import type { Simulation } from "../../../engine/game/simulation.ts";
import type { Credentials, Ticket } from "../../protocol/ticket.ts";
import { outcomeOf } from "../../record/outcome.ts";
import type { Path } from "../../room/address_check.ts";
import { type Arrival, type Refusal, Room } from "../../room/room.ts";
import type { RoomOptions } from "../../room/room_options.ts";
import { WholeWorld } from "../../room/room_world.ts";
import type { MatchLabel } from "../listing.ts";
import { isServerMade, MAX_APPOINTMENT_MS } from "../match_id.ts";
import type { Thread } from "../system.ts";
import type { MatchEpoch } from "./epochs.ts";
import { houseBots, isHouseBot } from "./house_bots.ts";
import { Inbox } from "./inbox.ts";
import type { RoomSummary } from "./messages.ts";
import { type Recipients, Reporter } from "./reporter.ts";
import { kindOf, RoomCost } from "./room_cost.ts";
import { Overtime, type TimeLimit } from "./time_limit.ts";

/** What the rooms of one shard share. */
export interface RoomSurroundings extends Recipients {
  readonly system: Thread;
  readonly options: RoomOptions;
  /** A room has made `ticks` ticks, and sent them, in `spentMs`. */
  served(ticks: number, spentMs: number): void;
  /** A room is closed, and has told its clients. */
  ended(hosted: HostedRoom): void;
}

/** A room with all that a server adds to it: a record, a log, hooks and bots. */
export class HostedRoom {
  readonly label: MatchLabel;
  readonly room: Room;
  readonly world: Simulation;
  readonly cost: RoomCost;
  readonly kind: string;
  /** The thread's time that it has had since it last woke. */
  awakeMs = 0;
  readonly #reporter: Reporter;
  readonly #savepoint: Savepoint;
  readonly #around: RoomSurroundings;
  readonly #inbox = new Inbox();
  #wokeOnTick = 0;
  /** Whether the game's `result` is being called, so that a failure there is known. */
  #isInResult = false;

  constructor(match: MatchEpoch, around: RoomSurroundings, nowMs: number) {
    const { label, epoch, world, bots, grants, isForBotsAlone } = match;
    const { options, counters, system } = around, isNamed = !isServerMade(label.id);
    this.label = label;
    this.world = world;
    this.cost = new RoomCost(world.match.tickMs, system);
    this.kind = kindOf(world.settings);
    this.#savepoint = new Savepoint(world);
    this.#around = around;
    const listener = this.#reporter = new Reporter(match, around);
    this.room = new Room({
      ...{ id: label.id, epoch, options, counters, tokens: system.random, listener },
      ...{ name: label.room, isPrivate: !label.isPublic, isForBotsAlone, expected: grants },
      isLast: isNamed,
      seniority: match.seniority,
      world: new WholeWorld(world),
      bots,
      // Newcomers are sent to a public room, so its bots may play on until one comes.
      awaitsPeople: !match.isRestored || (label.isPublic && bots.length > 0),
    }, nowMs);
    // When its admissions expire is not stored, so it waits as long as it ever might have.
    if (match.isRestored && isNamed) {
      this.room.venue.keepOpen(MAX_APPOINTMENT_MS - world.tick * world.match.tickMs);
    }
  }

  get wakeAtMs(): number {
    return this.room.wakeAtMs;
  }

  /** The function of the game that {@linkcode play} has got to. */
  get calling(): string {
    return this.#isInResult ? "result" : this.room.calling;
  }

  /** Takes a datagram of a possible size, which need not outlive the call. */
  receive(
    datagram: Uint8Array,
    path: Path,
    isUrgent: boolean,
    arrivedMs = this.#around.system.clock.now(),
  ): void {
    this.#inbox.add(datagram, path, arrivedMs);
    if (isUrgent || this.#inbox.isFull) this.#readInbox();
  }

  admit(arrival: Arrival, credentials: Credentials, nowMs: number): Ticket | Refusal {
    // A goodbye that came before this join must not be taken for one that undoes it.
    this.#readInbox();
    return this.room.admit(arrival, credentials, nowMs);
  }

  /** Has the server's own bots in these seats, and in no others. */
  setBots(seats: readonly number[], limit: TimeLimit): void {
    const { room: { roster, closedFor }, world } = this;
    if (closedFor) return;
    roster.dismissBots((seat) => !seats.includes(seat));
    const free = seats.filter((seat) => !roster.seats[seat]);
    this.#timed(() => roster.seatBots(houseBots(world, free, limit)));
  }

  #readInbox(): void {
    this.#timed(() => this.#inbox.emptyInto(this.room));
  }

  /** Starts its turns. They end with {@linkcode send}. */
  wake(): void {
    this.awakeMs = 0;
    this.#wokeOnTick = this.cost.ticks;
    this.#readInbox();
  }

  /** False if no tick is due. */
  draft(nowMs: number): boolean {
    return this.#timed(() => {
      if (!this.room.draft(nowMs)) return false;
      this.#savepoint.save();
      return true;
    }) ?? false;
  }

  /** All of the game's code for the drafted tick, and nothing that a cut could leave broken. */
  play(): void {
    this.room.play();
    if (this.#reporter.outcome || !this.room.world.isFinished) return;
    this.#isInResult = true;
    this.#reporter.outcome = outcomeOf(this.world);
    this.#isInResult = false;
  }

  /** Takes back a `play` that was cut off. */
  undo(): void {
    this.#savepoint.restore();
    this.#isInResult = false;
    if (this.world.phase !== "finished") this.#reporter.outcome = undefined;
  }

  commit(costMs: number, nowMs: number): void {
    this.awakeMs += costMs;
    this.cost.add(costMs);
    this.#timed(() => this.room.commit(nowMs));
    if (this.cost.overrunMs !== undefined) this.overran(this.describeCost(this.cost.overrunMs, 0));
  }

  /** Ends the match for a `play` that threw, or was cut off for good. */
  fail(error: unknown, nowMs: number): void {
    if (!this.#isInResult) return this.#timed(() => this.room.fail(error, nowMs));
    this.#timed(() => this.room.commit(nowMs));
    this.#abort(error);
  }

  /** Ends a match that takes too much of its thread's time. `why` is a sentence. */
  overran(why: string): void {
    this.#abort(new Overtime("overrun", why), `The game cannot keep its rate. ${why}`);
  }

  describeCost(costMs: number, neighbours: number): string {
    const { tickRate, match: { tickMs } } = this.world;
    const shared = neighbours > 0 ? `, shared among ${neighbours + 1} rooms` : "";
    return `A tick cost ${costMs.toFixed(1)} ms, and ${tickRate} ticks a second leave ` +
      `${tickMs.toFixed(1)} ms${shared}.`;
  }

  send(nowMs: number): void {
    this.#timed(() => {
      this.room.send(nowMs);
      if (!this.room.closedFor) this.#reporter.update(nowMs, !!this.room.venue.afterplay?.isLate);
    });
    this.#around.served(this.cost.ticks - this.#wokeOnTick, this.awakeMs);
    if (this.room.ended) this.#around.ended(this);
  }

  /** Does some of the server's own work for this room. A bug in it ends this room alone. */
  #timed<T>(work: () => T): T | undefined {
    const { clock } = this.#around.system, startMs = clock.now();
    try {
      return work();
    } catch (error) {
      this.#abort(error);
    } finally {
      this.awakeMs += clock.now() - startMs;
    }
  }

  /** Ends the match between two ticks. */
  #abort(error: unknown, detail = `The game failed after tick ${this.world.tick}.`): void {
    if (this.room.closedFor) return;
    this.#reporter.faulted(error, this.world.tick);
    this.room.close(this.#around.options.faultReason, detail);
  }

  summary(worker: number): RoomSummary {
    const { label, world, room: { epoch, roster } } = this;
    const { tick, tickRate, phase, settings } = world;
    const players = Array.from(world.players, ({ seat, id, name, connected }) => {
      const shown = roster.seats[seat]?.joined ? roster.seats[seat].nameplate.name : name;
      return { seat, id, name: shown, connected, bot: isHouseBot(id) };
    });
    const names = { name: label.room, match: label.id, public: label.isPublic };
    const { spectators } = roster;
    return { ...names, worker, epoch, tick, tickRate, phase, settings, players, spectators };
  }
}
