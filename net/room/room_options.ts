import { DEFAULT_HOLD_TICKS } from "../../engine/game/frame_maker.ts";
import type { CipherFactory } from "../protocol/cipher.ts";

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
  /** What clients are told when the game throws. After `restarting` they join again. */
  readonly faultReason: "fault" | "restarting";
  /** Replaces ChaCha20-Poly1305, for a simulation. */
  readonly cipher?: CipherFactory;
}

export const DEFAULT_ROOM_OPTIONS: RoomOptions = {
  redundancy: "auto",
  holdTicks: DEFAULT_HOLD_TICKS,
  stateEvery: 0,
  keepSeatMs: 60_000,
  ticketMs: 15_000,
  maxSpectators: 16,
  datagramsPerSecond: 300,
  downloadBytesPerSecond: 256_000,
  commandsPerSecond: 10,
  faultReason: "fault",
};
