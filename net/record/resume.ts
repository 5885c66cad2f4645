import type { Game } from "../../engine/game/contract.ts";
import { Playhead } from "./playhead.ts";
import { Recorder } from "./recorder.ts";
import { Recording } from "./recording.ts";

/** Goes on from the last tick of `replay`. Throws a `ReplayError` if that cannot be reached. */
export function resumeRecorder(game: Game, replay: Uint8Array): Recorder {
  const recording = new Recording(replay), playhead = new Playhead(recording, game);
  playhead.seek(recording.lastTick);
  return new Recorder(playhead.world, { hasResult: recording.result !== undefined });
}
