import { Block } from "../state/block.ts";
import type { Layout } from "../state/layout.ts";

/** What `save` gives and `restore` takes. */
export interface PhysicsSnapshot {
  /** Its state. Any world made with the same options can restore these words. */
  readonly words: Int32Array;
}

/** A snapshot that knows which of its pages have changed, until someone takes its words. */
class SavedBlock implements PhysicsSnapshot {
  declare readonly words: Int32Array;
  readonly #block: Block;
  #exposed = false;

  constructor(layout: Layout) {
    this.#block = new Block(layout);
    // A member of its own, so that it is cloned and spread like a plain one.
    Object.defineProperty(this, "words", {
      enumerable: true,
      get: (): Int32Array => {
        this.#exposed = true;
        return this.#block.words;
      },
    });
  }

  /** Its block. Whoever has had the words may have written them at any time since. */
  open(): Block {
    if (this.#exposed) this.#block.touchAll();
    return this.#block;
  }
}

/** Copies a block into a snapshot, or into a new one. */
export function saveBlock(block: Block, into: PhysicsSnapshot | undefined): PhysicsSnapshot {
  const snapshot = into ?? new SavedBlock(block.layout), saved = blockOf(snapshot, block.layout);
  saved.copyFrom(block);
  if (!(snapshot instanceof SavedBlock)) snapshot.words.set(saved.words);
  return snapshot;
}

/** A snapshot as a block of this layout. Throws if it is of another. */
export function blockOf(snapshot: PhysicsSnapshot, layout: Layout): Block {
  const saved = snapshot instanceof SavedBlock ? snapshot.open() : undefined;
  if (saved !== undefined && isAlike(saved.layout, layout)) return saved;
  if (saved !== undefined || snapshot.words.length !== layout.size) {
    throw new RangeError(
      "This snapshot is of a world with other capacities. Use the same options.",
    );
  }
  const block = new Block(layout);
  block.words.set(snapshot.words);
  block.touchAll();
  return block;
}

function isAlike(a: Layout, b: Layout): boolean {
  for (let r = 0; a !== b && r < a.regions.length; r++) {
    if (a.regions[r].capacity !== b.regions[r].capacity) return false;
  }
  return true;
}
