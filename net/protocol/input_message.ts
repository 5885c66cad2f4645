import type { InputFormat } from "../../engine/game/input_format.ts";
import type { Reader, Writer } from "./bits.ts";
import { NEUTRAL, readInputDelta, sameInput, writeInputDelta } from "./input_codec.ts";
import { MAX_TICK, SEAT_BITS } from "./limits.ts";
import { slabWords } from "./slab.ts";

/** Opens each of a client's datagrams, with or without inputs. Its `seq` is the datagram's. */
export interface Input {
  readonly type: "input";
  /** Zero for a spectator. */
  readonly seat: number;
  readonly ready: boolean;
  /** The client has no use for the frames up to this tick. */
  readonly clientAckServerTick: number;
  /** The tick of the last of `inputs`. */
  readonly newestTick: number;
  /** Inputs for consecutive ticks, oldest first. */
  readonly inputs: readonly Int32Array[];
}

/** Enough for a count of `MAX_REDUNDANCY` inputs. */
const INPUT_COUNT_BITS = 6;

/** Each input is coded against the one before, so a copy that did not change costs one bit. */
export function writeInput(writer: Writer, message: Input, schema: InputFormat): void {
  writer.varint(message.clientAckServerTick);
  writer.zigzag(message.newestTick - message.clientAckServerTick);
  writer.uint(message.seat, SEAT_BITS);
  writer.flag(message.ready);
  writer.uint(message.inputs.length, INPUT_COUNT_BITS);
  let base: Int32Array = NEUTRAL;
  for (const input of message.inputs) {
    if (writer.flag(!sameInput(schema, base, input, 0))) {
      writeInputDelta(writer, schema, base, input, 0);
    }
    base = input;
  }
  writer.align();
}

export function readInput(reader: Reader, schema: InputFormat): Input {
  const clientAckServerTick = reader.varint(MAX_TICK);
  const newestTick = clientAckServerTick + reader.zigzag();
  const seat = reader.bits(SEAT_BITS), ready = reader.flag(), inputs: Int32Array[] = [];
  let input: Int32Array = NEUTRAL;
  for (let left = reader.bits(INPUT_COUNT_BITS); left > 0; left--) {
    const hasChanged = reader.flag();
    if (hasChanged) {
      input = slabWords(input, schema.size);
      readInputDelta(reader, schema, input, 0);
    }
    inputs.push(input);
  }
  reader.align();
  return { type: "input", seat, ready, clientAckServerTick, newestTick, inputs };
}
