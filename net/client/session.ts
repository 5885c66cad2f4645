import type { ServerMessage } from "../protocol/server_messages.ts";
import type { ClientContext } from "./context.ts";
import { Playout } from "./playout.ts";
import type { Presence } from "./presence.ts";
import { Progress } from "./progress.ts";
import type { Standing } from "./standing.ts";
import type { NetworkStats } from "./stats.ts";
import type { Timeline } from "./timeline.ts";
import type { Uplink } from "./uplink.ts";

/** What a client has for one ticket. The timeline passes to the next, if that is of the same epoch. */
export class ClientSession {
  readonly uplink: Uplink;
  readonly timeline: Timeline;
  readonly playout: Playout;
  readonly #client: ClientContext;
  readonly #standing: Standing;
  #progress: Progress;
  #clockMs: number | undefined;

  constructor(
    { uplink, timeline }: Pick<ClientSession, "uplink" | "timeline">,
    { client, standing }: { client: ClientContext; standing: Standing },
    before: ClientSession | undefined,
  ) {
    this.uplink = uplink;
    this.timeline = timeline;
    this.playout = new Playout(timeline, uplink, client);
    this.#client = client;
    this.#standing = standing;
    this.#progress = before ? before.#progress : new Progress();
    this.#clockMs = before ? before.#clockMs : undefined;
  }

  get isLive(): boolean {
    return this.#standing.status === "live";
  }

  /** How much of a download and the backlog after it is done. */
  get progress(): number {
    const { confirmed } = this.timeline;
    if (this.isLive) return 1;
    if (confirmed.needsState) return Progress.ofDownload(confirmed.states.progress);
    return this.#standing.status === "catching-up" ? this.#progress.ofBacklog : 0;
  }

  /** Sets the clocks again, for another mode. */
  restartPlayout(): void {
    if (this.isLive) this.playout.start(this.#clockMs!);
  }

  /** Catches up, or samples the input of live play. */
  play(elapsedMs: number, nowMs: number, hasTime?: () => boolean): void {
    const { playout, timeline: { confirmed } } = this;
    if (!playout.isReady(this.isLive, nowMs)) {
      if (confirmed.needsState) this.#progress.downloading();
      else this.#progress.behindBy(playout.backlogMs(nowMs));
      this.#standing.heard("catching-up");
      if (confirmed.needsState) return;
      playout.catchUp(elapsedMs, nowMs, hasTime);
      if (!playout.isReady(false, nowMs)) return;
    }
    if (!this.isLive) {
      playout.start(nowMs);
      this.#progress = new Progress();
      this.#standing.heard("live");
    }
    playout.sample(nowMs);
  }

  /** Takes what the server says of the play itself. */
  receive(message: ServerMessage, nowMs: number): void {
    const { uplink, timeline: { confirmed, prediction } } = this;
    switch (message.type) {
      case "ack":
        uplink.acknowledge(message, nowMs);
        return confirmed.acknowledge(message, nowMs);
      case "frames":
      case "framePart":
        return confirmed.addFrames(message);
      case "hints":
        return prediction?.predictor.hints.add(message.bytes, confirmed.serverTick);
      case "state":
        return this.playout.receiveState(message, this.isLive, nowMs);
      case "challenge":
        uplink.challenge = message.token;
    }
  }

  /** Lets the party know of seats that the lock has caught, or that are free again. */
  reviewSeats(presence: Presence | undefined): void {
    const { party } = this.#client, { serverTick, world } = this.timeline.confirmed;
    if (party.members.length > 1) party.heedLock(world);
    if (!party.vacated.isDraining) return;
    const isWishing = this.uplink.documents?.isWishing ?? false;
    party.vacated.update({ serverTick, presence, isWishing });
  }

  /** Runs on every datagram too, so that a stall between two updates is timed exactly. */
  advanceClocks(nowMs: number): void {
    const elapsedMs = Math.max(nowMs - (this.#clockMs ?? nowMs), 0), { totals } = this.#client;
    const { playout, timeline: { confirmed } } = this;
    this.#clockMs = nowMs;
    if (!this.#standing.wasLive || this.#standing.inquiry) return;
    totals.playedMs += elapsedMs;
    if (!this.isLive) {
      if (confirmed.needsState || confirmed.frames.completeTo <= confirmed.tick) {
        totals.stalledMs += elapsedMs;
      }
      return;
    }
    this.#measure(elapsedMs);
    totals.stalledMs += playout.clocks.advance(elapsedMs, nowMs);
  }

  /** Adds a stretch of live play to the sums behind the client's means. */
  #measure(elapsedMs: number): void {
    const { totals } = this.#client, { inputPolicy, ack, link } = this.uplink;
    totals.liveMs += elapsedMs;
    totals.leadSum += this.playout.leadTicks * elapsedMs;
    totals.bufferSum += this.playout.bufferTicks * elapsedMs;
    totals.inputRedundancySum += inputPolicy.k * elapsedMs;
    totals.frameRedundancySum += ack!.frameRedundancy * elapsedMs;
    totals.lossUpSum += link.outbound.recentLoss * elapsedMs;
    totals.lossDownSum += link.inbound.recentLoss * elapsedMs;
  }
}

/** How a session's link is doing. What is not known yet, or holds only in live play, is 0. */
export function networkStatsOf(session: ClientSession | undefined): NetworkStats {
  const uplink = session?.uplink, playout = session?.isLive ? session.playout : undefined;
  return {
    roundTripMs: uplink?.link.roundTripMs ?? 0,
    jitterMs: uplink?.link.inbound.jitterMs ?? 0,
    lossUp: uplink?.link.outbound.loss ?? 0,
    lossDown: uplink?.link.inbound.loss ?? 0,
    inputRedundancy: uplink?.inputPolicy.k ?? 0,
    frameRedundancy: uplink?.ack?.frameRedundancy ?? 0,
    leadTicks: playout?.leadTicks ?? 0,
    bufferTicks: playout?.bufferTicks ?? 0,
    inputDelayTicks: playout?.clocks.inputDelayTicks ?? 0,
  };
}
