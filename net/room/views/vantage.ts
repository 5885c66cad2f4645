import type { Feed } from "../feed.ts";
import { FrameLog } from "../frame_log.ts";
import type { CodedView } from "./coded_view.ts";

/** A seat, as far as a view depends on it. */
export interface Place {
  readonly index: number;
  /** Whether the world's player in that seat is this one. */
  readonly joined: boolean;
}

/**
 * What one client may see, tick after tick: one audience's view, and after a bridge another's. To the
 * client that is one world. The frames and States are the views' own, so each is still coded once.
 */
export class Vantage implements Feed {
  /** A client's world goes on under a new ticket only if that names the same. */
  readonly id: number;
  /** How far it is behind the room. */
  readonly behindMs: number;
  readonly world: Feed["world"];
  readonly frames: FrameLog;
  /** The client's seats. Spectators have none, and share one vantage. */
  seats: readonly Place[];
  /** None until it is known what the client may see. Until then it is sent no State. */
  current: CodedView | undefined;
  /** The first tick on which that was its view. A State from before would show too much. */
  #sinceTick = 0;

  constructor(id: number, seats: readonly Place[], world: Feed["world"], behindMs = 0) {
    this.id = id;
    this.seats = seats;
    this.world = world;
    this.behindMs = behindMs;
    this.frames = new FrameLog(world.tickMs);
  }

  get hash(): number {
    return this.current?.hash ?? 0;
  }

  readonly states: Feed["states"] = {
    take: (leastTick) => this.current?.states.take(Math.max(leastTick, this.#sinceTick)),
    find: (tick) => tick >= this.#sinceTick ? this.current?.states.find(tick) : undefined,
    hold: (...args) => this.current?.states.hold(...args),
    release: (state) => this.current?.states.release(state),
  };

  /** Goes on to the newest tick of `next`. `frame` leads there, unless this is its first tick. */
  add(next: CodedView, frame: Uint8Array | undefined): void {
    if (next !== this.current) this.#sinceTick = next.tick;
    this.current = next;
    if (frame) this.frames.add(next.tick, frame, next.states.oldestTick);
  }
}
