// What a room tells its host.
import type { PlayerIdentity, SeatChange } from "../../engine/game/frame.ts";
import type { Difference } from "../../engine/state/diff.ts";
import type { CloseReason } from "../protocol/close.ts";

/**
 * Something that an honest client with a sound game never does: input for another `seat`, beyond
 * the `window` of ticks, out of `range`, or that fails the game's `check`; bytes that are
 * `malformed`; a `flood` of datagrams; or a `desync`.
 */
export type ViolationKind =
  | "seat"
  | "window"
  | "range"
  | "check"
  | "malformed"
  | "flood"
  | "desync";

/** A violation by a player. */
export interface Violation {
  /** What it was. */
  readonly kind: ViolationKind;
  /** The player's seat. */
  readonly seat: number;
  /** The player's id. */
  readonly player: string;
  /** How many of this kind the player has had in this room, this one included. */
  readonly count: number;
}

/** What a client found when it compared its world with a State. It is the client's word. */
export interface Desync {
  /** The player's seat. */
  readonly seat: number;
  /** The player's id. */
  readonly player: string;
  /** The first tick on which its hash differed. */
  readonly tick: number;
  /** Up to five words that differ: the client's on the left, the server's on the right. */
  readonly differences: readonly Difference[];
}

/** A player has said goodbye, or has been silent for too long. */
export interface Lapse {
  /** Which seat. */
  readonly index: number;
  /** That of the seat's newest grant which the room has been told of. */
  readonly serial: number;
}

/** Every call is made on the tick's path, so none may block or throw. */
export interface RoomListener {
  /** Frame `tick` is sealed. What became of it follows: `stepped` or `faulted`. */
  sealed?(tick: number, frame: Uint8Array): void;
  /** The world has taken that frame, and has this hash. */
  stepped?(hash: number): void;
  /** A seat change is in the frame just stepped. */
  seatChanged?(change: SeatChange, player: Pick<PlayerIdentity, "id" | "name">): void;
  /** The seat stays the player's until its owner answers with `room.unseat`. */
  lapsed?(lapse: Lapse): void;
  violated?(violation: Violation): void;
  desynced?(desync: Desync): void;
  /** The game called `finish`. The room stays open a little longer, for its last frames. */
  finished?(): void;
  /** The game's code failed on `tick`. The room closes. */
  faulted?(error: unknown, tick: number): void;
  /** No more ticks are made. The room is `ended` once its clients have been told. */
  closed?(reason: CloseReason): void;
  /** This session's id is free again. */
  sessionEnded?(session: number): void;
}
