import { concatBytes } from "../protocol/concat_bytes.ts";
import type { FramePart, PartRequest } from "../protocol/frame_parts.ts";

/** Puts the parts of one long frame together. */
export class FrameAssembler {
  readonly #tick: number;
  readonly #partCount: number;
  /** Sparse, so that memory follows what has arrived, and not what a part claims. */
  readonly #parts = new Map<number, Uint8Array>();

  constructor({ tick, parts }: FramePart) {
    this.#tick = tick;
    this.#partCount = parts;
  }

  /** Takes a part, and gives the whole frame if that completes it. */
  add({ part, bytes }: FramePart): Uint8Array | undefined {
    const parts = this.#parts, length = this.#partCount;
    if (part < length) parts.set(part, bytes.slice());
    if (parts.size === length) return concatBytes(Array.from({ length }, (_, i) => parts.get(i)!));
  }

  /** The runs of parts that are missing, in order. */
  gaps(): PartRequest[] {
    const gaps: PartRequest[] = [], tick = this.#tick;
    let firstPart = 0;
    for (const end of [...this.#parts.keys(), this.#partCount].sort((a, b) => a - b)) {
      const count = end - firstPart;
      if (count > 0) gaps.push({ type: "partRequest", tick, firstPart, count });
      firstPart = end + 1;
    }
    return gaps;
  }
}
