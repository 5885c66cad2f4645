import type { FrameData } from "../game/frame.ts";
import type { Simulation } from "../game/simulation.ts";
import { BitReader, PatchError } from "./patch/bits.ts";
import { EventReader } from "./patch/event_reader.ts";
import { MAX_DRAWS, Mending } from "./patch/format.ts";
import { RegionReader } from "./patch/region_reader.ts";
import { RowReader } from "./patch/row_reader.ts";

export { PatchError };

/** Keeps a client's world equal to the server's view, by frames and their patches. */
export class ViewFollower {
  readonly #world: Simulation;
  readonly #mending: Mending;
  readonly #bits = new BitReader();
  readonly #rows: RowReader;
  readonly #regions: RegionReader;
  readonly #events: EventReader;

  constructor(world: Simulation) {
    world.isPartial = true;
    this.#world = world;
    this.#mending = new Mending(world);
    this.#rows = new RowReader(this.#bits);
    this.#regions = new RegionReader(world.block, this.#bits, this.#rows);
    this.#events = new EventReader(world, this.#bits, this.#rows);
  }

  /**
   * Makes the next tick, with the events that truly happened. Any bytes take a bounded time, and
   * write only inside the world. Those that are no patch may throw a {@linkcode PatchError}, and spoil
   * the world. What they put in a row or an event is not checked, and only a row shows in the hash.
   */
  advance(frame: FrameData, patch: Uint8Array): void {
    const world = this.#world, mending = this.#mending, bits = this.#bits;
    bits.open(patch);
    this.#rows.begin();
    mending.begin();
    if (bits.flag()) world.events.clear();
    else world.advance(frame);
    mending.hideAgain();
    if (bits.flag()) mending.redraw(bits.count(MAX_DRAWS, 2));
    this.#regions.read(mending.slotted);
    mending.settle();
    this.#regions.read(mending.others);
    this.#events.read();
    bits.close();
  }
}
