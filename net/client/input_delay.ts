import type { ClientOptions } from "./options.ts";
import type { Uplink } from "./uplink.ts";

/**
 * `auto` hides this share of the time for which opponents are guessed, up to the delay that players
 * start to feel. A guess's error grows with the square of that time, so a half leaves a quarter.
 */
const AUTO_SHARE = 0.5;
const MAX_AUTO_MS = 50;
/** The ordinary lead may use this share of the prediction limit. The rest is for late frames. */
const LIMIT_SHARE = 0.8;

/** How long rollback should hold back the player's input, on a link that needs a lead of `leadMs`. */
export function wantedInputDelayMs(options: ClientOptions, leadMs: number, uplink: Uplink): number {
  const tickMs = 1000 / uplink.ticket.config.tickRate;
  // Drawing blends two ticks, so a delay need not be whole ones. Rounded, it would hop between two.
  const chosenMs = options.inputDelay === "auto"
    ? Math.min(guessedMs(leadMs, tickMs, uplink) * AUTO_SHARE, MAX_AUTO_MS)
    : options.inputDelay * tickMs;
  // On a very long link the choice is between more delay and a world that keeps pausing.
  return Math.max(chosenMs, leadMs - LIMIT_SHARE * options.predictionLimitMs);
}

/** From a link like this one, a hint takes a round trip and its wait for the room's next datagram. */
function guessedMs(leadMs: number, tickMs: number, uplink: Uplink): number {
  if (!uplink.ticket.hints) return leadMs;
  return Math.min(uplink.turnaroundMs + tickMs / uplink.framePolicy.sendsPerTick / 2, leadMs);
}
