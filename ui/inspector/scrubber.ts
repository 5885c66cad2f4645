import type { TickSource } from "../../net/record/inspect.ts";

/** A tick as the server made it, and as this client first predicted it, if it did. */
export interface InspectedTick {
  readonly confirmed: TickSource;
  readonly predicted?: TickSource;
}

/** A place among the ticks of a match, live or recorded, that can be held and moved. */
export interface Scrubber {
  readonly tick: number;
  /** The ends of what can be reached. There may be gaps between them. */
  readonly firstTick: number;
  readonly lastTick: number;
  readonly tickRate: number;
  readonly isPaused: boolean;
  pause(): void;
  resume(): void;
  /** Goes to `tick`. In a gap it goes on the same way to the next that there is, or to an end. */
  seek(tick: number): void;
  /** The present tick: the same object until it moves, when its worlds are used again. */
  read(): InspectedTick | undefined;
}

/** Pauses it, or lets it run. */
export function togglePause(scrubber: Scrubber): void {
  if (scrubber.isPaused) scrubber.resume();
  else scrubber.pause();
}

/** Pauses it, and moves it by `ticks`, either way. */
export function stepBy(scrubber: Scrubber, ticks: number): void {
  scrubber.pause();
  scrubber.seek(scrubber.tick + ticks);
}
