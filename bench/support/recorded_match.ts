import type { Game } from "../../engine/game/contract.ts";
import type { FrameData } from "../../engine/game/frame.ts";
import { LocalPlay } from "../../engine/game/local_play.ts";
import { Match } from "../../engine/game/match.ts";
import type { Settings } from "../../engine/game/settings.ts";
import type { Simulation } from "../../engine/game/simulation.ts";

/** Two minutes at 60 Hz: several rounds of the arena, with their kills and respawns. */
export const RECORDED_TICKS = 7200;
/** The bots have joined by this tick. */
const FIRST_TICK = 10;

/** A match of bots, recorded once and then replayed round and round, with no bot running. */
export class RecordedMatch {
  /** The world that the replay is in. */
  readonly world: Simulation;
  readonly #start: Simulation;
  readonly #frames: FrameData[] = [];
  readonly #hashes = new Int32Array(RECORDED_TICKS);

  constructor(game: Game, players: number, settings: Settings = {}) {
    const match = new Match(game, { seed: 1, settings }), play = new LocalPlay(match);
    for (let i = 0; i < players; i++) play.addBot();
    while (play.world.tick < FIRST_TICK) play.step();
    this.world = match.createWorld();
    this.world.copyFrom(play.world);
    this.#start = match.createWorld();
    this.#start.copyFrom(play.world);
    for (let i = 0; i < RECORDED_TICKS; i++) {
      play.step();
      this.#frames.push(copyOf(play.frame, match));
      this.#hashes[i] = play.world.hash();
    }
  }

  /** The frame that follows {@linkcode world}. At the recording's end, it rewinds first. */
  nextFrame(): FrameData {
    if (this.world.tick === FIRST_TICK + RECORDED_TICKS) this.world.copyFrom(this.#start);
    return this.#frames[this.world.tick - FIRST_TICK];
  }

  /** Replays one tick. */
  step(): void {
    this.world.advance(this.nextFrame());
  }

  /** Replays one tick and hashes the world. Throws unless that is the recorded hash. */
  tick(): void {
    const { world } = this;
    this.step();
    if (world.hash() !== this.#hashes[world.tick - FIRST_TICK - 1]) {
      throw new Error(`The replay left the recording on tick ${world.tick}.`);
    }
  }

  /** Replays as many ticks as were recorded, with their hashes. */
  lap(): void {
    for (let i = 0; i < RECORDED_TICKS; i++) this.tick();
  }
}

function copyOf(frame: FrameData, { rules }: Match): FrameData {
  const copy = rules.createFrame();
  copy.changes.push(...frame.changes);
  copy.commands.push(...frame.commands);
  copy.inputs.set(frame.inputs);
  return copy;
}
