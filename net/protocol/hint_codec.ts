import type { InputFormat } from "../../engine/game/input_format.ts";
import { MalformedError, type Reader, type Writer } from "./bits.ts";
import { writeInputDelta } from "./input_codec.ts";

// A hint says that some fields of a seat's input will change on a tick that is not sealed yet. It
// gives their new words outright, so hints may be lost, repeated or overtaken. Each is whole bytes:
// the room codes it once, and a datagram holds any choice of them end to end.

/** How far past the sealed tick an input is hinted. With a reader's error, it fits `TICK_BITS`. */
export const MAX_HINT_TICKS = 64;
/** A request for hints stands this long, so a client that stops asking soon stops getting them. */
export const HINT_LEASE_MS = 1000;
/** In place of a word that is not known. It differs from any that a field can have. */
export const NO_WORD = -(2 ** 31);

/** Only the low bits of a tick travel. */
const TICK_BITS = 8;

/** Whose input a hint is about, and for when. */
export interface HintHead {
  readonly seat: number;
  readonly tick: number;
}

/** Appends the fields in which `input` differs from `base`. Both are as a frame holds them. */
export function writeHint(
  writer: Writer,
  format: InputFormat,
  { seat, tick }: HintHead,
  base: Int32Array,
  input: Int32Array,
): void {
  writer.bits(tick, TICK_BITS);
  writer.uint(seat, seatBits(format));
  writeInputDelta(writer, format, base, input, 0);
  writer.align();
}

/** Starts on the next hint, whose tick is near `nearTick`. An input's delta follows. */
export function readHintHead(reader: Reader, format: InputFormat, nearTick: number): HintHead {
  reader.align();
  const unused = 32 - TICK_BITS;
  const tick = nearTick + (reader.bits(TICK_BITS) - nearTick << unused >> unused);
  const seat = reader.bits(seatBits(format));
  if (seat >= format.seats) throw new MalformedError(`There is no seat ${seat}.`);
  return { seat, tick };
}

function seatBits({ seats }: InputFormat): number {
  return 32 - Math.clz32(seats - 1);
}
