import type { PlayerIdentity, SeatChange } from "../../../engine/game/frame.ts";
import { Savepoint } from "../../../engine/game/savepoint.ts";
import type { Simulation } from "../../../engine/game/simulation.ts";
import type { CloseReason } from "../../protocol/close.ts";
import { cleanName } from "../../protocol/names.ts";
import { oneLine } from "../../protocol/one_line.ts";
import type { Credentials, Ticket } from "../../protocol/ticket.ts";
import { outcomeOf } from "../../record/outcome.ts";
import type { Recorder } from "../../record/recorder.ts";
import type { Path } from "../../room/address_check.ts";
import type { RoomCounters } from "../../room/counters.ts";
import type { Desync, Lapse, Rematch, RoomListener, Violation } from "../../room/listener.ts";
import { type Arrival, type Refusal, Room } from "../../room/room.ts";
import type { RoomOptions } from "../../room/room_options.ts";
import { WholeWorld } from "../../room/room_world.ts";
import type { MatchLabel } from "../directory.ts";
import type { LogEntry, LogFields } from "../log.ts";
import type { Thread } from "../system.ts";
import type { MatchEpoch } from "./epochs.ts";
import { houseBots, isHouseBot } from "./house_bots.ts";
import { Inbox } from "./inbox.ts";
import type { RoomSummary, ShardListener } from "./messages.ts";
import { kindOf, RoomCost } from "./room_cost.ts";
import { causeOf, Overtime, type TimeLimit } from "./time_limit.ts";

/** How often a room hands over its record and its violations. A crash loses about this much. */
const REPORT_INTERVAL_MS = 50;

const SEAT_CHANGES = { joined: "joined", lost: "went silent", back: "is back", left: "left" };

/** What the rooms of one shard share. */
export interface RoomSurroundings {
  readonly system: Thread;
  readonly options: RoomOptions;
  readonly counters: RoomCounters;
  readonly listener: ShardListener;
  sessionEnded(session: number): void;
  /** A room has made `ticks` ticks, and sent them, in `spentMs`. */
  served(ticks: number, spentMs: number): void;
  /** A room is closed, and has told its clients. */
  ended(hosted: HostedRoom): void;
}

/** A room with all that a server adds to it: a record, a log, hooks and bots. */
export class HostedRoom implements RoomListener {
  readonly label: MatchLabel;
  readonly room: Room;
  readonly world: Simulation;
  readonly cost: RoomCost;
  readonly kind: string;
  /** The thread's time that it has had since it last woke. */
  awakeMs = 0;
  readonly #recorder: Recorder | undefined;
  readonly #savepoint: Savepoint;
  readonly #around: RoomSurroundings;
  /** The newest of each seat and kind, so that a flood of datagrams is no flood of reports. */
  readonly #violations = new Map<string, Violation>();
  readonly #logged = new Set<string>();
  readonly #inbox = new Inbox();
  /** An intermission is left in the recorder, since only a restore or a fault has a use for it. */
  #isWithholding = false;
  #reportedMs = 0;
  #wokeOnTick = 0;
  /** How the match ended. It is set while `result` is called, so that a failure there is known. */
  #outcome: ReturnType<typeof outcomeOf> | "pending" | undefined;

  constructor(match: MatchEpoch, around: RoomSurroundings, nowMs: number) {
    const { label, epoch, world, bots, grants, isLast, isForBotsAlone } = match;
    const { options, counters, system } = around;
    this.label = label;
    this.world = world;
    this.#recorder = match.recorder;
    this.cost = new RoomCost(world.match.tickMs, system);
    this.kind = kindOf(world.settings);
    this.#savepoint = new Savepoint(world);
    this.#around = around;
    this.#outcome = match.outcome;
    this.room = new Room({
      ...{ id: label.id, epoch, options, counters, tokens: system.random, listener: this },
      ...{ name: label.room, isPrivate: !label.isPublic, isLast, isForBotsAlone, expected: grants },
      world: new WholeWorld(world),
      bots,
      // Newcomers are sent to a public room, so its bots may play on until one comes.
      awaitsPeople: !match.isRestored || (label.isPublic && bots.length > 0),
    }, nowMs);
  }

  get wakeAtMs(): number {
    return this.room.wakeAtMs;
  }

  /** The function of the game that {@linkcode play} has got to. */
  get calling(): string {
    return this.#outcome === "pending" ? "result" : this.room.calling;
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
    if (this.#outcome || !this.room.world.isFinished) return;
    this.#outcome = "pending";
    this.#outcome = outcomeOf(this.world);
  }

  /** Takes back a `play` that was cut off. */
  undo(): void {
    this.#savepoint.restore();
    if (this.world.phase !== "finished" || this.#outcome === "pending") this.#outcome = undefined;
  }

  commit(costMs: number, nowMs: number): void {
    this.awakeMs += costMs;
    this.cost.add(costMs);
    this.#timed(() => this.room.commit(nowMs));
    if (this.cost.overrunMs !== undefined) this.overran(this.describeCost(this.cost.overrunMs, 0));
  }

  /** Ends the match for a `play` that threw, or was cut off for good. */
  fail(error: unknown, nowMs: number): void {
    if (this.#outcome !== "pending") return this.#timed(() => this.room.fail(error, nowMs));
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
      if (nowMs - this.#reportedMs < REPORT_INTERVAL_MS || this.room.closedFor) return;
      this.#reportedMs = nowMs;
      this.#report();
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
    this.faulted(error, this.world.tick);
    this.room.close(this.#around.options.faultReason, detail);
  }

  summary(worker: number): RoomSummary {
    const { label, world, room: { epoch, roster } } = this;
    const { tick, tickRate, phase, settings } = world;
    const players = Array.from(world.players, ({ seat, id, name, connected }) => {
      const occupant = roster.seats[seat],
        shown = occupant?.joined ? occupant.nameplate.name : name;
      return { seat, id, name: shown, connected, bot: isHouseBot(id) };
    });
    const names = { name: label.room, match: label.id, public: label.isPublic };
    const { spectators } = roster;
    return { ...names, worker, epoch, tick, tickRate, phase, settings, players, spectators };
  }

  sealed(tick: number, frame: Uint8Array): void {
    this.#recorder?.sealed(tick, frame);
  }

  stepped(hash: number): void {
    this.#recorder?.stepped(this.world, hash);
  }

  seatChanged({ kind, seat }: SeatChange, { id, name }: Omit<PlayerIdentity, "data">): void {
    if (kind === "ready" || isHouseBot(id)) return;
    const message = `${JSON.stringify(cleanName(name))} ${SEAT_CHANGES[kind]} (seat ${seat}).`;
    this.#log("info", kind, message, { seat, player: id, name });
  }

  lapsed(lapse: Lapse): void {
    this.#around.listener.lapsed(this.label.id, lapse);
  }

  arrived(serial: number): void {
    this.#around.listener.arrived(this.label.id, serial);
  }

  locked(isLocked: boolean): void {
    this.#around.listener.locked(this.label.id, isLocked);
  }

  rematch(next: Rematch): void {
    this.#around.listener.rematch(this.label.id, next);
  }

  rematchSettingsFailed(error: unknown): void {
    const message = `rematch.settings failed, so the settings stay: ${oneLine(error)}`;
    const stack = error instanceof Error ? error.stack : undefined;
    this.#log("error", "rematch-failed", message, { stack, cause: causeOf(error) });
  }

  violated(violation: Violation): void {
    this.#violations.set(`${violation.seat} ${violation.kind}`, violation);
  }

  desynced(desync: Desync): void {
    this.#around.listener.desynced(this.label, desync);
  }

  finished(): void {
    const { id: match, room } = this.label;
    if (typeof this.#outcome !== "object") return;
    const { tick } = this.#outcome;
    const result = { match, room, ...this.#outcome };
    this.#recorder?.finished(result);
    this.#report();
    const facts = { tick, result: JSON.stringify(result.result) };
    this.#log("info", "finished", `The match finished on tick ${tick}.`, facts);
    this.#around.listener.finished(result);
  }

  faulted(error: unknown, tick: number): void {
    const cause = causeOf(error);
    this.#around.counters.faults[cause]++;
    this.#recorder?.faulted(oneLine(error), tick, cause === "error" ? undefined : cause);
    const stack = error instanceof Error ? error.stack : undefined;
    const message = `The game failed on tick ${tick}: ${oneLine(error)}`;
    this.#log("error", "fault", message, { tick, stack, cause });
  }

  closed(reason: CloseReason): void {
    const { tick } = this.world;
    if (this.#isWithholding && (reason === "finished" || reason === "stopped")) {
      this.#recorder?.take();
    }
    this.#isWithholding = false;
    this.#recorder?.closed(reason);
    this.#report();
    this.#log("info", "closed", `Closed on tick ${tick} (${reason}).`, { tick, reason });
    this.#around.listener.closed(this.label.id, reason);
  }

  sessionEnded(session: number): void {
    this.#around.sessionEnded(session);
  }

  #report(): void {
    const { listener } = this.#around, { id: match } = this.label;
    const chunks = this.#isWithholding ? undefined : this.#recorder?.take();
    for (const chunk of chunks ?? []) listener.recorded(match, chunk);
    this.#isWithholding = this.room.isPastItsMatch;
    if (this.#violations.size === 0) return;
    const violations = [...this.#violations];
    this.#violations.clear();
    for (const [key, violation] of violations) {
      const { kind, seat, player } = violation;
      if (!this.#logged.has(key)) {
        this.#log("warn", "violation", `Violation by seat ${seat}: ${kind}.`, {
          kind,
          seat,
          player,
        });
      }
      this.#logged.add(key);
      listener.violated(this.label, violation);
    }
  }

  #log(level: LogEntry["level"], event: string, text: string, facts: LogFields): void {
    const { room, id: match } = this.label, fields = { room, match, ...facts };
    this.#around.listener.log({ level, event, message: `Room ${room}: ${text}`, fields });
  }
}
