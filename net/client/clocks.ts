import { INPUT_WINDOW_MS } from "../protocol/limits.ts";
import { clamp } from "./clamp.ts";
import type { ClientContext } from "./context.ts";
import { JitterBuffer } from "./jitter_buffer.ts";
import { Targets } from "./targets.ts";
import { TimeSync, trim } from "./time_sync.ts";
import type { Timeline } from "./timeline.ts";
import type { Uplink } from "./uplink.ts";

/** A device that is over its budget cannot wait for a trim: its picture runs this much slower. */
const URGENT_SLOWING = 0.25;

/**
 * A session's three readings of the room's time. Input is sampled by the first. What is predicted is
 * shown behind that by the input delay, and what is not, by the jitter buffer's playhead.
 */
export class Clocks {
  readonly sync = new TimeSync();
  readonly tickMs: number;
  /** False for a spectator, who has no input to sample or to predict with. */
  readonly isPlayer: boolean;
  readonly #buffer = new JitterBuffer();
  readonly #targets: Targets;
  readonly #timeline: Timeline;
  readonly #client: Pick<ClientContext, "options" | "budget">;
  #inputDelayMs = 0;

  constructor(timeline: Timeline, uplink: Uplink, client: ClientContext) {
    this.tickMs = timeline.confirmed.runner.match.tickMs;
    this.isPlayer = uplink.ticket.seat !== undefined;
    this.#targets = new Targets(uplink, client);
    this.#timeline = timeline;
    this.#client = client;
  }

  get wantsRollback(): boolean {
    return this.#client.options.mode === "rollback" && this.isPlayer;
  }

  get isLockstep(): boolean {
    return !this.wantsRollback || this.#client.budget.state === "lockstep";
  }

  /** Whether the confirmed world is shown, and so goes at the jitter buffer's even pace. */
  get isPaced(): boolean {
    return this.isLockstep || this.#timeline.isPartial;
  }

  /** The time at which the player should see what is not predicted. */
  get pacedTicks(): number {
    return this.#buffer.playheadMs / this.tickMs;
  }

  /** The time at which the player should see what is. */
  get aheadTicks(): number {
    return this.#aheadMs / this.tickMs;
  }

  get inputDelayTicks(): number {
    return this.#inputDelayMs / this.tickMs;
  }

  /** How far the prediction is ordinarily ahead of the frames that are arriving. */
  get guessedTicks(): number {
    return Math.max(Math.ceil((this.#targets.leadMs - this.#inputDelayMs) / this.tickMs), 0);
  }

  /** How far ahead of them it may go. */
  get limitTicks(): number {
    return Math.round(this.#client.options.predictionLimitMs / this.tickMs);
  }

  /** How many ticks a rollback would replay with no budget. */
  get depthTicks(): number {
    return Math.max(this.#spanMs - this.#targets.chosenDelayMs, 0) / this.tickMs;
  }

  /** How long until the next tick is to be shown. With no frame to show, only a datagram can say. */
  get untilNextTickMs(): number {
    const { confirmed: { frames, tick }, shownTick } = this.#timeline, { tickMs } = this;
    const { playheadMs, rate } = this.#buffer, pacedMs = ((tick + 1) * tickMs - playheadMs) / rate;
    const aheadMs = ((shownTick + 1) * tickMs - this.#aheadMs) / this.sync.rate;
    return Math.min(
      this.isPaced && (pacedMs > 0 || frames.completeTo > tick) ? Math.max(pacedMs, 0) : Infinity,
      !this.isLockstep && aheadMs > 0 ? aheadMs : Infinity,
    );
  }

  /** Where the confirmed world should be, by the link alone: the clocks need not be running. */
  wantedTick(nowMs: number): number {
    const wantedMs = this.isPaced
      ? this.#targets.playheadMs(nowMs)
      : this.#targets.inputMs(nowMs) - this.#wantedInputDelayMs;
    return Math.min(Math.floor(wantedMs / this.tickMs), this.#timeline.confirmed.serverTick);
  }

  /** The input clock's tick in `aheadMs`, within the window that the server accepts. */
  sampledTick(aheadMs = 0): number {
    const lastTick = this.#timeline.confirmed.serverTick + INPUT_WINDOW_MS / this.tickMs;
    return Math.floor(Math.min((this.sync.clockMs + aheadMs) / this.tickMs, lastTick));
  }

  /** Sets them all to their targets. */
  start(nowMs: number): void {
    this.sync.jumpTo(this.#targets.inputMs(nowMs));
    this.#buffer.playheadMs = this.#targets.playheadMs(nowMs);
    this.#inputDelayMs = this.#wantedInputDelayMs;
  }

  /** Moves them on, and returns for how long the shown world stood still for want of frames. */
  advance(elapsedMs: number, nowMs: number): number {
    const { frames, tick } = this.#timeline.confirmed, { tickMs } = this;
    this.sync.advance(this.#targets.inputMs(nowMs), elapsedMs);
    if (!this.isLockstep) this.#trimInputDelay(elapsedMs);
    if (this.isPaced) {
      const missingMs = (frames.completeTo + 1) * tickMs;
      return this.#buffer.advance(this.#targets.playheadMs(nowMs), missingMs, elapsedMs);
    }
    const limitMs = (Math.max(frames.completeTo, tick) + this.limitTicks + 1) * tickMs;
    return clamp(this.#aheadMs - limitMs, 0, elapsedMs);
  }

  /** Rollback has given way in live play. The input clock runs on. */
  enterLockstep(nowMs: number): void {
    if (!this.#timeline.isPartial) this.#buffer.playheadMs = this.#targets.playheadMs(nowMs);
    this.#inputDelayMs = 0;
  }

  /** It is back. The picture goes on from where it is, and gains on the input clock by the trim. */
  leaveLockstep(): void {
    this.#inputDelayMs = this.sync.clockMs - this.#buffer.playheadMs;
  }

  /** A State has put the confirmed world at a later tick, so no clock may stay behind it. */
  keepUp(): void {
    const worldMs = this.#timeline.confirmed.tick * this.tickMs;
    if (this.isPaced) this.#buffer.playheadMs = Math.max(this.#buffer.playheadMs, worldMs);
    if (this.sync.clockMs < worldMs) this.sync.jumpTo(worldMs + this.#targets.leadMs);
  }

  /** The shown clock is the input clock less the delay, and the two together stay within the trim. */
  #trimInputDelay(elapsedMs: number): void {
    const slowerMs = (1 - this.sync.rate) * elapsedMs;
    const changeMs = -trim(this.#inputDelayMs - this.#wantedInputDelayMs, elapsedMs);
    this.#inputDelayMs += changeMs > 0 ? Math.max(changeMs - Math.max(slowerMs, 0), 0) : changeMs;
    const lackingMs = this.#budgetDelayMs - this.#inputDelayMs;
    this.#inputDelayMs += clamp(lackingMs, 0, URGENT_SLOWING * elapsedMs);
  }

  get #aheadMs(): number {
    const aheadMs = this.sync.clockMs - this.#inputDelayMs;
    return this.isPaced ? Math.max(aheadMs, this.#buffer.playheadMs) : aheadMs;
  }

  /** From the confirmed world to the input clock. */
  get #spanMs(): number {
    return this.#targets.leadMs + (this.#timeline.isPartial ? this.#targets.frameSlackMs : 0);
  }

  /** The input delay that makes a rollback as shallow as the budget wants it. */
  get #budgetDelayMs(): number {
    return this.#spanMs - this.#client.budget.maxDepthTicks * this.tickMs;
  }

  get #wantedInputDelayMs(): number {
    return this.isLockstep ? 0 : Math.max(this.#targets.chosenDelayMs, this.#budgetDelayMs);
  }
}
