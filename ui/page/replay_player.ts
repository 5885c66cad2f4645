import type { Game, World } from "../../engine/game/contract.ts";
import { Emitter } from "../../net/client/emitter.ts";
import type { ClientNotices } from "../../net/client/notices.ts";
import type { Seated, Shown } from "../../net/client/seated.ts";
import { type Playback, Replay } from "../../net/record/replay.ts";

/** Of a longer gap between two frames only this much is played: a hidden tab pauses. */
const MAX_GAP_MS = 250;

/** Plays a replay by the caller's clock, to be drawn as a client is. */
export class ReplayPlayer implements Shown {
  readonly replay: Replay;
  fraction = 1;
  speed = 1;
  isPaused = false;
  readonly #playback: Playback;
  readonly #notices = new Emitter<ClientNotices>();
  #updatedMs: number | undefined;

  /** Throws a `ReplayError` unless `file` is a replay of `game`. So may the other methods. */
  constructor(file: Uint8Array, game: Game) {
    this.replay = Replay.open(file);
    this.#playback = this.replay.play(game);
  }

  readonly on: Seated["on"] = (name, listener) => this.#notices.on(name, listener);

  get world(): World {
    return this.#playback.world;
  }

  get previous(): World {
    return this.#playback.previous;
  }

  seek(tick: number): void {
    this.#playback.seek(tick);
    this.fraction = 1;
  }

  /** Pauses or goes on. At the end, it starts again. */
  toggle(): void {
    if (this.isPaused && this.world.tick === this.replay.lastTick) this.seek(0);
    this.isPaused = !this.isPaused;
  }

  update(nowMs: number): void {
    const gapMs = Math.min(nowMs - (this.#updatedMs ?? nowMs), MAX_GAP_MS);
    this.#updatedMs = nowMs;
    if (this.isPaused) return;
    this.fraction += gapMs * this.speed * this.replay.tickRate / 1000;
    for (; this.fraction > 1; this.fraction--) {
      if (!this.#playback.step()) {
        this.isPaused = true;
        this.fraction = 1;
        return;
      }
      for (const event of this.#playback.events()) {
        const notice = { ...event, stage: "confirmed", first: true, catchingUp: false } as const;
        this.#notices.emit("event", notice);
      }
    }
  }
}
