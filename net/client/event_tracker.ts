import type { GameEvent } from "../../engine/game/events.ts";
import type { Simulation } from "../../engine/game/simulation.ts";
import type { EventNotice } from "./notices.ts";

/** A predicted event may still come true this much later than it was predicted. */
const GRACE_SECONDS = 0.25;
/** For this long, another event of the same type and key is the same event. */
const MEMORY_SECONDS = 1;

interface TrackedEvent {
  event: GameEvent;
  confirmed: boolean;
}

/**
 * Reports each event once as predicted, and once as confirmed or cancelled, however often its tick
 * is replayed. It holds the events of the predicted ticks, and of one second before them.
 */
export class EventTracker {
  readonly #tracked = new Map<string, TrackedEvent>();
  readonly #report: (notice: EventNotice) => void;

  constructor(report: (notice: EventNotice) => void) {
    this.#report = report;
  }

  /** Takes the events of a tick that was just predicted, perhaps again: those of these `types`, or all. */
  predicted(world: Simulation, types?: readonly string[]): void {
    if (types?.length === 0) return;
    for (let i = 0; i < world.events.count; i++) {
      const event = world.events.copy(i, world.tick), known = this.#tracked.get(identityOf(event));
      if (types?.includes(event.type) === false) continue;
      if (known && !known.confirmed) known.event = event;
      if (known) continue;
      this.#tracked.set(identityOf(event), { event, confirmed: false });
      this.#notify(event, "predicted", true, false);
    }
  }

  /** Takes the events of a tick that was just confirmed, and gives up on those that are overdue. */
  confirmed(world: Simulation, catchingUp: boolean): void {
    for (let i = 0; i < world.events.count; i++) {
      const event = world.events.copy(i, world.tick), known = this.#tracked.get(identityOf(event));
      if (known?.confirmed) continue;
      this.#tracked.set(identityOf(event), { event, confirmed: true });
      this.#notify(event, "confirmed", !known, catchingUp);
    }
    this.expire(world.tick, world.tickRate, catchingUp);
  }

  /** Cancels what should have been confirmed by `tick`, and forgets what is older still. */
  expire(tick: number, tickRate: number, catchingUp: boolean): void {
    for (const [identity, { event, confirmed }] of this.#tracked) {
      if (tick - event.tick < tickRate * (confirmed ? MEMORY_SECONDS : GRACE_SECONDS)) continue;
      this.#tracked.delete(identity);
      if (!confirmed) this.#notify(event, "cancelled", false, catchingUp);
    }
  }

  #notify(
    event: GameEvent,
    stage: EventNotice["stage"],
    first: boolean,
    catchingUp: boolean,
  ): void {
    this.#report({ ...event, stage, first, catchingUp });
  }
}

/** Two events that share this are the same event. */
export function identityOf({ type, key }: Pick<GameEvent, "type" | "key">): string {
  return `${key} ${type}`;
}
