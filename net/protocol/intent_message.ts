import type { InputFormat } from "../../engine/game/input_format.ts";
import type { Reader, Writer } from "./bits.ts";
import { NEUTRAL, readInputDelta, writeInputDelta } from "./input_codec.ts";
import { MAX_TICK, SEAT_BITS } from "./limits.ts";
import { slabWords } from "./slab.ts";

/**
 * A player's controls between two slow ticks, as the next will sample them unless they change again.
 * The room makes a hint of it and nothing more. Only a session whose ticket offers hints sends it.
 */
export interface Intent {
  readonly type: "intent";
  readonly seat: number;
  /** The tick after the newest that has been sampled. */
  readonly tick: number;
  readonly input: Int32Array;
}

export function writeIntent(writer: Writer, message: Intent, format: InputFormat): void {
  writer.varint(message.tick);
  writer.uint(message.seat, SEAT_BITS);
  writeInputDelta(writer, format, NEUTRAL, message.input, 0);
  writer.align();
}

export function readIntent(reader: Reader, format: InputFormat): Intent {
  const tick = reader.varint(MAX_TICK), seat = reader.bits(SEAT_BITS);
  const input = slabWords(NEUTRAL, format.size);
  readInputDelta(reader, format, input, 0);
  reader.align();
  return { type: "intent", seat, tick, input };
}
