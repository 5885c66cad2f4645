import { asStored, encodeText } from "../state/text.ts";
import type { InputFormat } from "./input_format.ts";

/** Bytes of UTF-8 in a player's id, at most. */
export const MAX_ID_BYTES = 64;
/** Bytes of UTF-8 in a player's name, at most. */
export const MAX_NAME_BYTES = 32;
/** Bytes of UTF-8 in the data that a player joins with, at most. */
export const MAX_JOIN_DATA_BYTES = 160;
/** Bytes of UTF-8 in a command, at most. */
export const MAX_COMMAND_BYTES = 256;
/** Commands that one player may have sent and not yet seen in a frame. */
export const MAX_PENDING_COMMANDS = 64;

/** Throws if `text` is too long for a command. */
export function checkCommand(text: string): void {
  const bytes = encodeText(text).length;
  if (bytes <= MAX_COMMAND_BYTES) return;
  throw new RangeError(`A command has at most ${MAX_COMMAND_BYTES} bytes, and this has ${bytes}.`);
}

/** Who takes a seat. */
export interface PlayerIdentity {
  readonly id: string;
  readonly name: string;
  /** What `step` sees when the player joins. */
  readonly data: string;
}

/** An identity with each text cut to what a frame and a world can hold. */
export function storedIdentity({ id, name, data }: PlayerIdentity): PlayerIdentity {
  return {
    id: asStored(id, MAX_ID_BYTES),
    name: asStored(name, MAX_NAME_BYTES),
    data: asStored(data, MAX_JOIN_DATA_BYTES),
  };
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

/** What a frame is coded against: the seats and inputs of the tick before it. */
export interface FrameBase {
  readonly inputFormat: InputFormat;
  /** Fills `frame` with the next frame as it would be if nothing new happened. */
  repeatInto(frame: FrameData): void;
}

/** A whole frame: all that takes a world from one tick to the next. Made once and filled again. */
export class FrameData implements Frame {
  readonly changes: SeatChange[] = [];
  readonly commands: Command[] = [];
  /** Each seat's input words, one seat after another. */
  readonly inputs: Int32Array;
  /** 1 for each seat whose own input was missing, so that the server filled in. */
  readonly missed: Uint8Array;

  constructor({ seats, size }: InputFormat) {
    this.inputs = new Int32Array(seats * size);
    this.missed = new Uint8Array(seats);
  }
}
