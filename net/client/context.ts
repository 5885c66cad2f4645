import type { Budget } from "./budget.ts";
import type { Emitter } from "./emitter.ts";
import type { ClientNotices } from "./notices.ts";
import type { ClientOptions } from "./options.ts";
import type { Outcomes } from "./outcomes.ts";
import type { Party } from "./party.ts";
import type { ClientTotals } from "./stats.ts";

/** What the parts of one client share, through all its sessions and epochs. */
export interface ClientContext {
  readonly party: Party;
  readonly outcomes: Outcomes;
  readonly totals: ClientTotals;
  readonly notices: Emitter<ClientNotices>;
  readonly budget: Budget;
  /** Reads a clock in milliseconds, which runs while the client works. */
  stopwatch: () => number;
  /** States that were wanted and whole, and did not have their hash. */
  unsoundStates: number;
  options: Required<ClientOptions>;
}
