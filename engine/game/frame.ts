import { encodeText } from "../state/text.ts";

/** Bytes of UTF-8 in a player's id, at most. */
export const MAX_ID_BYTES = 64;
/** Bytes of UTF-8 in a player's name, at most. */
export const MAX_NAME_BYTES = 32;
/** Bytes of UTF-8 in the data that a player joins with, at most. */
export const MAX_JOIN_DATA_BYTES = 160;
/** Bytes of UTF-8 in a command, at most. */
export const MAX_COMMAND_BYTES = 256;

/** Throws if `text` is too long for a command. */
export function checkCommand(text: string): void {
  const bytes = encodeText(text).length;
  if (bytes <= MAX_COMMAND_BYTES) return;
  throw new RangeError(`A command has at most ${MAX_COMMAND_BYTES} bytes, and this has ${bytes}.`);
}

/** What happened to a seat on a tick. */
export type SeatChange =
  | {
    readonly kind: "joined";
    readonly seat: number;
    readonly id: string;
    readonly name: string;
    /** What the game's backend put in the player's admission, such as a loadout. */
    readonly data: string;
  }
  | { readonly kind: "lost" | "back" | "ready" | "left"; readonly seat: number };

/** A reliable message from a player to the game. */
export interface Command {
  /** Who sent it. */
  readonly seat: number;
  /** What the player sent: anything at all, so check it. */
  readonly text: string;
}

/** What happened on a tick, apart from the inputs, which are in `world.players`. */
export interface Frame {
  /** Seat changes, at most one for a seat. A player who left is gone from `world.players`. */
  readonly changes: readonly SeatChange[];
  /** Commands, in the order in which each player sent them. */
  readonly commands: readonly Command[];
}

/** A whole frame: all that takes a world from one tick to the next. Made once and filled again. */
export class FrameData implements Frame {
  readonly changes: SeatChange[] = [];
  readonly commands: Command[] = [];
  /** Each seat's input words, one seat after another. */
  readonly inputs: Int32Array;
  /** 1 for each seat whose own input was missing, so that the server filled in. */
  readonly missed: Uint8Array;

  constructor(seats: number, inputSize: number) {
    this.inputs = new Int32Array(seats * inputSize);
    this.missed = new Uint8Array(seats);
  }
}
