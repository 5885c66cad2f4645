import { INPUT_WINDOW_MS } from "../protocol/limits.ts";
import { fastForwardRatio } from "./catch_up.ts";
import { wantedInputDelayMs } from "./input_delay.ts";
import { JitterBuffer } from "./jitter_buffer.ts";
import type { ClientOptions } from "./options.ts";
import { TimeSync, trim } from "./time_sync.ts";
import type { ClientContext, Timeline } from "./timeline.ts";
import type { Uplink } from "./uplink.ts";

/** Moves one connection's timeline through time: it samples input, and picks the tick to show. */
export class Playback {
  /** How far the drawing should be from the previous tick to the shown one. */
  fraction = 1;
  inputDelayMs = 0;
  readonly sync = new TimeSync();
  readonly #buffer = new JitterBuffer();
  readonly #timeline: Timeline;
  readonly #uplink: Uplink;
  readonly #client: ClientContext & { readonly options: ClientOptions };
  readonly #tickMs: number;
  /** Ticks that fast-forward has earned and not yet played. */
  #creditTicks = 0;

  constructor(
    timeline: Timeline,
    uplink: Uplink,
    client: ClientContext & { options: ClientOptions },
  ) {
    this.#timeline = timeline;
    this.#uplink = uplink;
    this.#client = client;
    this.#tickMs = timeline.confirmed.world.match.tickMs;
  }

  /** A spectator has no input to predict with. */
  get isLockstep(): boolean {
    return this.#client.options.mode === "lockstep" || !this.#isPlayer;
  }

  get #isPlayer(): boolean {
    return this.#uplink.ticket.seat !== undefined;
  }

  /** How far the confirmed world is behind where it should be. */
  backlogMs(nowMs: number): number {
    return (this.#wantedTick(nowMs) - this.#timeline.confirmed.world.tick) * this.#tickMs;
  }

  /** Plays some of a backlog. */
  catchUp(elapsedMs: number, nowMs: number, hasTime?: () => boolean): void {
    const { world } = this.#timeline.confirmed, wantedTick = this.#wantedTick(nowMs);
    this.fraction = 1;
    if (this.#client.options.catchUp === "jump") {
      return this.#timeline.confirmTo(wantedTick, nowMs, true);
    }
    // After a pause of the caller's, one drawn frame still shows no more than a frame's worth.
    this.#creditTicks += fastForwardRatio(this.backlogMs(nowMs)) * Math.min(elapsedMs, 100) /
      this.#tickMs;
    const ticks = Math.floor(this.#creditTicks);
    this.#creditTicks -= ticks;
    this.#timeline.confirmTo(Math.min(world.tick + ticks, wantedTick), nowMs, true, hasTime);
  }

  /** Sets the clocks for live play, from here. */
  start(nowMs: number): void {
    const timeline = this.#timeline, { inputs } = this.#client;
    timeline.restartPrediction(!this.isLockstep);
    this.sync.jumpTo(this.#inputTargetMs(nowMs));
    this.#buffer.playheadMs = this.#playheadTargetMs(nowMs);
    this.inputDelayMs = this.#wantedInputDelayMs();
    inputs.dropPresses();
    const firstTick = this.#isPlayer ? this.#sampledTick() : timeline.confirmed.world.tick + 1;
    timeline.countFromTick = Math.min(timeline.countFromTick, firstTick);
    if (this.#isPlayer) inputs.sample(firstTick, firstTick, nowMs);
  }

  /** Moves the clocks on, and returns for how long the shown world stood still for want of frames. */
  advanceClocks(elapsedMs: number, nowMs: number): number {
    const { frames, world } = this.#timeline.confirmed, tickMs = this.#tickMs;
    this.sync.advance(this.#inputTargetMs(nowMs), elapsedMs);
    if (this.isLockstep) {
      const missingMs = (frames.completeTo + 1) * tickMs;
      return this.#buffer.advance(this.#playheadTargetMs(nowMs), missingMs, elapsedMs);
    }
    // The shown clock is the input clock less the delay, and the two together stay within the trim.
    const slowerMs = (1 - this.sync.rate) * elapsedMs;
    const changeMs = -trim(this.inputDelayMs - this.#wantedInputDelayMs(), elapsedMs);
    this.inputDelayMs += changeMs > 0 ? Math.max(changeMs - Math.max(slowerMs, 0), 0) : changeMs;
    const limitMs = (Math.max(frames.completeTo, world.tick) + this.#limitTicks() + 1) * tickMs;
    return Math.min(Math.max(this.sync.clockMs - this.inputDelayMs - limitMs, 0), elapsedMs);
  }

  /** Samples input, and steps the worlds, up to the clocks. */
  play(nowMs: number): void {
    const timeline = this.#timeline, { confirmed, prediction } = timeline, tickMs = this.#tickMs;
    if (this.#isPlayer) {
      this.#client.inputs.sample(confirmed.serverTick + 1, this.#sampledTick(), nowMs);
    }
    const shownMs = prediction ? this.sync.clockMs - this.inputDelayMs : this.#buffer.playheadMs;
    const shownTick = Math.floor(shownMs / tickMs);
    timeline.confirmTo(Math.max(shownTick, prediction?.world.tick ?? 0), nowMs, false);
    if (prediction) {
      const { predictor } = prediction, isStrict = this.#client.options.remoteHold === "strict";
      predictor.holdTicks = this.#uplink.ticket.holdTicks;
      predictor.leadTicks = isStrict
        ? 0
        : Math.max(Math.ceil((this.#leadMs() - this.inputDelayMs) / tickMs), 0);
      prediction.advanceTo(Math.min(shownTick, confirmed.world.tick + this.#limitTicks()));
    }
    this.fraction = Math.min(Math.max(shownMs / tickMs - timeline.shown.tick, 0), 1);
  }

  /** A State has put the confirmed world at a later tick, so no clock may stay behind it. */
  keepUp(): void {
    const worldMs = this.#timeline.confirmed.world.tick * this.#tickMs;
    if (this.isLockstep) this.#buffer.playheadMs = Math.max(this.#buffer.playheadMs, worldMs);
    if (this.sync.clockMs < worldMs) this.sync.jumpTo(worldMs + this.#leadMs());
  }

  /** How long until the next tick is to be shown. */
  get untilNextTickMs(): number {
    const [clockMs, rate] = this.isLockstep
      ? [this.#buffer.playheadMs, this.#buffer.rate]
      : [this.sync.clockMs - this.inputDelayMs, this.sync.rate];
    const waitMs = ((this.#timeline.shown.tick + 1) * this.#tickMs - clockMs) / rate;
    // With no frame to show there is nothing to wait for but the next datagram.
    return waitMs > 0 ? waitMs : Infinity;
  }

  #wantedTick(nowMs: number): number {
    const { serverTick } = this.#timeline.confirmed;
    if (!this.isLockstep) return serverTick;
    return Math.min(Math.floor(this.#playheadTargetMs(nowMs) / this.#tickMs), serverTick);
  }

  /** The clock's tick, within the window that the server accepts. */
  #sampledTick(): number {
    const lastTick = this.#timeline.confirmed.serverTick + INPUT_WINDOW_MS / this.#tickMs;
    return Math.floor(Math.min(this.sync.clockMs / this.#tickMs, lastTick));
  }

  #limitTicks(): number {
    return Math.round(this.#client.options.predictionLimitMs / this.#tickMs);
  }

  #inputSlackMs(): number {
    return Math.max(this.#uplink.inputPolicy.slackMs, this.#client.options.minSlackMs);
  }

  #leadMs(): number {
    return this.#uplink.link.roundTripMs + this.#inputSlackMs();
  }

  #inputTargetMs(nowMs: number): number {
    return this.#uplink.arrivalMs(nowMs) + this.#inputSlackMs();
  }

  #playheadTargetMs(nowMs: number): number {
    const slackMs = Math.max(this.#uplink.framePolicy.slackMs, this.#client.options.minSlackMs);
    return this.#uplink.departureMs(nowMs) - slackMs;
  }

  #wantedInputDelayMs(): number {
    return this.isLockstep
      ? 0
      : wantedInputDelayMs(this.#client.options, this.#leadMs(), this.#tickMs);
  }
}
