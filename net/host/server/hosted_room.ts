import type { SeatChange } from "../../../engine/game/frame.ts";
import type { Simulation } from "../../../engine/game/simulation.ts";
import type { CloseReason } from "../../protocol/close.ts";
import type { Path } from "../../room/address_check.ts";
import { HOUSE_BOT_PREFIX } from "../../lobby/admission.ts";
import { Room } from "../../room/room.ts";
import type {
  Desync,
  PlayerIdentity,
  RoomCounters,
  RoomListener,
  RoomOptions,
  Violation,
} from "../../room/room_options.ts";
import { oneLine } from "../errors.ts";
import type { LogEntry, LogFields } from "../../lobby/log.ts";
import type { MatchLabel, Recorder } from "../../lobby/store.ts";
import { SecureRandom } from "./entropy.ts";
import { seatHouseBots } from "./house_bots.ts";
import { Inbox } from "./inbox.ts";
import type { RoomSummary, ShardListener } from "./shard_types.ts";

/** How often a room hands over its record and its news. A crash loses about this much. */
const REPORT_INTERVAL_MS = 50;

const SEAT_CHANGES = { joined: "joined", lost: "went silent", back: "is back", left: "left" };

/** What the rooms of one shard share. */
export interface RoomSurroundings {
  readonly options: RoomOptions;
  readonly counters: RoomCounters;
  readonly listener: ShardListener;
  sessionEnded(session: number): void;
}

/** One life of a match. */
export interface Life {
  readonly label: MatchLabel;
  readonly epoch: number;
  readonly world: Simulation;
  readonly recorder: Recorder | undefined;
  readonly bots: number;
}

/** A room with all that a real server adds to it: a record, a log, hooks and bots. */
export class HostedRoom implements RoomListener {
  readonly label: MatchLabel;
  readonly room: Room;
  readonly #recorder: Recorder | undefined;
  readonly #around: RoomSurroundings;
  readonly #playBots: () => void;
  /** The people who hold seats, as the main thread was last told. */
  readonly #people = new Set<string>();
  /** The newest of each seat and kind, so that a flood of datagrams is no flood of reports. */
  readonly #violations = new Map<string, Violation>();
  readonly #logged = new Set<string>();
  readonly #inbox = new Inbox();
  #hadPeople = false;
  #reportedMs = 0;

  constructor(life: Life, around: RoomSurroundings, nowMs: number) {
    const { label, epoch, world } = life, { options, counters } = around;
    this.label = label;
    this.#recorder = life.recorder;
    this.#around = around;
    this.room = new Room(
      { id: label.id, epoch, world, options, counters, tokens: new SecureRandom(), listener: this },
      nowMs,
    );
    this.#playBots = seatHouseBots(this.room, life.bots);
    for (const { id } of world.players) if (!id.startsWith(HOUSE_BOT_PREFIX)) this.seated(id);
    // No one will be sent to a restored private room that only bots are in.
    this.#hadPeople ||= world.tick > 0 && !label.isPublic;
  }

  get people(): string[] {
    return [...this.#people];
  }

  /** Notes that a person has been given a seat. */
  seated(player: string): void {
    this.#people.add(player);
    this.#hadPeople = true;
  }

  /** Takes a datagram of a possible size, which need not outlive the call. */
  receive(datagram: Uint8Array, path: Path, isUrgent: boolean): void {
    this.#inbox.add(datagram, path, performance.now());
    if (!isUrgent && !this.#inbox.isFull) return;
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
    if (this.#hadPeople && this.#people.size === 0) {
      this.room.close("finished", "The last player left.");
    }
  }

  /** Ends the match for an error from outside its `step`. */
  #fail(error: unknown): void {
    if (this.room.closedFor) return;
    const { tick } = this.room.world;
    this.faulted(error, tick);
    this.room.close("fault", `The game failed after tick ${tick}.`);
  }

  summary(worker: number): RoomSummary {
    const { label, room: { world, epoch, roster } } = this;
    const { tick, tickRate, phase, settings } = world;
    const players = Array.from(world.players, ({ seat, id, name, connected }) => {
      return { seat, id, name, connected, bot: id.startsWith(HOUSE_BOT_PREFIX) };
    });
    const names = { name: label.room, match: label.id, public: label.isPublic };
    const { spectators } = roster;
    return { ...names, worker, epoch, tick, tickRate, phase, settings, players, spectators };
  }

  sealed(tick: number, frame: Uint8Array): void {
    this.#recorder?.sealed(tick, frame);
  }

  stepped(world: Simulation, hash: number): void {
    this.#recorder?.stepped(world, hash);
    this.#playBots();
  }

  seatChanged({ kind, seat }: SeatChange, { id, name }: PlayerIdentity): void {
    if (kind === "ready" || id.startsWith(HOUSE_BOT_PREFIX)) return;
    const message = `${JSON.stringify(name)} ${SEAT_CHANGES[kind]} (seat ${seat}).`;
    this.#log("info", kind, message, { seat, player: id, name });
  }

  violated(violation: Violation): void {
    this.#violations.set(`${violation.seat} ${violation.kind}`, violation);
  }

  desynced(desync: Desync): void {
    this.#around.listener.desynced(this.label, desync);
  }

  finished(world: Simulation): void {
    const players = Array.from(world.players, ({ seat, id, name }) => ({ seat, id, name }));
    const { id: match, room } = this.label, { tick } = world;
    const value = world.match.rules.schema.result?.(world);
    const result = {
      match,
      room,
      tick,
      players,
      result: JSON.parse(JSON.stringify(value ?? null)),
    };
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
    const { tick } = this.room.world;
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
    for (const player of this.#people) {
      if (this.#holdsSeat(player)) continue;
      this.#people.delete(player);
      listener.vacated(match, player);
    }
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

  #holdsSeat(player: string): boolean {
    for (const seat of this.room.roster.seats) if (seat?.player.id === player) return true;
    return false;
  }

  #log(level: LogEntry["level"], event: string, text: string, facts: LogFields): void {
    const { room, id: match } = this.label, fields = { room, match, ...facts };
    this.#around.listener.log({ level, event, message: `Room ${room}: ${text}`, fields });
  }
}
