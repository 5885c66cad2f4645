import type { Game, World } from "../../engine/game/contract.ts";
import { rulesOf } from "../../engine/game/rules.ts";
import { clamp } from "../../net/client/clamp.ts";
import { Emitter } from "../../net/client/emitter.ts";
import type { ClientNotices } from "../../net/client/notices.ts";
import type { Seated, Shown } from "../../net/client/seated.ts";
import { ReplayError } from "../../net/record/error.ts";
import type { SidedPlayback } from "../../net/record/playback.ts";
import type { Replay } from "../../net/record/replay.ts";
import type { InspectedTick, Scrubber } from "../inspector/scrubber.ts";
import { FrameIndex } from "./frame_index.ts";

/** The speeds on offer, as multiples of real time. */
export const SPEEDS: readonly number[] = [0.25, 0.5, 1, 2, 4, 8];
/** Of a longer gap between two frames only this much is played: a hidden tab pauses. */
const MAX_GAP_MS = 250;

/** Plays a replay by the caller's clock, to be drawn as a client is. */
export class ReplayPlayer implements Shown, Scrubber {
  readonly replay: Replay;
  readonly firstTick = 0;
  fraction = 1;
  speed = 1;
  isPaused = false;
  /** Why the last move stopped short, at the last tick that is as recorded. The next clears it. */
  failure: ReplayError | undefined;
  /** Whether the game has views, so that what is shown depends on the seat. */
  readonly hasViews: boolean;
  readonly #game: Game;
  #playback: SidedPlayback;
  readonly #frames: FrameIndex;
  readonly #notices = new Emitter<ClientNotices>();
  #inspected: InspectedTick | undefined;
  #updatedMs: number | undefined;

  /** Throws a `ReplayError` unless `replay` is of `game`. */
  constructor(replay: Replay, game: Game) {
    this.replay = replay;
    this.hasViews = rulesOf(game).views !== undefined;
    this.#game = game;
    this.#playback = replay.play(game);
    this.#frames = new FrameIndex(replay);
  }

  readonly on: Seated["on"] = (name, listener) => this.#notices.on(name, listener);

  get world(): World {
    return this.#playback.world;
  }

  get previous(): World {
    return this.#playback.previous;
  }

  get tick(): number {
    return this.world.tick;
  }

  get lastTick(): number {
    return this.replay.lastTick;
  }

  get tickRate(): number {
    return this.replay.tickRate;
  }

  /** Stops on a whole tick, so that the picture is of the numbers that the inspector shows. */
  pause(): void {
    this.isPaused = true;
    this.fraction = 1;
  }

  /** At the end, it starts again. */
  resume(): void {
    if (this.tick === this.lastTick) this.seek(0);
    this.isPaused = false;
  }

  seek(wanted: number): void {
    let tick = clamp(wanted, 0, this.lastTick);
    // A gap's last tick has a world, from the checkpoint that ends it.
    const gap = this.replay.gaps.find((gap) => gap.firstTick <= tick && tick < gap.lastTick);
    if (gap) tick = tick < this.tick ? gap.firstTick - 1 : gap.lastTick;
    this.fraction = 1;
    this.#move(() => this.#reach(tick));
  }

  /** Goes on from this tick with what the player in `seat` saw, or with `undefined` everything. */
  watchAs(seat: number | undefined): void {
    const { replay, tick } = this, game = this.#game;
    this.#move(() => {
      this.#playback = seat === undefined ? replay.play(game) : replay.playAs(game, seat);
      this.#reach(tick);
    });
  }

  /** Goes up or down the {@linkcode SPEEDS}. */
  shiftSpeed(steps: number): void {
    this.speed = SPEEDS[clamp(SPEEDS.indexOf(this.speed) + steps, 0, SPEEDS.length - 1)];
  }

  read(): InspectedTick {
    const { world, previous, tick } = this, { seenFrame } = this.#playback;
    const frame = this.#frames.at(tick);
    return this.#inspected ??= {
      confirmed: {
        world,
        previous: previous.tick === tick - 1 ? previous : undefined,
        frame: frame && (seenFrame ?? frame),
        events: this.#playback.events(),
      },
    };
  }

  update(nowMs: number): void {
    const gapMs = Math.min(nowMs - (this.#updatedMs ?? nowMs), MAX_GAP_MS);
    this.#updatedMs = nowMs;
    if (this.isPaused) return;
    this.fraction += gapMs * this.speed * this.tickRate / 1000;
    while (this.fraction > 1) {
      if (this.tick === this.lastTick) return this.pause();
      this.fraction--;
      this.#move(() => this.#playback.step());
      if (this.failure) return;
      for (const event of this.#playback.events()) {
        const notice = { ...event, stage: "confirmed", first: true, catchingUp: false } as const;
        this.#notices.emit("event", notice);
      }
    }
  }

  /** The last tick is stepped, since a seek emits no events. */
  #reach(tick: number): void {
    if (this.tick !== tick - 1) this.#playback.seek(tick - 1);
    if (this.tick < tick) this.#playback.step();
  }

  #move(move: () => void): void {
    const from = this.tick;
    this.failure = undefined;
    this.#inspected = undefined;
    try {
      move();
    } catch (error) {
      if (!(error instanceof ReplayError)) throw error;
      this.failure = error;
      this.pause();
      this.#recover([(error.tick ?? 0) - 1, from, 0]);
    }
  }

  /** A failure leaves the world half made, so it goes to the first of `ticks` that plays. */
  #recover(ticks: number[]): void {
    for (const tick of ticks) {
      try {
        return this.#playback.seek(tick);
      } catch (error) {
        if (!(error instanceof ReplayError)) throw error;
      }
    }
  }
}
