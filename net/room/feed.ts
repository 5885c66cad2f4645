import type { FrameLog } from "./frame_log.ts";
import type { StateShelf } from "./state_shelf.ts";

/** A world as one client is sent it: the whole, or else what that client may see. */
export interface Feed {
  readonly world: { readonly tick: number; readonly tickMs: number };
  /** The hash of the world. */
  readonly hash: number;
  readonly frames: FrameLog;
  readonly states: Pick<StateShelf, "take" | "find" | "hold" | "release">;
}
