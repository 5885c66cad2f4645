import type { Frame } from "../../engine/game/frame.ts";
import type { Simulation } from "../../engine/game/simulation.ts";
import type { Emitter } from "./emitter.ts";
import type { ClientNotices } from "./notices.ts";
import type { ClientOptions } from "./options.ts";
import type { Outcomes } from "./outcomes.ts";
import type { Party } from "./party.ts";
import type { ClientTotals } from "./stats.ts";

/** Hears of every tick that a client's worlds take. The arguments are valid only during the call. */
export interface TickObserver {
  /** The predicted world took a tick, for the first time or in a rollback. */
  predicted(world: Simulation, frame: Frame): void;
  /** The confirmed world took the server's frame. Ticks that a State skips are not told. */
  confirmed(world: Simulation, frame: Frame): void;
}

/** What the parts of one client share, through all its sessions and epochs. */
export interface ClientContext {
  readonly party: Party;
  readonly outcomes: Outcomes;
  readonly totals: ClientTotals;
  readonly notices: Emitter<ClientNotices>;
  /** States that were wanted and whole, and did not have their hash. */
  unsoundStates: number;
  options: ClientOptions;
  observer: TickObserver | undefined;
}
