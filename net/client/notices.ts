// What a client tells the program around it.
import type { Part, Real, Schema, World } from "../../engine/game/contract.ts";
import type { GameEvent } from "../../engine/game/events.ts";
import type { Frame } from "../../engine/game/frame.ts";
import type { Difference } from "../../engine/state/diff.ts";
import type { CloseReason } from "../protocol/close.ts";
import type { MatchOutcome } from "../protocol/join.ts";
import type { BudgetReport } from "./budget.ts";
import type { Presence } from "./presence.ts";
import type { SeatedPlayer } from "./seated_player.ts";

/** Where a client stands. The player is in control only while it is `live`. */
export type ClientStatus = "connecting" | "catching-up" | "live" | "reconnecting" | "closed";

/** Why a client is `closed`: the connection's end, or a join that was `refused` for good. */
export interface Closed {
  /** The cause, for a program. */
  readonly reason: CloseReason | "refused";
  /** The cause, for a player. */
  readonly detail: string;
}

/** A game's event, and what is known of it. */
export type EventNotice<T extends Schema = Schema> = GameEvent<Part<T, "events">, Real<T>> & {
  /** `predicted` is followed by exactly one of the others. */
  readonly stage: "predicted" | "confirmed" | "cancelled";
  /** Whether this is the first notice of the event: the one on which to play its sound. */
  readonly first: boolean;
  /** Whether it was met in a backlog, and so is old news. */
  readonly catchingUp: boolean;
};

/** What a client's listeners are called with, by name. */
export interface ClientNotices<T extends Schema = Schema> {
  /** The new status, on each change. `closed` is the last. */
  status: ClientStatus;
  /** An event of the game: at most once as predicted, and once as confirmed or cancelled. */
  event: EventNotice<T>;
  /** Who is in the room, on each change. */
  presence: Presence;
  /** How a match ended: once, also if the client was away at the end and is in the next by now. */
  outcome: MatchOutcome;
  /** The room's next match has begun. There is no `world` until it has been fetched. */
  match: { readonly match: string; readonly follows: string };
  /** The local players, whenever one is added or gone. */
  players: readonly SeatedPlayer<T>[];
  /** The client came back too late for its seat, and has been given `seat` as a newcomer. */
  seatLost: { readonly seat: number };
  /** A rollback changed the shown tick. Both worlds are valid only during the call. */
  rollback: { readonly before: World<T>; readonly after: World<T> };
  /**
   * A world took a frame: the confirmed one, or the predicted one, perhaps again. Both are valid only
   * during the call. Ticks that a State skips are not told.
   *
   * @ignore
   */
  tick: { readonly world: World<T>; readonly frame: Frame; readonly isPredicted: boolean };
  /** Rollback has stopped fitting this device, or fits it again: each change of `budget.state`. */
  budget: BudgetReport;
  /** The confirmed world took a tick whose input was sampled `delayMs` ago. */
  confirmation: { readonly tick: number; readonly delayMs: number };
  /** The confirmed world's hash differed from the server's on `tick`. A State will mend it. */
  desync: { readonly tick: number };
  /** The game's code threw in this client. Play goes on from the server's frames or a State. */
  fault: { readonly tick: number; readonly error: unknown };
  /** A State mended that. The client's words are on the left, and the server's on the right. */
  repair: { readonly tick: number; readonly differences: readonly Difference[] };
}
