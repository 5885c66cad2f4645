import type { Simulation } from "../../game/simulation.ts";
import { sceneOf } from "../../physics/physics.ts";
import { BitWriter } from "./bits.ts";
import { EventWriter } from "./event_writer.ts";
import { MAX_DRAWS, Mending } from "./format.ts";
import { type RegionMeter, RegionWriter } from "./region_writer.ts";
import { RowFinder } from "./row_finder.ts";
import { RowWriter } from "./row_writer.ts";

/** Hears what the bits of patches are spent on. The few that frame those are not told. */
export interface PatchMeter {
  readonly region: RegionMeter;
  readonly event: (name: string, bits: number) => void;
  readonly draws: (bits: number) => void;
}

/** Makes the patches of one view. `format.ts` says what is in them. */
export class PatchEncoder {
  readonly #world: Simulation;
  readonly #mending: Mending;
  readonly #bits = new BitWriter();
  readonly #rows = new RowWriter(this.#bits);
  readonly #regions: RegionWriter;
  readonly #events: EventWriter;
  readonly #slotted: readonly RowFinder[];
  readonly #others: readonly RowFinder[];

  constructor(world: Simulation) {
    const { block } = world, bits = this.#bits, rows = this.#rows;
    const mending = this.#mending = new Mending(world);
    this.#world = world;
    this.#regions = new RegionWriter(
      block,
      { bits, rows },
      sceneOf(world.physics).shapes.indexMask,
    );
    this.#events = new EventWriter(world, bits, rows);
    this.#slotted = mending.slotted.map((sheet) => new RowFinder(block, sheet));
    this.#others = mending.others.map((sheet) => new RowFinder(block, sheet));
  }

  /** Call it before the view steps. */
  begin(): void {
    this.#mending.begin();
  }

  /** Makes the view equal to `target`, and gives the patch that does the same to a client's. */
  mend(target: Simulation, hasStepped: boolean, meter?: PatchMeter): Uint8Array {
    const mending = this.#mending, bits = this.#bits, regions = this.#regions;
    regions.meter = meter?.region;
    this.#events.meter = meter?.event;
    bits.clear();
    this.#rows.begin();
    if (bits.flag(!hasStepped)) this.#world.events.clear();
    mending.hideAgain();
    const draws = mending.drawsTo(target);
    if (bits.flag(draws !== mending.drawsTo(this.#world) && draws <= MAX_DRAWS)) {
      bits.count(draws, 2);
      mending.redraw(draws);
      meter?.draws(bits.length);
    }
    regions.write(this.#slotted, target.block);
    mending.settle();
    regions.write(this.#others, target.block);
    this.#events.write(target.events);
    return bits.finish();
  }
}
