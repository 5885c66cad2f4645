import type { PlayerIdentity, SeatChange } from "../../../engine/game/frame.ts";
import type { Simulation } from "../../../engine/game/simulation.ts";
import type { CloseReason } from "../../protocol/close.ts";
import { oneLine } from "../../protocol/one_line.ts";
import type { Credentials, Ticket } from "../../protocol/ticket.ts";
import { outcomeOf } from "../../record/outcome.ts";
import type { Recorder } from "../../record/recorder.ts";
import type { Path } from "../../room/address_check.ts";
import type { RoomCounters } from "../../room/counters.ts";
import type { Desync, Lapse, RoomListener, Violation } from "../../room/listener.ts";
import { type Arrival, type Refusal, Room } from "../../room/room.ts";
import type { RoomOptions } from "../../room/room_options.ts";
import { WholeWorld } from "../../room/room_world.ts";
import type { MatchLabel } from "../directory.ts";
import type { LogEntry, LogFields } from "../log.ts";
import type { System } from "../system.ts";
import { houseBots, isHouseBot } from "./house_bots.ts";
import { Inbox } from "./inbox.ts";
import type { RoomSummary, ShardListener } from "./messages.ts";

/** How often a room hands over its record and its violations. A crash loses about this much. */
const REPORT_INTERVAL_MS = 50;

const SEAT_CHANGES = { joined: "joined", lost: "went silent", back: "is back", left: "left" };

/** What the rooms of one shard share. */
export interface RoomSurroundings {
  readonly system: System;
  readonly options: RoomOptions;
  readonly counters: RoomCounters;
  readonly listener: ShardListener;
  sessionEnded(session: number): void;
}

/** A match, ready to run for one epoch. */
export interface MatchEpoch {
  readonly label: MatchLabel;
  readonly epoch: number;
  readonly isRestored: boolean;
  readonly world: Simulation;
  readonly recorder: Recorder | undefined;
  /** The seats of the server's own bots. */
  readonly bots: readonly number[];
}

/** A room with all that a server adds to it: a record, a log, hooks and bots. */
export class HostedRoom implements RoomListener {
  readonly label: MatchLabel;
  readonly room: Room;
  readonly world: Simulation;
  readonly #recorder: Recorder | undefined;
  readonly #around: RoomSurroundings;
  /** The newest of each seat and kind, so that a flood of datagrams is no flood of reports. */
  readonly #violations = new Map<string, Violation>();
  readonly #logged = new Set<string>();
  readonly #inbox = new Inbox();
  #reportedMs = 0;

  /** Throws what the game's `bot` throws. */
  constructor(match: MatchEpoch, around: RoomSurroundings, nowMs: number) {
    const { label, epoch, world, bots } = match, { options, counters, system } = around;
    this.label = label;
    this.world = world;
    this.#recorder = match.recorder;
    this.#around = around;
    this.room = new Room({
      ...{ id: label.id, epoch, options, counters, tokens: system.random, listener: this },
      world: new WholeWorld(world),
      bots: houseBots(world, bots),
      // Newcomers are sent to a public room, so its bots may play on until one comes.
      awaitsPeople: !match.isRestored || (label.isPublic && bots.length > 0),
    }, nowMs);
  }

  /** Takes a datagram of a possible size, which need not outlive the call. */
  receive(datagram: Uint8Array, path: Path, isUrgent: boolean): void {
    this.#inbox.add(datagram, path, this.#around.system.clock.now());
    if (isUrgent || this.#inbox.isFull) this.#readInbox();
  }

  admit(arrival: Arrival, credentials: Credentials, nowMs: number): Ticket | Refusal {
    // A goodbye that came before this join must not be taken for one that undoes it.
    this.#readInbox();
    return this.room.admit(arrival, credentials, nowMs);
  }

  #readInbox(): void {
    try {
      this.#inbox.emptyInto(this.room);
    } catch (error) {
      this.#fail(error);
    }
  }

  update(nowMs: number): void {
    try {
      this.#inbox.emptyInto(this.room);
      this.room.update(nowMs);
    } catch (error) {
      this.#fail(error);
    }
    if (nowMs - this.#reportedMs < REPORT_INTERVAL_MS || this.room.closedFor) return;
    this.#reportedMs = nowMs;
    this.#report();
  }

  /** Ends the match for an error from outside its `step`. */
  #fail(error: unknown): void {
    if (this.room.closedFor) return;
    const { tick } = this.world;
    this.faulted(error, tick);
    this.room.close(this.#around.options.faultReason, `The game failed after tick ${tick}.`);
  }

  summary(worker: number): RoomSummary {
    const { label, world, room: { epoch, roster } } = this;
    const { tick, tickRate, phase, settings } = world;
    const players = Array.from(world.players, ({ seat, id, name, connected }) => {
      return { seat, id, name, connected, bot: isHouseBot(id) };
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
    const message = `${JSON.stringify(name)} ${SEAT_CHANGES[kind]} (seat ${seat}).`;
    this.#log("info", kind, message, { seat, player: id, name });
  }

  lapsed(lapse: Lapse): void {
    this.#around.listener.lapsed(this.label.id, lapse);
  }

  violated(violation: Violation): void {
    this.#violations.set(`${violation.seat} ${violation.kind}`, violation);
  }

  desynced(desync: Desync): void {
    this.#around.listener.desynced(this.label, desync);
  }

  finished(): void {
    const { id: match, room } = this.label, { tick } = this.world;
    const result = { match, room, ...outcomeOf(this.world) };
    this.#recorder?.finished(result);
    this.#report();
    const facts = { tick, result: JSON.stringify(result.result) };
    this.#log("info", "finished", `The match finished on tick ${tick}.`, facts);
    this.#around.listener.finished(result);
  }

  faulted(error: unknown, tick: number): void {
    this.#recorder?.faulted(oneLine(error), tick);
    const stack = error instanceof Error ? error.stack : undefined;
    const message = `The game failed on tick ${tick}: ${oneLine(error)}`;
    this.#log("error", "fault", message, { tick, stack });
  }

  closed(reason: CloseReason): void {
    const { tick } = this.world;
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
    for (const chunk of this.#recorder?.take() ?? []) listener.recorded(match, chunk);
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
