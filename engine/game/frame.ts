import { asStored } from "../state/text.ts";
import type { Command } from "./commands.ts";
import type { InputFormat } from "./input_format.ts";
import type { GameCommand, Schema } from "./schema.ts";

/** Bytes of UTF-8 in a player's id, at most. */
export const MAX_ID_BYTES = 64;
/** Bytes of UTF-8 in a player's name, at most. */
export const MAX_NAME_BYTES = 32;
/** Bytes of UTF-8 in the data that a player joins with, at most. */
export const MAX_JOIN_DATA_BYTES = 160;

/** Who takes a seat. */
export interface PlayerIdentity {
  readonly id: string;
  readonly name: string;
  /** What `step` sees when the player joins. */
  readonly data: string;
  /** The team that the player would like, or had in the match before. */
  readonly team?: string;
  /** Whether that was the backend's choice, which the player cannot undo. */
  readonly isTeamFixed?: boolean;
  readonly isBot?: boolean;
}

/** Teams in a game, at most. */
export const MAX_TEAMS = 15;

/**
 * What a frame says of a newcomer, in a game that declares `room`.
 *
 * @ignore
 */
export type Entrant = {
  /** An index among the game's teams, or -1 for any. */
  readonly team: number;
  /** Whether the player must stay in it. */
  readonly isTeamFixed: boolean;
  /** Whether it is no person. */
  readonly isBot: boolean;
};

/** An identity with each text cut to what a frame and a world can hold. */
export function storedIdentity({ id, name, data, ...standing }: PlayerIdentity): PlayerIdentity {
  return {
    ...standing,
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
    /**
     * A game reads what comes of this in `world.players`.
     *
     * @ignore
     */
    readonly entrant?: Entrant;
  }
  | { readonly kind: "lost" | "back" | "ready" | "left"; readonly seat: number };

/**
 * What happened on a tick, apart from the inputs, which are in `world.players`. Leave `C` to its
 * default: it is there so that any game's frame is also a `Frame` with no arguments.
 */
export interface Frame<T extends Schema = Schema, C = GameCommand<T>> {
  /** Seat changes, at most one for a seat. A player who left is gone from `world.players`. */
  readonly changes: readonly SeatChange[];
  /** Commands, text and typed, in the order in which each player sent them. */
  readonly commands: readonly C[];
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
