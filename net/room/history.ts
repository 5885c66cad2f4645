import type { Feed } from "./feed.ts";
import { FrameLog } from "./frame_log.ts";
import { HintBoard } from "./hint_board.ts";
import type { RoomWorld } from "./room_world.ts";
import { StateShelf } from "./state_shelf.ts";

/** The whole world, coded once for all who may see it: recent frames, hints and States. */
export class History implements Feed {
  readonly world: RoomWorld;
  hash: number;
  readonly frames: FrameLog;
  readonly states: StateShelf;
  readonly hints: HintBoard | undefined;

  constructor(world: RoomWorld) {
    this.world = world;
    this.hash = world.hash();
    this.frames = new FrameLog(world.tickMs);
    this.states = new StateShelf(world);
    if (world.hasHints) this.hints = new HintBoard(world);
  }

  /** Records the frame that the world has just taken. */
  add(frame: Uint8Array): void {
    const { world, states } = this;
    this.frames.add(world.tick, frame, states.oldestTick);
    this.hash = world.hash();
    states.advance();
    this.hints?.sweep();
  }
}
