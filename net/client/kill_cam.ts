import type { Schema, World } from "../../engine/game/contract.ts";
import type { Frame } from "../../engine/game/frame.ts";
import type { MatchContext, Simulation } from "../../engine/game/simulation.ts";
import { checkMembers } from "../../engine/members.ts";
import { Emitter } from "./emitter.ts";
import type { ClientNotices } from "./notices.ts";
import type { Seated, Shown } from "./seated.ts";
import { type KeptTick, restoreTick, TickHistory } from "./tick_history.ts";

const MAX_SECONDS = 600;

/** How much a {@linkcode KillCam} keeps. */
export interface KillCamOptions {
  /** How far back it can play, up to 600. 5 by default. */
  readonly seconds?: number;
  /** If those seconds take more than this, it keeps fewer. 8,000,000 by default. */
  readonly maxBytes?: number;
}

/** What a {@linkcode KillCam} plays. */
export interface ClipOptions {
  /** How long the clip is, in the match's time. All that is kept by default. */
  readonly seconds?: number;
  /** Its last tick, such as an event's. By default, and at the latest, the newest confirmed one. */
  readonly toTick?: number;
  /** Seconds of the match for each second of the clock. 1 by default. */
  readonly speed?: number;
}

/** The ticks that are being played, and the two of them that are shown. */
interface Clip {
  readonly ticks: readonly KeptTick[];
  /** From 0 at the first of them. */
  place: number;
  /** The index of the one in `world`. */
  shown: number;
  world: Simulation;
  previous: Simulation;
  updatedMs: number | undefined;
}

/**
 * Keeps the last seconds of a client or an offline match, and plays them again while the match goes
 * on. A `View` draws it as it would a client. It shows what the server confirmed.
 *
 * ```ts
 * import { assertEquals } from "@std/assert";
 * import { defineGame, input, KillCam, OfflineMatch } from "@tickwire/tickwire";
 *
 * const game = defineGame({
 *   name: "example",
 *   version: 1,
 *   maxPlayers: 1,
 *   input: { fire: input.button() },
 *   step() {},
 * });
 * const match = new OfflineMatch(game), cam = new KillCam(match);
 * match.step(600);
 * cam.play({ seconds: 2, speed: 0.5 });
 * cam.update(0);
 * cam.update(1010);
 * assertEquals(cam.world!.tick, 511);
 * ```
 */
export class KillCam<T extends Schema = Schema> implements Shown<T> {
  readonly #emitter = new Emitter<ClientNotices>();
  readonly #stopListening: () => void;
  readonly #limits: Required<KillCamOptions>;
  #kept: { readonly match: MatchContext; readonly history: TickHistory } | undefined;
  /** The clip that is being played, or else the last, whose worlds serve the next. */
  #clip: Clip | undefined;
  #speed = 1;

  /** Starts to keep ticks, each at the cost of coding the world as a State. */
  constructor(source: Shown<T> & Pick<Seated<T>, "on">, options: KillCamOptions = {}) {
    checkMembers(options, { of: "the options of KillCam", names: ["seconds", "maxBytes"] }, true);
    const { seconds = 5, maxBytes = 8_000_000 } = options;
    this.#limits = {
      seconds: checked("seconds", seconds, MAX_SECONDS),
      maxBytes: checked("maxBytes", maxBytes),
    };
    this.#stopListening = source.on("tick", ({ world, frame, isPredicted }) => {
      if (!isPredicted) this.#keep(world as World as Simulation, frame);
    });
  }

  /** Whether a clip is being played. It stops by itself at its end. */
  get isPlaying(): boolean {
    return (this.#clip?.ticks.length ?? 0) > 0;
  }

  /** The tick to show, while a clip is being played. */
  get world(): World<T> | undefined {
    return this.isPlaying ? this.#clip!.world as World as World<T> : undefined;
  }

  /** The tick before it. */
  get previous(): World<T> | undefined {
    return this.isPlaying ? this.#clip!.previous as World as World<T> : undefined;
  }

  /** From 0 at `previous` to 1 at `world`. */
  get fraction(): number {
    return this.isPlaying ? this.#clip!.place - this.#clip!.shown + 1 : 1;
  }

  /** How fast the clip plays. It may be changed at any time, and 0 pauses. */
  get speed(): number {
    return this.#speed;
  }

  /** Throws unless it is a number from 0 up. */
  set speed(speed: number) {
    this.#speed = checked("speed", speed);
  }

  /** Starts a clip, in place of any other. False if too little of that stretch is kept. */
  play(options: ClipOptions = {}): boolean {
    checkMembers(
      options,
      { of: "the options of play", names: ["seconds", "toTick", "speed"] },
      true,
    );
    const { seconds = MAX_SECONDS, toTick = Number.MAX_SAFE_INTEGER, speed = 1 } = options;
    checked("seconds", seconds);
    checked("toTick", toTick);
    checked("speed", speed);
    const last = this.#kept?.history.atOrBefore(toTick);
    if (!last) return false;
    const { match, history } = this.#kept!, old = this.#clip;
    const ticks = history.between(last.tick - Math.round(seconds * 1000 / match.tickMs), last.tick);
    if (ticks.length < 2) return false;
    const [world, previous] = old?.world.match === match
      ? [old.world, old.previous]
      : [match.createWorld(), match.createWorld()];
    restoreTick(ticks[0], world);
    previous.copyFrom(world);
    this.#clip = { ticks, place: 0, shown: 0, world, previous, updatedMs: undefined };
    this.#speed = speed;
    return true;
  }

  /** Moves the clip on by a clock of the caller's, and raises the events that it passes. */
  update(nowMs: number): void {
    if (!this.isPlaying) return;
    const clip = this.#clip!, { ticks, shown: first } = clip, end = ticks.length - 1;
    // The last tick is what the clip is for, so however fast it plays, that has a frame of its own.
    if (clip.place === end) return this.stop();
    const elapsedMs = Math.max(nowMs - (clip.updatedMs ?? nowMs), 0);
    clip.updatedMs = nowMs;
    clip.place = Math.min(clip.place + this.#speed * elapsedMs / clip.world.match.tickMs, end);
    const shown = clip.shown = Math.ceil(clip.place);
    if (shown === first) return;
    [clip.world, clip.previous] = [clip.previous, clip.world];
    if (shown > first + 1) restoreTick(ticks[shown - 1], clip.previous);
    restoreTick(ticks[shown], clip.world);
    for (const event of ticks.slice(first + 1, shown + 1).flatMap(({ events = [] }) => events)) {
      // A listener may have ended the clip, or begun another.
      if (this.#clip!.ticks !== ticks) return;
      this.#emitter.emit("event", { ...event, stage: "confirmed", first: true, catchingUp: false });
    }
  }

  /** Ends the clip. It goes on keeping ticks. */
  stop(): void {
    if (this.#clip) this.#clip = { ...this.#clip, ticks: [] };
  }

  /** Adds a listener, as on a client. Only `event` is ever raised, as the clip comes to each. */
  on<K extends keyof ClientNotices<T>>(
    name: K,
    listener: (notice: ClientNotices<T>[K]) => void,
  ): () => void {
    return this.#emitter.on(name, listener as () => void);
  }

  /** Stops listening, and lets go of all that it kept. */
  close(): void {
    this.#stopListening();
    this.#kept = this.#clip = undefined;
  }

  /** Another match, or another epoch of this one, counts its ticks afresh. */
  #keep(world: Simulation, frame: Frame): void {
    const { match } = world, { seconds, maxBytes } = this.#limits;
    if (this.#kept?.match !== match) {
      const ticks = Math.round(seconds * 1000 / match.tickMs) + 1;
      this.#kept = { match, history: new TickHistory({ ticks, bytes: maxBytes }) };
    }
    this.#kept.history.overwrite(world, frame);
  }
}

function checked(name: string, value: number, max = Infinity): number {
  if (Number.isFinite(value) && value >= 0 && value <= max) return value;
  const range = max === Infinity ? "up" : `to ${max}`;
  throw new RangeError(`A KillCam's ${name} is a number from 0 ${range}, not ${value}.`);
}
