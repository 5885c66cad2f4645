import type { QueuedCommand } from "../../engine/game/commands.ts";
import { TokenBucket } from "../protocol/token_bucket.ts";

/** Commands that may wait for a frame, and that may come at once. */
const MAX_WAITING = 16;

/** One seat's commands on their way into frames: in order, once each, and no faster than a rate. */
export class CommandQueue {
  /** Oldest first. Frames take from the front. */
  readonly waiting: QueuedCommand[] = [];
  readonly #rate: TokenBucket;

  constructor(perSecond: number) {
    this.#rate = new TokenBucket(perSecond, MAX_WAITING);
  }

  /**
   * Takes a command only if it is the next in line, of which `sealedCount` are in frames already.
   * Nothing is lost by refusing one: the client repeats it until a frame holds it.
   */
  offer(number: number, command: QueuedCommand, sealedCount: number, nowMs: number): void {
    if (number === sealedCount + this.waiting.length) this.push(command, nowMs);
  }

  /** Takes a command, unless too many are waiting or it comes too soon. */
  push(command: QueuedCommand, nowMs: number): boolean {
    const hasRoom = this.waiting.length < MAX_WAITING && this.#rate.take(1, nowMs);
    if (hasRoom) this.waiting.push(command);
    return hasRoom;
  }

  /** Drops all. A new connection counts from what is sealed, and may be a new process. */
  clear(): void {
    this.waiting.length = 0;
  }
}
