// Reads a replay's frames without its game. A frame is coded against the seats and inputs of the
// tick before it, and against nothing else.
import { CommandFormat } from "../../engine/game/command_format.ts";
import { type Frame, FrameData } from "../../engine/game/frame.ts";
import { InputFormat } from "../../engine/game/input_format.ts";
import { Seating } from "../../engine/game/seating.ts";
import { decodeFrame } from "../protocol/frame_codec.ts";
import { messageOf, ReplayError } from "./error.ts";
import type { Recording } from "./recording.ts";
import type { Checkpoint, JsonRecords } from "./records.ts";

/** What a seat did on one tick. */
export interface RecordedInput {
  /** The index of the seat, which several players may have had in turn. */
  readonly seat: number;
  /** The id of its player. */
  readonly player: string;
  /** Whether the player's own input was missing, so that the server filled in. */
  readonly missed: boolean;
  /** Each input field as the small integer that travels: 0 is neutral. */
  readonly words: Readonly<Record<string, number>>;
}

/** One tick of a replay. */
export interface RecordedFrame extends Frame {
  /** The tick that this frame made, from 1. */
  readonly tick: number;
  /** The hash of the world after it. */
  readonly hash: number;
  /** An input for each seat that is taken. */
  readonly inputs: readonly RecordedInput[];
}

/** Someone who played in a recorded match. */
export interface RecordedPlayer {
  /** The index of the seat that the player had. */
  readonly seat: number;
  /** The player's id. */
  readonly id: string;
  /** The player's name. */
  readonly name: string;
  /** The first recorded tick on which the player had the seat. */
  readonly joinedTick: number;
  /** The first one on which the player no longer had it. */
  readonly leftTick: number | undefined;
}

/** Every frame of a recording, in order. */
export function* readFrames(recording: Recording): Generator<RecordedFrame, void> {
  const { input } = recording.match, ids: string[] = [];
  for (const { tick, hash, frame, seating } of walk(recording)) {
    for (const change of frame.changes) if (change.kind === "joined") ids[change.seat] = change.id;
    if (hash === undefined) continue;
    const inputs = [...seating.players].map(({ seat }) => ({
      seat,
      player: ids[seat],
      missed: frame.missed[seat] === 1,
      words: Object.fromEntries(
        input.map(({ name }, i) => [name, frame.inputs[seat * input.length + i]]),
      ),
    }));
    yield { tick, hash, changes: [...frame.changes], commands: [...frame.commands], inputs };
  }
}

/** Everyone who held a seat, in the order of joining. */
export function readPlayers(recording: Recording): RecordedPlayer[] {
  const players: RecordedPlayer[] = [], seated = new Map<number, { leftTick?: number }>();
  for (const { tick, frame } of walk(recording)) {
    for (const change of frame.changes) {
      const before = seated.get(change.seat);
      if (before && (change.kind === "left" || change.kind === "joined")) before.leftTick ??= tick;
      if (change.kind !== "joined") continue;
      const { seat, id, name } = change;
      const player = { seat, id, name, joinedTick: tick, leftTick: undefined };
      seated.set(seat, player);
      players.push(player);
    }
  }
  return players;
}

/** A frame and the seating that took it, both reused. With no hash, it stands for a whole gap. */
interface Step {
  readonly tick: number;
  readonly hash: number | undefined;
  readonly frame: FrameData;
  readonly seating: Seating;
}

function* walk(recording: Recording): Generator<Step, void> {
  const seating = emptySeating(recording.match), frame = new FrameData(seating.inputFormat);
  for (let tick = 1; tick <= recording.lastTick; tick++) {
    const recorded = recording.frameAt(tick);
    if (recorded) {
      try {
        decodeFrame(recorded.bytes, seating, frame);
      } catch (error) {
        const message = `Tick ${tick} has a frame that cannot be read: ${messageOf(error)}`;
        throw new ReplayError(message, { tick });
      }
    } else {
      const checkpoint = recording.checkpointAfter(tick - 1)!;
      bridge(seating, checkpoint, frame);
      tick = checkpoint.tick;
    }
    seating.advance(frame);
    yield { tick, hash: recorded?.hash, frame, seating };
  }
}

/** Fills `frame` so that it takes `seating` to the seats of `checkpoint`. */
function bridge(seating: Seating, checkpoint: Checkpoint, frame: FrameData): void {
  seating.repeatInto(frame);
  for (const { seat, id } of seating.players) {
    const stays = checkpoint.seats.some((other) => other.seat === seat && other.id === id);
    if (!stays) frame.changes.push({ kind: "left", seat });
  }
  for (const { seat, id, name, missed, words } of checkpoint.seats) {
    const isNew = seating.players.at(seat)?.id !== id;
    if (isNew) frame.changes.push({ kind: "joined", seat, id, name, data: "" });
    frame.missed[seat] = missed;
    frame.inputs.set(words, seat * words.length);
  }
}

function emptySeating({ seats, input, commands }: JsonRecords["match"]): Seating {
  try {
    return Seating.alone(new InputFormat(input, seats, new CommandFormat(commands)));
  } catch (error) {
    throw new ReplayError(`The replay declares an input that cannot be: ${messageOf(error)}`);
  }
}
