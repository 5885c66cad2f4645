import type { FrameData } from "../../engine/game/frame.ts";
import type { Match } from "../../engine/game/match.ts";
import { Simulation } from "../../engine/game/simulation.ts";
import { Block } from "../../engine/state/block.ts";
import { describeDifference, Finding, KEEP_STATE_IN_BLOCK } from "./finding.ts";
import { watched } from "./traps.ts";

/** One tick as it was first computed. */
export interface Recorded {
  readonly frame: FrameData;
  /** The state after the frame. */
  readonly block: Block;
  readonly events: string;
}

/** Keeps a world's last tick. */
export function record(world: Simulation, frame: FrameData): Recorded {
  const block = new Block(world.block.layout);
  block.copyFrom(world.block);
  return { frame: structuredClone(frame), block, events: eventsOf(world) };
}

/** Restores the first of `ticks` into `world`, and checks that each later one comes out the same. */
export function checkReplay(world: Simulation, ticks: readonly Recorded[], how: string): void {
  world.block.copyFrom(ticks[0].block);
  for (const { frame, block, events } of ticks.slice(1)) {
    const tick = world.tick + 1;
    watched(tick, world.numbers, () => world.advance(frame));
    const difference = describeDifference(block, world.block) ??
      (eventsOf(world) === events ? undefined : `the events ${events} are now ${eventsOf(world)}`);
    if (difference) throw new Finding(tick, `${how}, ${difference}.`, KEEP_STATE_IN_BLOCK);
  }
}

/** Checks the last of `ticks` in a world that has nothing but the saved block before it. */
export function checkFreshWorld(match: Match, ticks: readonly Recorded[]): void {
  const world = new Simulation(match);
  // What lies beyond the rows in use must not matter.
  world.block.words.fill(0x5bad5bad);
  world.block.touchAll();
  checkReplay(world, ticks.slice(-2), "in a fresh world that was given only the saved block");
}

/** Enough of a world's last tick to tell whether another is the same. */
export function digestOf(world: Simulation): string {
  return world.hash() + eventsOf(world);
}

function eventsOf({ events, tick }: Simulation): string {
  return JSON.stringify(Array.from({ length: events.count }, (_, i) => events.copy(i, tick)));
}
