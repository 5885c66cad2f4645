import { Block } from "../state/block.ts";
import type { Simulation } from "./simulation.ts";

/** Takes back a step that was cut off at any instruction, even inside the engine. */
export class Savepoint {
  readonly #world: Simulation;
  readonly #block: Block;
  #droppedEvents = 0;

  constructor(world: Simulation) {
    this.#world = world;
    this.#block = new Block(world.block.layout);
  }

  save(): void {
    this.#block.copyFrom(this.#world.block);
    this.#droppedEvents = this.#world.events.dropped;
  }

  /** Unlike a rollback, it trusts no stamp and no cache: each may be half written. */
  restore(): void {
    const world = this.#world;
    world.block.touchAll();
    world.block.copyFrom(this.#block);
    world.events.dropped = this.#droppedEvents;
    world.attachParts();
  }
}
