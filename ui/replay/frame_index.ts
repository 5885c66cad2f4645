import type { Frame } from "../../engine/game/frame.ts";
import { ReplayError } from "../../net/record/error.ts";
import type { RecordedFrame } from "../../net/record/frames.ts";
import type { Replay } from "../../net/record/replay.ts";

/**
 * A replay's seat changes and commands, by tick. Frames can be read only in order, so it reads as
 * far as it has been asked, and keeps the few that hold either.
 */
export class FrameIndex {
  readonly #unread: Iterator<RecordedFrame>;
  readonly #frames = new Map<number, Frame>();
  #readToTick = 0;

  constructor(replay: Replay) {
    this.#unread = replay.frames();
  }

  /** The frame of `tick`, unless it has nothing but inputs. */
  at(tick: number): Frame | undefined {
    while (this.#readToTick < tick) {
      const frame = this.#next();
      this.#readToTick = frame?.tick ?? Infinity;
      if (frame && frame.changes.length + frame.commands.length > 0) {
        this.#frames.set(frame.tick, { changes: frame.changes, commands: frame.commands });
      }
    }
    return this.#frames.get(tick);
  }

  #next(): RecordedFrame | undefined {
    try {
      return this.#unread.next().value;
    } catch (error) {
      // Checkpoints lead the player past a frame that cannot be read. It tells of one that it meets.
      if (error instanceof ReplayError) return undefined;
      throw error;
    }
  }
}
