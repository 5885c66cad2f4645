import type { PlayerIdentity, SeatChange } from "../../../engine/game/frame.ts";
import type { Simulation } from "../../../engine/game/simulation.ts";
import type { CloseReason } from "../../protocol/close.ts";
import { cleanName } from "../../protocol/names.ts";
import { oneLine } from "../../protocol/one_line.ts";
import type { Recorder } from "../../record/recorder.ts";
import type { RoomCounters } from "../../room/counters.ts";
import type { Desync, Lapse, Rematch, RoomListener, Violation } from "../../room/listener.ts";
import type { MatchLabel } from "../listing.ts";
import type { LogEntry, LogFields } from "../log.ts";
import type { MatchEpoch } from "./epochs.ts";
import { isHouseBot } from "./house_bots.ts";
import type { ShardListener } from "./messages.ts";
import { causeOf } from "./time_limit.ts";

/** How often a room hands over its record and its violations. A crash loses about this much. */
const REPORT_INTERVAL_MS = 50;

const SEAT_CHANGES = { joined: "joined", lost: "went silent", back: "is back", left: "left" };

/** Where a room's reports go. */
export interface Recipients {
  readonly counters: RoomCounters;
  readonly listener: ShardListener;
  sessionEnded(session: number): void;
}

/** Turns what a room tells into its record, its log and its reports to the lobby. */
export class Reporter implements RoomListener {
  /** How the match ended. It must be set before the room says that it has. */
  outcome: MatchEpoch["outcome"];
  readonly #label: MatchLabel;
  readonly #world: Simulation;
  readonly #recorder: Recorder | undefined;
  readonly #around: Recipients;
  /** The newest of each seat and kind, so that a flood of datagrams is no flood of reports. */
  readonly #violations = new Map<string, Violation>();
  readonly #logged = new Set<string>();
  /** An intermission is left in the recorder, since only a restore or a fault has a use for it. */
  #isWithholding = false;
  #reportedMs = 0;

  constructor({ label, world, recorder, outcome }: MatchEpoch, around: Recipients) {
    this.outcome = outcome;
    this.#label = label;
    this.#world = world;
    this.#recorder = recorder;
    this.#around = around;
  }

  /** Hands over what has gathered, if it is time. */
  update(nowMs: number, isIntermission: boolean): void {
    if (nowMs - this.#reportedMs < REPORT_INTERVAL_MS) return;
    this.#reportedMs = nowMs;
    this.#report();
    this.#isWithholding = isIntermission;
  }

  sealed(tick: number, frame: Uint8Array): void {
    this.#recorder?.sealed(tick, frame);
  }

  stepped(hash: number): void {
    this.#recorder?.stepped(this.#world, hash);
  }

  seatChanged({ kind, seat }: SeatChange, { id, name }: Omit<PlayerIdentity, "data">): void {
    if (kind === "ready" || isHouseBot(id)) return;
    const message = `${JSON.stringify(cleanName(name))} ${SEAT_CHANGES[kind]} (seat ${seat}).`;
    this.#log("info", kind, message, { seat, player: id, name });
  }

  lapsed(lapse: Lapse): void {
    this.#around.listener.lapsed(this.#label.id, lapse);
  }

  arrived(serial: number): void {
    this.#around.listener.arrived(this.#label.id, serial);
  }

  locked(isLocked: boolean): void {
    this.#around.listener.locked(this.#label.id, isLocked);
  }

  rematch(next: Rematch): void {
    this.#around.listener.rematch(this.#label.id, next);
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
    this.#around.listener.desynced(this.#label, desync);
  }

  finished(): void {
    const { id: match, room } = this.#label;
    if (!this.outcome) return;
    const result = { match, room, ...this.outcome }, { tick } = result;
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

  closed(reason: CloseReason, seniority?: readonly number[]): void {
    const { tick } = this.#world;
    if (this.#isWithholding && (reason === "finished" || reason === "stopped")) {
      this.#recorder?.take();
    }
    this.#isWithholding = false;
    this.#recorder?.closed(reason, seniority);
    this.#report();
    this.#log("info", "closed", `Closed on tick ${tick} (${reason}).`, { tick, reason });
    this.#around.listener.closed(this.#label.id, reason);
  }

  sessionEnded(session: number): void {
    this.#around.sessionEnded(session);
  }

  #report(): void {
    const { listener } = this.#around, { id: match } = this.#label;
    const chunks = this.#isWithholding ? undefined : this.#recorder?.take();
    for (const chunk of chunks ?? []) listener.recorded(match, chunk);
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
      listener.violated(this.#label, violation);
    }
  }

  #log(level: LogEntry["level"], event: string, text: string, facts: LogFields): void {
    const { room, id: match } = this.#label, fields = { room, match, ...facts };
    this.#around.listener.log({ level, event, message: `Room ${room}: ${text}`, fields });
  }
}
