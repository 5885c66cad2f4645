import type { Game } from "../../engine/game/contract.ts";
import type { Simulation } from "../../engine/game/simulation.ts";
import { Playhead } from "./playhead.ts";
import { ReplayError } from "./error.ts";
import { outcomeOf } from "./outcome.ts";
import type { Recording } from "./recording.ts";

/**
 * Plays all of a recording from tick 0, and throws a {@linkcode ReplayError} at the first frame,
 * checkpoint or result that is not what the game makes. Where the game threw on a frame, it plays
 * that frame too, and gives what the game threw. With `fromTick` it starts at the checkpoint before.
 */
export function verify(
  recording: Recording,
  game: Game,
  fromTick = 0,
): { thrown: unknown } | undefined {
  const playhead = new Playhead(recording, game), spare = new Playhead(recording, game);
  const { world } = playhead, { gaps, fault, result } = recording;
  playhead.seek(recording.checkpointBy(Math.max(fromTick, recording.firstTick))?.tick ?? 0);
  const gap = gaps.find(({ firstTick }) => firstTick > world.tick);
  do {
    const { tick } = world, checkpoint = recording.checkpointBy(tick);
    if (checkpoint?.tick === tick) {
      spare.load(checkpoint);
      playhead.expectHash(checkpoint.hash);
    }
    if (result?.tick === tick && resultJson(world) !== JSON.stringify(result.result)) {
      throw new ReplayError(`Tick ${tick} does not give the recorded result.`, { tick });
    }
    if (gap?.firstTick === tick + 1) {
      throw new ReplayError(
        `Ticks ${gap.firstTick} to ${gap.lastTick} were not recorded, so what follows them cannot ` +
          `be verified. Every hash before them agrees.`,
        { tick: gap.firstTick },
      );
    }
  } while (playhead.step());

  try {
    if (fault?.frame && !fault.overtime) playhead.play(Uint8Array.from(fault.frame));
  } catch (error) {
    const { cause } = error as ReplayError;
    if (cause === undefined) throw error;
    return { thrown: cause };
  }
}

/** The result of a world as a server reports it; `undefined` if the match is not finished. */
export function resultJson(world: Simulation): string | undefined {
  if (world.phase !== "finished") return undefined;
  try {
    return JSON.stringify(outcomeOf(world).result);
  } catch {
    return "null";
  }
}
