import type { DropReason } from "../protocol/link.ts";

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
  /** Rooms whose game threw, never returned, or could not keep its rate. */
  readonly faults = { error: 0, hang: 0, overrun: 0 };
  readonly drops: Record<DropReason | "rate", number> = {
    size: 0,
    session: 0,
    repeat: 0,
    forged: 0,
    malformed: 0,
    rate: 0,
  };
}
