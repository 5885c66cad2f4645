import type { StatePart } from "../protocol/server_messages.ts";
import { fastForwardRatio, isBehind } from "./catch_up.ts";
import { clamp } from "./clamp.ts";
import { Clocks } from "./clocks.ts";
import type { ClientContext } from "./context.ts";
import type { Timeline } from "./timeline.ts";
import type { Uplink } from "./uplink.ts";

/** After a pause of the caller's, one drawn frame still fast-forwards only by this much time. */
const MAX_FRAME_MS = 100;
/** Fast-forward goes this fast even with no time left, or a heavy world would never catch up. */
const LEAST_RATIO = 2;

/** Moves one session's timeline by its clocks: it samples input, and steps to the tick to show. */
export class Playout {
  /** How far the drawing should be from the previous tick to the shown one. */
  fraction = 1;
  /** The same for what is predicted, where that is only a part. */
  predictedFraction = 1;
  readonly clocks: Clocks;
  readonly #timeline: Timeline;
  readonly #uplink: Uplink;
  readonly #client: ClientContext;
  /** Ticks that fast-forward has earned and not yet played. */
  #creditTicks = 0;

  constructor(timeline: Timeline, uplink: Uplink, client: ClientContext) {
    this.clocks = new Clocks(timeline, uplink, client);
    this.#timeline = timeline;
    this.#uplink = uplink;
    this.#client = client;
  }

  get leadTicks(): number {
    const { serverTick } = this.#timeline.confirmed;
    return this.clocks.isPlayer ? this.#client.party.newestTick - serverTick : 0;
  }

  get bufferTicks(): number {
    const { frames, tick } = this.#timeline.confirmed;
    return this.clocks.isPaced ? Math.max(frames.newestTick - tick, 0) : 0;
  }

  /** Whether the clocks can be set, and the world is near enough to the present for live play. */
  isReady(wasLive: boolean, nowMs: number): boolean {
    return this.#uplink.link.hasFeedback && !this.#timeline.confirmed.needsState &&
      !isBehind(this.backlogMs(nowMs), this.clocks.tickMs, wasLive);
  }

  /** How far the confirmed world is behind where it should be. */
  backlogMs(nowMs: number): number {
    return (this.clocks.wantedTick(nowMs) - this.#timeline.confirmed.tick) * this.clocks.tickMs;
  }

  /** Plays some of a backlog. */
  catchUp(elapsedMs: number, nowMs: number, hasTime?: () => boolean): void {
    const { tick } = this.#timeline.confirmed, wantedTick = this.clocks.wantedTick(nowMs);
    this.fraction = this.predictedFraction = 1;
    if (this.#client.options.catchUp === "jump") {
      return this.#timeline.confirmTo(wantedTick, nowMs, true);
    }
    const passedTicks = Math.min(elapsedMs, MAX_FRAME_MS) / this.clocks.tickMs;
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

  /** Starts live play, from here. */
  start(nowMs: number): void {
    const timeline = this.#timeline, { clocks } = this, { party } = this.#client;
    timeline.restart(!clocks.isLockstep);
    clocks.start(nowMs);
    party.seenTick = party.predictedTick = undefined;
    for (const { inputs } of party.members) inputs.dropPresses();
    const firstTick = clocks.isPlayer ? clocks.sampledTick() : timeline.confirmed.tick + 1;
    timeline.countFromTick = Math.min(timeline.countFromTick, firstTick);
    if (clocks.isPlayer) party.sample(firstTick, firstTick, nowMs);
  }

  /** Samples input up to the clock. */
  sample(nowMs: number): void {
    const { clocks } = this, { party, budget: { costs } } = this.#client;
    if (!clocks.isPlayer) return;
    const { serverTick, tick, frames } = this.#timeline.confirmed;
    // No control can change while a slow step runs, so a tick that falls in it need not wait.
    const isStepDue = clocks.isPaced && frames.completeTo > tick && clocks.pacedTicks >= tick + 1;
    const aheadMs = isStepDue && costs.areSlow ? costs.confirmedMs : 0;
    party.sample(serverTick + 1, clocks.sampledTick(aheadMs), nowMs);
  }

  /** Steps the worlds up to the clocks. */
  show(elapsedMs: number, nowMs: number): void {
    const timeline = this.#timeline, { confirmed } = timeline, { clocks } = this;
    const { party, budget, totals } = this.#client;
    const dueTick = clocks.isPaced
      ? clocks.pacedTicks
      : Math.max(clocks.aheadTicks, timeline.shownTick);
    timeline.confirmTo(this.#reachedTick(confirmed.tick, dueTick, elapsedMs), nowMs, false);
    if (budget.costs.update(nowMs)) this.#keepBudget(nowMs);
    const { pacedTicks, aheadTicks, isPaced } = clocks;
    // A client that comes in by a State alone has yet to time a step.
    if (totals.steps === 0) this.#predictTo(Math.min(confirmed.tick + 1, Math.floor(aheadTicks)));
    this.#predictTo(this.#reachedTick(timeline.shownTick, aheadTicks, elapsedMs));
    const { prediction, shownTick } = timeline;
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
    if (isLive) this.clocks.keepUp();
  }

  /** How far a world gets in one turn. A slow device makes up a gap in parts, and sends in between. */
  #reachedTick(tick: number, dueTick: number, elapsedMs: number): number {
    const { latestMs, confirmedMs } = this.#client.budget.costs;
    const steps = Math.max(this.clocks.tickMs, elapsedMs) / Math.max(latestMs, confirmedMs);
    return Math.floor(Math.min(dueTick, tick + Math.max(steps, 1)));
  }

  #predictTo(tick: number): void {
    const timeline = this.#timeline, { prediction, confirmed, isPartial } = timeline;
    if (!prediction) return;
    const { predictor } = prediction, isStrict = this.#client.options.remoteHold === "strict";
    const waitingTicks = isPartial ? Math.max(confirmed.frames.completeTo - confirmed.tick, 0) : 0;
    predictor.holdTicks = this.#uplink.ticket.holdTicks;
    predictor.leadTicks = waitingTicks + (isStrict ? 0 : this.clocks.guessedTicks);
    timeline.predictTo(Math.min(tick, confirmed.tick + waitingTicks + this.clocks.limitTicks));
  }

  /** Changes between rollback and lockstep as the budget says. */
  #keepBudget(nowMs: number): void {
    const { budget, notices, options: { stepBudget: share } } = this.#client, { state } = budget;
    const { clocks } = this, { isLockstep: wasLockstep, tickMs, depthTicks } = clocks;
    if (share === "off" || !clocks.wantsRollback) budget.lift();
    else budget.review({ share, tickMs, depthTicks }, nowMs);
    if (clocks.isLockstep && !wasLockstep) {
      clocks.enterLockstep(nowMs);
      this.#timeline.abandonPrediction();
    } else if (wasLockstep && !clocks.isLockstep) {
      clocks.leaveLockstep();
      this.#timeline.beginPrediction();
    }
    if (budget.state !== state) notices.emit("budget", budget.report);
  }

  #wantsState(tick: number, isLive: boolean): boolean {
    const { needsState, mismatchTick, frames } = this.#timeline.confirmed;
    if (needsState || mismatchTick > 0) return true;
    // It would skip ticks that are waiting to be shown.
    if (isLive && this.clocks.isPaced) return false;
    const missing = tick - frames.completeTo;
    if (missing <= 0) return isLive && tick <= this.clocks.aheadTicks;
    // A short gap is about to be filled by the frames' copies.
    return missing > (this.#uplink.ack?.frameRedundancy ?? 0);
  }
}
