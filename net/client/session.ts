import type { Playout } from "./playout.ts";
import type { NetworkStats } from "./stats.ts";
import type { Timeline } from "./timeline.ts";
import type { Uplink } from "./uplink.ts";

/** What a client has for one ticket. The timeline passes to the next, if that is of the same epoch. */
export interface ClientSession {
  readonly uplink: Uplink;
  readonly timeline: Timeline;
  readonly playout: Playout;
}

/** How a session's link is doing. What is not known yet, or holds only in live play, is 0. */
export function networkStatsOf(session: ClientSession | undefined, isLive: boolean): NetworkStats {
  const uplink = session?.uplink, playout = isLive ? session?.playout : undefined;
  return {
    roundTripMs: uplink?.link.roundTripMs ?? 0,
    jitterMs: uplink?.link.inbound.jitterMs ?? 0,
    lossUp: uplink?.link.outbound.loss ?? 0,
    lossDown: uplink?.link.inbound.loss ?? 0,
    inputRedundancy: uplink?.inputPolicy.k ?? 0,
    frameRedundancy: uplink?.ack?.frameRedundancy ?? 0,
    leadTicks: playout?.leadTicks ?? 0,
    bufferTicks: playout?.bufferTicks ?? 0,
    inputDelayTicks: playout?.inputDelayTicks ?? 0,
  };
}
