// What a room tells its host.
import type { PlayerIdentity, SeatChange } from "../../engine/game/frame.ts";
import type { Settings } from "../../engine/game/settings.ts";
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

/** A player who stays for a room's next match. */
export interface Stayer {
  readonly seat: number;
  /** With the name and the team as they stand. After a restore, `data` is that of the newest grant. */
  readonly player: PlayerIdentity;
  readonly shownName: string;
  readonly isNameFixed: boolean;
}

/** The next match, as a room's people have agreed on it. */
export interface Rematch {
  readonly settings: Settings;
  /** Whoever has been seated longest is first. */
  readonly people: readonly Stayer[];
  /** The ids of the players who are connected, and have not agreed. */
  readonly watchers: readonly string[];
  /** The seats of the server's own bots. */
  readonly bots: readonly number[];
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
  /** The first authentic datagram has come on the ticket for the grants of this serial. */
  arrived?(serial: number): void;
  /** The game has locked the room, or it is open again. A finished match is not locked. */
  locked?(isLocked: boolean): void;
  /**
   * Asks for the next match. Its owner opens that, and closes this one as `finished`. Until then
   * the room asks again every few seconds.
   */
  rematch?(next: Rematch): void;
  /** The game's `rematch.settings` threw, hung or gave a wrong value. The settings stay. */
  rematchSettingsFailed?(error: unknown): void;
  violated?(violation: Violation): void;
  desynced?(desync: Desync): void;
  /** The game called `finish`. The room stays open a little longer, for its last frames. */
  finished?(): void;
  /** The game's code failed on `tick`. The room closes. */
  faulted?(error: unknown, tick: number): void;
  /**
   * No more ticks are made. The room is `ended` once its clients have been told. `seniority` is for
   * the setup of its restore, in a game that has a use for a host.
   */
  closed?(reason: CloseReason, seniority?: readonly number[]): void;
  /** This session's id is free again. */
  sessionEnded?(session: number): void;
}
