import type { SeatChange } from "../../engine/game/frame.ts";
import type { Simulation } from "../../engine/game/simulation.ts";
import type { Difference } from "../../engine/state/diff.ts";
import type { CipherFactory } from "../protocol/cipher.ts";
import type { CloseReason } from "../protocol/close.ts";
import type { DropReason } from "../protocol/link.ts";

/** How a room plays, and its limits. */
export interface RoomOptions {
  /** A fixed k for inputs and frames, or `auto`. */
  readonly redundancy: number | "auto";
  /** How long a missing input is repeated before it turns neutral. */
  readonly holdTicks: number;
  /** Sends everyone a State on every tick that is a multiple of this; 0 for never. */
  readonly stateEvery: number;
  /** How long a silent player's seat is kept. */
  readonly keepSeatMs: number;
  /** How long a ticket waits for its first datagram. */
  readonly ticketMs: number;
  readonly maxSpectators: number;
  /** Datagrams that one session may send in a second. */
  readonly datagramsPerSecond: number;
  /** The fastest that one session may download frames and States. */
  readonly downloadBytesPerSecond: number;
  /** Commands that one seat may send in a second. */
  readonly commandsPerSecond: number;
  /** Replaces ChaCha20-Poly1305, for a simulation. */
  readonly cipher?: CipherFactory;
}

export const DEFAULT_ROOM_OPTIONS: RoomOptions = {
  redundancy: "auto",
  holdTicks: 6,
  stateEvery: 0,
  keepSeatMs: 60_000,
  ticketMs: 15_000,
  maxSpectators: 16,
  datagramsPerSecond: 300,
  downloadBytesPerSecond: 256_000,
  commandsPerSecond: 10,
};

/** Who holds a seat. */
export interface PlayerIdentity {
  readonly id: string;
  readonly name: string;
  /** What `step` sees when the player joins. */
  readonly data: string;
}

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

/** What a room tells its host. Every call is made on the tick's path, so none may block or throw. */
export interface RoomListener {
  /** Frame `tick` is sealed, and about to be stepped. */
  sealed?(tick: number, frame: Uint8Array): void;
  /** The world has taken that frame. */
  stepped?(world: Simulation, hash: number): void;
  /** A seat change is in the frame just stepped. */
  seatChanged?(change: SeatChange, player: PlayerIdentity): void;
  /** The listener may answer with `room.remove`. */
  violated?(violation: Violation): void;
  desynced?(desync: Desync): void;
  /** The game called `finish`. The room stays open a little longer, for its last frames. */
  finished?(world: Simulation): void;
  /** The game's code threw on `tick`. The room closes. */
  faulted?(error: unknown, tick: number): void;
  /** No more ticks are made. The room is `ended` once its clients have been told. */
  closed?(reason: CloseReason): void;
  /** This session's id is free again. */
  sessionEnded?(session: number): void;
}

/** Running totals, which many rooms may share. */
export class RoomCounters {
  ticks = 0;
  /** Ticks sealed more than one tick after their time. */
  lateTicks = 0;
  datagramsIn = 0;
  datagramsOut = 0;
  bytesIn = 0;
  bytesOut = 0;
  /** Ticks sealed for a connected seat. */
  inputs = 0;
  /** Those for which its input was missing. */
  missedInputs = 0;
  /** Copies of an input that was already held. */
  repeatedInputs = 0;
  /** The inputs in all Input messages that had any, and the number of those. */
  inputRedundancySum = 0;
  inputMessages = 0;
  /** The sum of k over all Acks, and their number. */
  frameRedundancySum = 0;
  acks = 0;
  /** Returns to a seat, after silence or on a new connection. */
  reconnects = 0;
  desyncs = 0;
  violations = 0;
  readonly drops: Record<DropReason | "rate", number> = {
    size: 0,
    session: 0,
    repeat: 0,
    forged: 0,
    malformed: 0,
    rate: 0,
  };
}
