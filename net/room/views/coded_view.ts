import type { FrameBase } from "../../../engine/game/frame.ts";
import type { Passage, View } from "../../../engine/views/view.ts";
import { NO_BYTES } from "../../protocol/bits.ts";
import { encodeFrame } from "../../protocol/frame_codec.ts";
import type { Slices } from "../../protocol/slices.ts";
import { codeState } from "../../protocol/state_codec.ts";
import { encodeViewFrame } from "../../protocol/view_frame.ts";
import { StateShelf } from "../state_shelf.ts";

/** A passage as it travels. */
export function encodePassage(base: FrameBase, { repeat, frame, patch }: Passage): Uint8Array {
  return encodeViewFrame({ frame: encodeFrame(base, repeat, frame), patch });
}

/** One audience's view, coded once for all its clients: its newest frame, its hash and its States. */
export class CodedView {
  readonly view: View;
  readonly tickMs: number;
  readonly states: StateShelf;
  /** The newest tick that has been coded. */
  tick = -1;
  hash = 0;
  frame: Uint8Array = NO_BYTES;

  constructor(view: View) {
    this.view = view;
    this.tickMs = view.world.match.tickMs;
    this.states = new StateShelf(this);
  }

  /** Codes the tick that the view has taken, unless that has been done. */
  update(): void {
    const { world } = this.view;
    if (this.tick === world.tick) return;
    // Nobody was following it before its first tick.
    if (this.tick >= 0) this.frame = encodePassage(world, this.view);
    this.tick = world.tick;
    this.hash = world.hash();
    this.states.advance();
  }

  snapshot(): Slices<Uint8Array> {
    return codeState(this.view.world);
  }
}
