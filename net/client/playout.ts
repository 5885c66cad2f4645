import { INPUT_WINDOW_MS } from "../protocol/limits.ts";
import type { StatePart } from "../protocol/server_messages.ts";
import { fastForwardRatio, isBehind } from "./catch_up.ts";
import { clamp } from "./clamp.ts";
import type { ClientContext } from "./context.ts";
import { JitterBuffer } from "./jitter_buffer.ts";
import { Targets } from "./targets.ts";
import { TimeSync, trim } from "./time_sync.ts";
import type { Timeline } from "./timeline.ts";
import type { Uplink } from "./uplink.ts";

/** After a pause of the caller's, one drawn frame still fast-forwards only by this much time. */
const MAX_FRAME_MS = 100;
/** Fast-forward goes this fast even with no time left, or a heavy world would never catch up. */
const LEAST_RATIO = 2;
/** A device that is over its budget cannot wait for a trim: its picture runs this much slower. */
const URGENT_SLOWING = 0.25;

/** Moves one session's timeline through time: it samples input, and picks the tick to show. */
export class Playout {
  /** How far the drawing should be from the previous tick to the shown one. */
  fraction = 1;
  /** The same for what is predicted, where that is only a part. */
  predictedFraction = 1;
  readonly sync = new TimeSync();
  readonly #buffer = new JitterBuffer();
  readonly #targets: Targets;
  readonly #timeline: Timeline;
  readonly #uplink: Uplink;
  readonly #client: ClientContext;
  readonly #tickMs: number;
  #inputDelayMs = 0;
  /** Ticks that fast-forward has earned and not yet played. */
  #creditTicks = 0;

  constructor(timeline: Timeline, uplink: Uplink, client: ClientContext) {
    this.#targets = new Targets(uplink, client);
    this.#timeline = timeline;
    this.#uplink = uplink;
    this.#client = client;
    this.#tickMs = timeline.confirmed.runner.match.tickMs;
  }

  get isLockstep(): boolean {
    return !this.#wantsRollback || this.#client.budget.state === "lockstep";
  }

  /** Whether the confirmed world is shown, and so goes at the jitter buffer's even pace. */
  get #isPaced(): boolean {
    return this.isLockstep || this.#timeline.isPartial;
  }

  /** A spectator has no input to predict with. */
  get #wantsRollback(): boolean {
    return this.#client.options.mode === "rollback" && this.#isPlayer;
  }

  get #isPlayer(): boolean {
    return this.#uplink.ticket.seat !== undefined;
  }

  get leadTicks(): number {
    const { serverTick } = this.#timeline.confirmed;
    return this.#isPlayer ? this.#client.party.newestTick - serverTick : 0;
  }

  get bufferTicks(): number {
    const { frames, tick } = this.#timeline.confirmed;
    return this.#isPaced ? Math.max(frames.newestTick - tick, 0) : 0;
  }

  get inputDelayTicks(): number {
    return this.#inputDelayMs / this.#tickMs;
  }

  /** Whether the clocks can be set, and the world is near enough to the present for live play. */
  isReady(wasLive: boolean, nowMs: number): boolean {
    return this.#uplink.link.hasFeedback && !this.#timeline.confirmed.needsState &&
      !isBehind(this.backlogMs(nowMs), this.#tickMs, wasLive);
  }

  /** How far the confirmed world is behind where it should be. */
  backlogMs(nowMs: number): number {
    return (this.#wantedTick(nowMs) - this.#timeline.confirmed.tick) * this.#tickMs;
  }

  /** Plays some of a backlog. */
  catchUp(elapsedMs: number, nowMs: number, hasTime?: () => boolean): void {
    const { tick } = this.#timeline.confirmed, wantedTick = this.#wantedTick(nowMs);
    this.fraction = this.predictedFraction = 1;
    if (this.#client.options.catchUp === "jump") {
      return this.#timeline.confirmTo(wantedTick, nowMs, true);
    }
    const passedTicks = Math.min(elapsedMs, MAX_FRAME_MS) / this.#tickMs;
    this.#creditTicks += fastForwardRatio(this.backlogMs(nowMs)) * passedTicks;
    const ticks = Math.floor(this.#creditTicks), lastTick = Math.min(tick + ticks, wantedTick);
    this.#creditTicks -= ticks;
    const owedTick = tick + Math.round(LEAST_RATIO * passedTicks), { confirmed } = this.#timeline;
    this.#timeline.confirmTo(
      lastTick,
      nowMs,
      true,
      hasTime && (() => confirmed.tick < owedTick || hasTime()),
    );
  }

  /** Sets the clocks for live play, from here. */
  start(nowMs: number): void {
    const timeline = this.#timeline, { party } = this.#client;
    timeline.restart(!this.isLockstep);
    this.sync.jumpTo(this.#targets.inputMs(nowMs));
    this.#buffer.playheadMs = this.#targets.playheadMs(nowMs);
    this.#inputDelayMs = this.#wantedInputDelayMs();
    party.seenTick = party.predictedTick = undefined;
    for (const { inputs } of party.members) inputs.dropPresses();
    const firstTick = this.#isPlayer ? this.#sampledTick() : timeline.confirmed.tick + 1;
    timeline.countFromTick = Math.min(timeline.countFromTick, firstTick);
    if (this.#isPlayer) party.sample(firstTick, firstTick, nowMs);
  }

  /** Moves the clocks on, and returns for how long the shown world stood still for want of frames. */
  advanceClocks(elapsedMs: number, nowMs: number): number {
    const { frames, tick } = this.#timeline.confirmed, tickMs = this.#tickMs;
    this.sync.advance(this.#targets.inputMs(nowMs), elapsedMs);
    if (!this.isLockstep) this.#trimInputDelay(elapsedMs);
    if (this.#isPaced) {
      const missingMs = (frames.completeTo + 1) * tickMs;
      return this.#buffer.advance(this.#targets.playheadMs(nowMs), missingMs, elapsedMs);
    }
    const limitMs = (Math.max(frames.completeTo, tick) + this.#limitTicks() + 1) * tickMs;
    return clamp(this.#aheadMs - limitMs, 0, elapsedMs);
  }

  /** Adds a stretch of live play to the sums behind the client's means. */
  measure(elapsedMs: number): void {
    const { totals } = this.#client, { inputPolicy, ack, link } = this.#uplink;
    totals.liveMs += elapsedMs;
    totals.leadSum += this.leadTicks * elapsedMs;
    totals.bufferSum += this.bufferTicks * elapsedMs;
    totals.inputRedundancySum += inputPolicy.k * elapsedMs;
    totals.frameRedundancySum += ack!.frameRedundancy * elapsedMs;
    totals.lossUpSum += link.outbound.recentLoss * elapsedMs;
    totals.lossDownSum += link.inbound.recentLoss * elapsedMs;
  }

  /** Samples input up to the clock. */
  sample(nowMs: number): void {
    if (!this.#isPlayer) return;
    const { serverTick, tick, frames } = this.#timeline.confirmed, { party, budget } = this.#client;
    // No control can change while a slow step runs, so a tick that falls in it need not wait.
    const isStepDue = this.#isPaced && frames.completeTo > tick &&
      this.#buffer.playheadMs >= (tick + 1) * this.#tickMs;
    const aheadMs = isStepDue && budget.costs.areSlow ? budget.costs.confirmedMs : 0;
    party.sample(serverTick + 1, this.#sampledTick(aheadMs), nowMs);
  }

  /** Steps the worlds up to the clocks. */
  show(elapsedMs: number, nowMs: number): void {
    if (this.#client.budget.costs.update(nowMs)) this.#keepBudget(nowMs);
    const timeline = this.#timeline, { confirmed } = timeline, { party } = this.#client;
    const pacedTicks = this.#buffer.playheadMs / this.#tickMs,
      aheadTicks = this.#aheadMs / this.#tickMs;
    const lastTick = this.#isPaced
      ? Math.min(Math.floor(pacedTicks), confirmed.tick + this.#stepsAtOnce(elapsedMs))
      : Math.max(Math.floor(aheadTicks), timeline.shownTick);
    timeline.confirmTo(lastTick, nowMs, false);
    this.#predictTo(Math.floor(aheadTicks));
    const { prediction, shownTick } = timeline, isPaced = this.#isPaced;
    this.predictedFraction = clamp(aheadTicks - shownTick, 0, 1);
    this.fraction = isPaced ? clamp(pacedTicks - confirmed.tick, 0, 1) : this.predictedFraction;
    party.seenTick = isPaced ? confirmed.tick - 1 + this.fraction : undefined;
    party.predictedTick = prediction && shownTick - 1 + this.predictedFraction;
  }

  /** Takes a part of a State. */
  receiveState(part: StatePart, isLive: boolean, nowMs: number): void {
    const timeline = this.#timeline, isWanted = this.#wantsState(part.tick, isLive);
    const bytes = timeline.assemble(part, isWanted);
    if (!bytes) return;
    // The ticks that a State skips have no events, so the frames at hand go first.
    if (isLive) timeline.confirmTo(part.tick, nowMs, false);
    timeline.replace(part.tick, bytes);
    if (isLive) this.#keepUp();
  }

  /** The shown clock is the input clock less the delay, and the two together stay within the trim. */
  #trimInputDelay(elapsedMs: number): void {
    const slowerMs = (1 - this.sync.rate) * elapsedMs;
    const changeMs = -trim(this.#inputDelayMs - this.#wantedInputDelayMs(), elapsedMs);
    this.#inputDelayMs += changeMs > 0 ? Math.max(changeMs - Math.max(slowerMs, 0), 0) : changeMs;
    const lackingMs = this.#targets.budgetDelayMs(this.#spanMs()) - this.#inputDelayMs;
    this.#inputDelayMs += clamp(lackingMs, 0, URGENT_SLOWING * elapsedMs);
  }

  #predictTo(tick: number): void {
    const timeline = this.#timeline, { prediction, confirmed, isPartial } = timeline;
    if (!prediction) return;
    const { predictor } = prediction, isStrict = this.#client.options.remoteHold === "strict";
    const waitingTicks = isPartial ? Math.max(confirmed.frames.completeTo - confirmed.tick, 0) : 0;
    const leadTicks = Math.ceil((this.#targets.leadMs - this.#inputDelayMs) / this.#tickMs);
    predictor.holdTicks = this.#uplink.ticket.holdTicks;
    predictor.leadTicks = waitingTicks + (isStrict ? 0 : Math.max(leadTicks, 0));
    timeline.predictTo(Math.min(tick, confirmed.tick + waitingTicks + this.#limitTicks()));
  }

  /** A slow device makes up for a stall a step at a time, and sends its inputs in between. */
  #stepsAtOnce(elapsedMs: number): number {
    const steps = Math.max(this.#tickMs, elapsedMs) / this.#client.budget.costs.confirmedMs;
    return Math.max(Math.floor(steps), 1);
  }

  /** Changes between rollback and lockstep as the budget says. The input clock runs on. */
  #keepBudget(nowMs: number): void {
    const { budget, notices, options: { stepBudget: share } } = this.#client;
    const { state } = budget, wasLockstep = this.isLockstep, tickMs = this.#tickMs;
    const depthTicks = Math.max(this.#spanMs() - this.#targets.chosenDelayMs, 0) / tickMs;
    if (share === "off" || !this.#wantsRollback) budget.lift();
    else budget.review({ share, tickMs, depthTicks }, nowMs);
    if (this.isLockstep && !wasLockstep) {
      if (!this.#timeline.isPartial) this.#buffer.playheadMs = this.#targets.playheadMs(nowMs);
      this.#inputDelayMs = 0;
      this.#timeline.abandonPrediction();
    } else if (wasLockstep && !this.isLockstep) {
      // The picture goes on from where it is, and gains on the input clock by the trim.
      this.#inputDelayMs = this.sync.clockMs - this.#buffer.playheadMs;
      this.#timeline.beginPrediction();
    }
    if (budget.state !== state) notices.emit("budget", budget.report);
  }

  #wantsState(tick: number, isLive: boolean): boolean {
    const { needsState, mismatchTick, frames } = this.#timeline.confirmed;
    if (needsState || mismatchTick > 0) return true;
    // It would skip ticks that are waiting to be shown.
    if (isLive && this.#isPaced) return false;
    const missing = tick - frames.completeTo;
    if (missing <= 0) return isLive && tick * this.#tickMs <= this.#aheadMs;
    // A short gap is about to be filled by the frames' copies.
    return missing > (this.#uplink.ack?.frameRedundancy ?? 0);
  }

  /** A State has put the confirmed world at a later tick, so no clock may stay behind it. */
  #keepUp(): void {
    const worldMs = this.#timeline.confirmed.tick * this.#tickMs;
    if (this.#isPaced) this.#buffer.playheadMs = Math.max(this.#buffer.playheadMs, worldMs);
    if (this.sync.clockMs < worldMs) this.sync.jumpTo(worldMs + this.#targets.leadMs);
  }

  /** How long until the next tick is to be shown. With no frame to show, only a datagram can say. */
  get untilNextTickMs(): number {
    const { confirmed: { frames, tick }, shownTick } = this.#timeline, tickMs = this.#tickMs;
    const { playheadMs, rate } = this.#buffer, pacedMs = ((tick + 1) * tickMs - playheadMs) / rate;
    const aheadMs = ((shownTick + 1) * tickMs - this.#aheadMs) / this.sync.rate;
    return Math.min(
      this.#isPaced && (pacedMs > 0 || frames.completeTo > tick) ? Math.max(pacedMs, 0) : Infinity,
      !this.isLockstep && aheadMs > 0 ? aheadMs : Infinity,
    );
  }

  /** The room's time at which the player should see what is predicted. */
  get #aheadMs(): number {
    const aheadMs = this.sync.clockMs - this.#inputDelayMs;
    return this.#isPaced ? Math.max(aheadMs, this.#buffer.playheadMs) : aheadMs;
  }

  #wantedTick(nowMs: number): number {
    const wantedMs = this.#isPaced
      ? this.#targets.playheadMs(nowMs)
      : this.#targets.inputMs(nowMs) - this.#wantedInputDelayMs();
    return Math.min(Math.floor(wantedMs / this.#tickMs), this.#timeline.confirmed.serverTick);
  }

  /** The clock's tick, within the window that the server accepts. */
  #sampledTick(aheadMs = 0): number {
    const lastTick = this.#timeline.confirmed.serverTick + INPUT_WINDOW_MS / this.#tickMs;
    return Math.floor(Math.min((this.sync.clockMs + aheadMs) / this.#tickMs, lastTick));
  }

  #limitTicks(): number {
    return Math.round(this.#client.options.predictionLimitMs / this.#tickMs);
  }

  /** From the confirmed world to the input clock. */
  #spanMs(): number {
    return this.#targets.leadMs + (this.#timeline.isPartial ? this.#targets.frameSlackMs : 0);
  }

  #wantedInputDelayMs(): number {
    const targets = this.#targets;
    return this.isLockstep
      ? 0
      : Math.max(targets.chosenDelayMs, targets.budgetDelayMs(this.#spanMs()));
  }
}
