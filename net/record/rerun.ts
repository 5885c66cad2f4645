// Plays a replay's inputs under other rules. The players do not react to what then goes otherwise.
import type { Game } from "../../engine/game/contract.ts";
import { Match } from "../../engine/game/match.ts";
import { rulesOf } from "../../engine/game/rules.ts";
import type { Simulation } from "../../engine/game/simulation.ts";
import { Writer } from "../protocol/bits.ts";
import { AdaptedMatch } from "./adapted_match.ts";
import { concatBytes, readRecords, wrapRecord } from "./container.ts";
import { messageOf } from "./error.ts";
import { stackOf } from "./examiner.ts";
import {
  type ExaminedStint,
  FirstDifference,
  type RerunDifference,
  worldIn,
} from "./first_difference.ts";
import { readFrames } from "./frames.ts";
import { Recording } from "./recording.ts";
import { KIND, writeFrame } from "./records.ts";
import { resultJson } from "./verify.ts";

/** How one play of the match ended. */
export interface RunEnd {
  /** The last tick that it played. */
  lastTick: number;
  /** `null`, as is `result`, if it did not finish. */
  finishedTick: number | null;
  result: unknown;
  fault?: { tick: number; message: string; stack?: string };
}

/** What `replay rerun --json` prints. */
export interface RerunReport {
  /** Whether the worlds could be compared. */
  readonly compared: boolean;
  readonly difference: RerunDifference | null;
  readonly addedFields: readonly string[];
  readonly removedFields: readonly string[];
  readonly notes: readonly string[];
  readonly recorded: RunEnd;
  readonly rerun: RunEnd;
}

/**
 * `stints` show the recorded worlds. With none, only hashes and checkpoints can be compared. A frame
 * on which the game hung is played through `inTime`, which should throw if it hangs again.
 */
export async function rerun(
  file: Uint8Array,
  game: Game,
  stints: readonly ExaminedStint[],
  inTime = (step: () => void): void => step(),
): Promise<RerunReport> {
  const recording = new Recording(file), adapted = new AdaptedMatch(recording.match, rulesOf(game));
  const watch = new FirstDifference(recording, stints), { notes } = adapted;
  const outcome: RunEnd = { lastTick: 0, finishedTick: null, result: null };

  /** Runs the new rules up to `tick`, and notes how they end. It gives nothing if they throw. */
  function play(tick: number, act: () => Simulation): Simulation | undefined {
    try {
      const world = act();
      outcome.lastTick = tick;
      if (world.phase === "finished" && outcome.finishedTick === null) {
        outcome.finishedTick = tick;
        outcome.result = JSON.parse(resultJson(world)!);
      }
      return world;
    } catch (error) {
      outcome.fault = { tick, message: messageOf(error), stack: stackOf(error) };
    }
  }

  /** Puts `world` at the end of the gap that it has come to. False if that cannot be. */
  function cross(world: Simulation): boolean {
    const checkpoint = recording.checkpointAfter(world.tick)!, after = worldIn(checkpoint, world);
    const gap = `Ticks ${world.tick + 1} to ${checkpoint.tick} were not recorded`;
    notes.push(
      after
        ? `${gap}. The rerun goes on from the recorded world after them.`
        : `${gap}, and the world after them does not fit the new rules. The rerun ends there.`,
    );
    if (after) play(checkpoint.tick, () => (world.copyFrom(after), world));
    return after !== undefined;
  }

  async function run(world: Simulation): Promise<void> {
    await watch.see(world, recording.checkpointBy(0)?.hash ?? world.hash());
    for (const frame of readFrames(withFaultyFrame(recording, file))) {
      while (world.tick + 1 < frame.tick) if (!cross(world)) return;
      const step = (): void => world.advance(adapted.frameOf(frame));
      const hung = frame.tick > recording.lastTick && recording.fault?.overtime;
      if (!play(frame.tick, () => (hung ? inTime(step) : step(), world))) return;
      if (frame.tick <= recording.lastTick) await watch.see(world, frame.hash);
    }
    while (world.tick < recording.lastTick) if (!cross(world)) return;
  }

  const start = play(0, () => new Match(game, adapted.config).createWorld());
  if (start) await run(start);
  return {
    compared: watch.isComparable && start !== undefined,
    difference: watch.found ?? null,
    addedFields: watch.added,
    removedFields: watch.removed,
    notes,
    recorded: recordedOutcome(recording),
    rerun: outcome,
  };
}

function recordedOutcome({ lastTick, result, fault }: Recording): RunEnd {
  const end = { lastTick, finishedTick: result?.tick ?? null, result: result?.result ?? null };
  return fault ? { ...end, fault: { tick: fault.tick, message: fault.message } } : end;
}

/** The recording with one frame more: the one that the game threw on, which a fix must survive. */
function withFaultyFrame(recording: Recording, file: Uint8Array): Recording {
  const { fault } = recording, payload = new Writer();
  if (!fault?.frame) return recording;
  const { offset } = [...readRecords(file)].find(({ kind }) => kind === KIND.fault)!;
  writeFrame(payload, fault.tick, Uint8Array.from(fault.frame), 0);
  return new Recording(
    concatBytes([file.subarray(0, offset), wrapRecord(KIND.frames, payload.view())]),
  );
}
