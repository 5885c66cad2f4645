import type { ClientOptions } from "./options.ts";

/** `auto` hides this share of the lead, up to the delay that players start to feel. */
const AUTO_SHARE = 0.5;
const MAX_AUTO_MS = 50;
/** The ordinary lead may use this share of the prediction limit. The rest is for late frames. */
const LIMIT_SHARE = 0.8;

/** How long rollback should hold back the player's input, on a link that needs a lead of `leadMs`. */
export function wantedInputDelayMs(options: ClientOptions, leadMs: number, tickMs: number): number {
  const chosenMs = options.inputDelay === "auto"
    ? Math.round(Math.min(leadMs * AUTO_SHARE, MAX_AUTO_MS) / tickMs) * tickMs
    : options.inputDelay * tickMs;
  // On a very long link the choice is between more delay and a world that keeps pausing.
  return Math.max(chosenMs, leadMs - LIMIT_SHARE * options.predictionLimitMs);
}
