import { type CommandFormat, MAX_COMMAND_BYTES } from "../../engine/game/command_format.ts";
import type { Command } from "../../engine/game/commands.ts";
import {
  type Entrant,
  type FrameBase,
  FrameData,
  MAX_ID_BYTES,
  MAX_JOIN_DATA_BYTES,
  MAX_NAME_BYTES,
  type SeatChange,
} from "../../engine/game/frame.ts";
import type { FrameBudget } from "../../engine/game/frame_maker.ts";
import { MAX_INPUT_BYTES } from "../../engine/game/input_format.ts";
import { MalformedError, NO_BYTES, Reader, Writer } from "./bits.ts";
import { readTypedCommand, writeTypedCommand } from "./command_codec.ts";
import { readInputDelta, sameInput, writeInputDelta } from "./input_codec.ts";
import { MAX_FRAME_BYTES, SEAT_BITS } from "./limits.ts";

// A frame is coded as its difference from a repeat of the tick before it. Frames are applied
// in order anyway, so none needs a key frame: the room codes each once, and the same bytes serve
// every copy to every client, and the replay. A tick on which nothing changed is no bytes at all.

const ENTRY_KINDS = [
  "joined",
  "lost",
  "back",
  "ready",
  "left",
  "command",
  "typed",
  "entered",
] as const;
const KIND_BITS = 3;
/** Enough for `MAX_TEAMS`, and for any. */
const TEAM_BITS = 4;
const writer = new Writer();

/** What lets a frame share a datagram with an Ack. The largest seat change or command fits. */
export function datagramBudget(commands: CommandFormat): FrameBudget {
  return {
    // One byte is for the flag that ends the entries, and the padding.
    bytes: MAX_FRAME_BYTES - MAX_INPUT_BYTES - 1,
    bytesOf(entry) {
      writeEntry(writer.truncate(), entry, commands);
      return writer.length + 1;
    },
  };
}

/** Codes the frames of one match. */
export class FrameEncoder {
  readonly #base: FrameBase;
  readonly #repeat: FrameData;

  constructor(base: FrameBase) {
    this.#base = base;
    this.#repeat = new FrameData(base.inputFormat);
  }

  /** Codes the frame that the base is about to take. */
  encode(frame: FrameData): Uint8Array {
    this.#base.repeatInto(this.#repeat);
    return encodeFrame(this.#base, this.#repeat, frame);
  }
}

/** Codes `frame`. `repeat` is what `repeatInto` gave for the tick before it. */
export function encodeFrame(base: FrameBase, repeat: FrameData, frame: FrameData): Uint8Array {
  const input = base.inputFormat;
  let changed = frame.changes.length + frame.commands.length > 0;
  writer.truncate();
  for (const change of frame.changes) writeEntry(writer, change, input.commands);
  for (const command of frame.commands) writeEntry(writer, command, input.commands);
  writer.flag(false);
  for (let seat = 0, at = 0; seat < input.seats; seat++, at += input.size) {
    const same = frame.missed[seat] === repeat.missed[seat] &&
      sameInput(input, repeat.inputs, frame.inputs, at);
    if (!writer.flag(!same)) continue;
    changed = true;
    writer.uint(frame.missed[seat], 1);
    writeInputDelta(writer, input, repeat.inputs, frame.inputs, at);
  }
  return changed ? writer.copy() : NO_BYTES;
}

/** Fills `frame` from the bytes of the frame that follows `base`. */
export function decodeFrame(bytes: Uint8Array, base: FrameBase, frame: FrameData): void {
  const input = base.inputFormat;
  base.repeatInto(frame);
  if (bytes.length === 0) return;
  const reader = new Reader(bytes);
  while (reader.flag()) {
    const kind = reader.choice(ENTRY_KINDS, KIND_BITS), seat = reader.bits(SEAT_BITS);
    if (seat >= input.seats) throw new MalformedError(`There is no seat ${seat}.`);
    if (kind === "command") frame.commands.push({ seat, text: reader.text(MAX_COMMAND_BYTES) });
    else if (kind === "typed") {
      frame.commands.push({ seat, ...readTypedCommand(reader, input.commands) });
    } else if (kind !== "joined" && kind !== "entered") frame.changes.push({ kind, seat });
    else {
      const entrant = kind === "entered" && { entrant: readEntrant(reader) };
      const id = reader.text(MAX_ID_BYTES), name = reader.text(MAX_NAME_BYTES);
      const data = reader.text(MAX_JOIN_DATA_BYTES);
      frame.changes.push({ kind: "joined", seat, id, name, data, ...entrant });
    }
  }
  for (let seat = 0; seat < input.seats; seat++) {
    if (!reader.flag()) continue;
    frame.missed[seat] = reader.bits(1);
    readInputDelta(reader, input, frame.inputs, seat * input.size);
  }
}

function writeEntry(writer: Writer, entry: SeatChange | Command, commands: CommandFormat): void {
  const kind = kindOf(entry);
  writer.flag(true);
  writer.choice(kind, ENTRY_KINDS, KIND_BITS);
  writer.uint(entry.seat, SEAT_BITS);
  if (kind === "typed") writeTypedCommand(writer, entry as Command, commands);
  else if (!("kind" in entry)) writer.text(entry.text, MAX_COMMAND_BYTES);
  else if (entry.kind === "joined") {
    if (entry.entrant) writeEntrant(writer, entry.entrant);
    writer.text(entry.id, MAX_ID_BYTES);
    writer.text(entry.name, MAX_NAME_BYTES);
    writer.text(entry.data, MAX_JOIN_DATA_BYTES);
  }
}

function kindOf(entry: SeatChange | Command): typeof ENTRY_KINDS[number] {
  if (!("kind" in entry)) return entry.type === undefined ? "command" : "typed";
  return entry.kind === "joined" && entry.entrant ? "entered" : entry.kind;
}

function writeEntrant(writer: Writer, { team, isTeamFixed, isBot }: Entrant): void {
  writer.uint(team + 1, TEAM_BITS);
  writer.flag(isTeamFixed);
  writer.flag(isBot);
}

function readEntrant(reader: Reader): Entrant {
  return { team: reader.bits(TEAM_BITS) - 1, isTeamFixed: reader.flag(), isBot: reader.flag() };
}
