import type { Numbers } from "../math/numbers.ts";
import { Block } from "../state/block.ts";
import * as field from "../state/field.ts";
import { Layout } from "../state/layout.ts";
import { type Field, type Fields, nested, type Values } from "../state/row.ts";
import { BlockTable, table, TableLayout } from "../state/table.ts";
import {
  type FrameBase,
  type FrameData,
  MAX_ID_BYTES,
  MAX_NAME_BYTES,
  type SeatChange,
} from "./frame.ts";
import type { Door } from "./door.ts";
import type { InputFormat } from "./input_format.ts";

const playerFields = {
  seat: field.int,
  connected: field.bool,
  ready: field.bool,
  /** Ticks in a row that were sealed without this player's own input. */
  missedTicks: field.int,
  /** How many of this player's commands have been applied. */
  commandCount: field.int,
  id: field.text(MAX_ID_BYTES),
  name: field.text(MAX_NAME_BYTES),
};

/** A row of the players' table. The input's words end the row. */
export type PlayerFields = typeof playerFields & { input: Field<Values<Fields>> };

/** Adds the players' table to a layout. Each field of `input` is one word. */
export function layOutPlayers(
  layout: Layout,
  seats: number,
  input: Fields,
  { numbers, extra }: { numbers?: Numbers; extra?: Fields } = {},
): TableLayout<PlayerFields> {
  return new TableLayout(
    layout,
    "players",
    table(seats, { ...playerFields, ...extra, input: nested(input) }),
    numbers,
  );
}

/** Who sits where, and their last inputs: the part of a world that follows from frames alone. */
export class Seating implements FrameBase {
  readonly inputFormat: InputFormat;
  readonly players: BlockTable<PlayerFields>;
  /** Set by a world whose game declares `room`. */
  door: Door | undefined;
  readonly #words: Int32Array;

  constructor(block: Block, layout: TableLayout<PlayerFields>, inputFormat: InputFormat) {
    this.inputFormat = inputFormat;
    this.players = new BlockTable(block, layout);
    this.#words = block.words;
  }

  /** Empty seats with no world around them, to follow the frames of a game that is not at hand. */
  static alone(inputFormat: InputFormat): Seating {
    const layout = new Layout();
    const words = Object.fromEntries(inputFormat.fields.map((_, i) => [i, field.int]));
    const players = layOutPlayers(layout, inputFormat.seats, words);
    return new Seating(new Block(layout), players, inputFormat);
  }

  /** The index in the block of a seat's input words. */
  inputAt(seat: number): number {
    return this.players.start(seat + 1) - this.inputFormat.size;
  }

  repeatInto(frame: FrameData): void {
    if (frame.changes.length > 0) frame.changes.length = 0;
    if (frame.commands.length > 0) frame.commands.length = 0;
    for (let seat = 0; seat < this.inputFormat.seats; seat++) this.repeatInput(seat, frame);
  }

  /** Fills one seat's part of `frame` as it would be if no input came. */
  repeatInput(seat: number, frame: FrameData): void {
    const format = this.inputFormat, words = this.#words;
    const player = this.players.at(seat), from = this.inputAt(seat), to = seat * format.size;
    for (let i = 0; i < format.size; i++) frame.inputs[to + i] = player ? words[from + i] : 0;
    format.hold(frame.inputs, to);
    frame.missed[seat] = player && player.missedTicks > 0 ? 1 : 0;
  }

  /** Takes a frame's seat changes and inputs, and counts its commands. */
  advance(frame: FrameData): void {
    const { size } = this.inputFormat, words = this.#words;
    for (let i = 0; i < frame.changes.length; i++) this.#change(frame.changes[i]);
    for (let i = 0; i < frame.commands.length; i++) {
      const sender = this.players.at(frame.commands[i].seat);
      // A player numbers commands by this count, so a stand-in's must leave it alone.
      if (sender && (sender.connected || !this.door?.hasStandIns)) sender.commandCount++;
    }
    for (const player of this.players) {
      const seat = player.seat, to = this.inputAt(seat);
      for (let i = 0; i < size; i++) words[to + i] = frame.inputs[seat * size + i];
      player.missedTicks = frame.missed[seat] ? player.missedTicks + 1 : 0;
    }
  }

  #change(change: SeatChange): void {
    const player = change.kind === "joined"
      ? this.players.spawn(change.seat)
      : this.players.at(change.seat);
    if (!player) return;
    if (change.kind === "left") this.players.remove(player);
    else if (change.kind === "ready") player.ready = true;
    else player.connected = change.kind !== "lost";
    if (change.kind !== "joined") return;
    player.seat = change.seat;
    player.id = change.id;
    player.name = change.name;
  }
}
