import type { Command, FrameData, SeatChange } from "../../engine/game/frame.ts";
import { MAX_INPUT_BYTES } from "../../engine/game/input_schema.ts";
import type { Simulation } from "../../engine/game/simulation.ts";
import { encodeFrame, entryBytes } from "../protocol/frame_codec.ts";
import { MAX_FRAME_BYTES } from "../protocol/limits.ts";
import type { Seat } from "./seat.ts";

/** What a frame has for seat changes and commands. The largest of either fits. */
const ENTRY_BUDGET_BYTES = MAX_FRAME_BYTES - MAX_INPUT_BYTES - 1;

/** Decides what each frame holds. What does not fit waits for the next. */
export class FrameSealer {
  /** The frame that was sealed last. */
  readonly frame: FrameData;
  readonly #base: FrameData;
  readonly #world: Simulation;
  #budgetBytes = 0;

  constructor(world: Simulation) {
    this.#world = world;
    this.frame = world.match.rules.createFrame();
    this.#base = world.match.rules.createFrame();
  }

  /** Fills {@linkcode frame} for the world's next tick, and codes it. */
  seal(seats: readonly (Seat | undefined)[], nowMs: number): Uint8Array {
    const world = this.#world;
    world.repeatInto(this.#base);
    world.repeatInto(this.frame);
    this.#budgetBytes = ENTRY_BUDGET_BYTES;
    // Each seat is first in turn, so that short commands cannot keep a long one out for ever.
    for (let i = 0; i < seats.length; i++) {
      const seat = seats[(world.tick + i) % seats.length];
      if (!seat) continue;
      const change = seat.pendingChange(nowMs);
      if (change && this.#fits(change)) this.frame.changes.push(change);
      if (!seat.leaving) this.#takeCommands(seat);
      seat.fillInput(this.frame);
    }
    return encodeFrame(world, this.#base, this.frame);
  }

  #takeCommands({ index: seat, commands }: Seat): void {
    while (commands.next !== undefined) {
      const command = { seat, text: commands.next };
      if (!this.#fits(command)) return;
      this.frame.commands.push(command);
      commands.shift();
    }
  }

  #fits(entry: SeatChange | Command): boolean {
    const bytes = entryBytes(entry);
    if (bytes > this.#budgetBytes) return false;
    this.#budgetBytes -= bytes;
    return true;
  }
}
