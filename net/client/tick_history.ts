import type { GameEvent } from "../../engine/game/events.ts";
import type { Frame } from "../../engine/game/frame.ts";
import type { Simulation } from "../../engine/game/simulation.ts";
import { decodeState, encodeState } from "../protocol/state_codec.ts";

/** What an event is counted as, beside the bytes of the States. */
const EVENT_BYTES = 200;

/** A lasting copy of a tick. */
export interface KeptTick {
  readonly tick: number;
  /** The world, as a State. */
  readonly state: Uint8Array;
  /** Whether it is a view, which a State does not say. */
  readonly isPartial: boolean;
  /** Missing where the world was found at this tick, and not seen to take it. */
  readonly frame?: Frame;
  readonly events?: readonly GameEvent[];
}

/** How much a history keeps. It keeps two ticks of a world of any size, to show what changed. */
export interface HistoryLimits {
  readonly ticks: number;
  readonly bytes: number;
}

/**
 * Snapshots of one world's newest ticks, in order. They are copies and not frames to replay, so that
 * they show what happened even in a game that is not deterministic. The inspector and the kill-cam
 * both keep one.
 */
export class TickHistory {
  /** While set it forgets nothing, and takes new ticks only up to twice its limits. */
  isHeld = false;
  readonly #limits: HistoryLimits;
  readonly #snapshots: KeptTick[] = [];
  #bytes = 0;

  constructor(limits: HistoryLimits) {
    this.#limits = limits;
  }

  get oldest(): KeptTick | undefined {
    return this.#snapshots[0];
  }

  get newest(): KeptTick | undefined {
    return this.#snapshots.at(-1);
  }

  atOrAfter(tick: number): KeptTick | undefined {
    return this.#snapshots.find((snapshot) => snapshot.tick >= tick);
  }

  atOrBefore(tick: number): KeptTick | undefined {
    return this.#snapshots.findLast((snapshot) => snapshot.tick <= tick);
  }

  get(tick: number): KeptTick | undefined {
    const snapshot = this.atOrBefore(tick);
    return snapshot?.tick === tick ? snapshot : undefined;
  }

  /** The ticks that it has from `first` to `last`. */
  between(first: number, last: number): KeptTick[] {
    return this.#snapshots.filter(({ tick }) => tick >= first && tick <= last);
  }

  /** Copies `world`, which has just taken `frame`, unless this has its tick or a later one. */
  add(world: Simulation, frame?: Frame): void {
    const { tick, isPartial, events } = world;
    if (tick <= (this.newest?.tick ?? -1) || (this.isHeld && this.#exceeds(2))) return;
    this.#snapshots.push({
      tick,
      state: encodeState(world),
      isPartial,
      frame: frame && { changes: [...frame.changes], commands: [...frame.commands] },
      events: frame && Array.from({ length: events.count }, (_, i) => events.copy(i, tick)),
    });
    this.#bytes += bytesOf(this.newest!);
    while (!this.isHeld && this.#exceeds(1)) this.#bytes -= bytesOf(this.#snapshots.shift()!);
  }

  /**
   * Like {@linkcode add}, but unless it is held it first forgets that tick and all after it. The
   * State that mends a desync may take a confirmed world back.
   */
  overwrite(world: Simulation, frame?: Frame): void {
    while (!this.isHeld && this.newest && this.newest.tick >= world.tick) {
      this.#bytes -= bytesOf(this.#snapshots.pop()!);
    }
    this.add(world, frame);
  }

  #exceeds(timesLimits: number): boolean {
    const { ticks, bytes } = this.#limits, count = this.#snapshots.length;
    return count > 2 && (count > timesLimits * ticks || this.#bytes > timesLimits * bytes);
  }
}

/** Makes `world` the one that was kept. */
export function restoreTick({ state, isPartial }: KeptTick, world: Simulation): void {
  decodeState(state, world);
  world.isPartial = isPartial;
}

function bytesOf({ state, events = [] }: KeptTick): number {
  return state.length + events.length * EVENT_BYTES;
}
