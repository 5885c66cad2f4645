// The half of a store that each thread with rooms loads.
import type { Game } from "../../../engine/game/contract.ts";
import type { Simulation } from "../../../engine/game/simulation.ts";
import { Recorder } from "../../record/recorder.ts";
import type { MatchLabel, SavedMatch } from "../store.ts";

/** Starts the record of a new match, whose `world` is at tick 0. */
export function startRecording(label: MatchLabel, epoch: number, world: Simulation): Recorder {
  return Recorder.begin(world, { ...label, epoch, startedAt: new Date().toISOString() });
}

/** Rebuilds the newest world in `saved`, and goes on recording it. Throws if it cannot. */
export function resumeRecording(
  game: Game,
  saved: SavedMatch,
): { world: Simulation; recorder: Recorder } {
  const recorder = Recorder.resume(game, saved.bytes);
  return { world: recorder.world, recorder };
}
