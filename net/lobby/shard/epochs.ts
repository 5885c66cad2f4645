// The two ways in which a match comes to run on a shard. Both call the game, under its time limit.
import { Match } from "../../../engine/game/match.ts";
import type { LocalSeat } from "../../../engine/game/local_seat.ts";
import type { Rules } from "../../../engine/game/rules.ts";
import { Savepoint } from "../../../engine/game/savepoint.ts";
import type { Simulation } from "../../../engine/game/simulation.ts";
import type { Slices } from "../../protocol/slices.ts";
import { Playhead } from "../../record/playhead.ts";
import { Recorder } from "../../record/recorder.ts";
import { Recording } from "../../record/recording.ts";
import type { JsonRecords } from "../../record/records.ts";
import type { MatchLabel } from "../listing.ts";
import type { SavedMatch } from "../store.ts";
import { randomSecret, type System } from "../system.ts";
import { houseBots, isHouseBot } from "./house_bots.ts";
import type { Opening, ShardConfig } from "./messages.ts";
import type { TimeLimit } from "./time_limit.ts";

/** A restore plays ticks again for this long under one call of the watchdog. */
const SLICE_MS = 8;
const SETUP = "level or setup";

/** A match, ready to run for one epoch. */
export interface MatchEpoch extends Pick<Opening, "grants" | "isForBotsAlone"> {
  readonly label: MatchLabel;
  readonly epoch: number;
  readonly isRestored: boolean;
  /** How it ended, if it did in an earlier epoch. */
  readonly outcome?: JsonRecords["result"];
  /** Its people's seats, with the longest seated first, if its last epoch said. */
  readonly seniority?: readonly number[];
  readonly world: Simulation;
  readonly recorder: Recorder | undefined;
  /** The server's own bots. */
  readonly bots: readonly LocalSeat[];
}

/** What an epoch is made with. */
export interface Workshop {
  readonly game: Rules;
  readonly config: ShardConfig;
  readonly system: System;
  readonly limit: TimeLimit;
}

/** Throws what the game's `level`, `setup` or `bot` throws. */
export function firstEpoch(opening: Opening, workshop: Workshop): MatchEpoch {
  const { label, epoch, settings } = opening, { game, config, system, limit } = workshop;
  const seed = system.random.bits(), { tickRate } = config;
  const secret = game.views && randomSecret(system.random);
  const matchConfig = { seed, tickRate, settings, isPrivate: !label.isPublic, secret };
  const world = limit.run(SETUP, () => new Match(game, matchConfig)).createWorld();
  const bots = houseBots(world, opening.bots, limit);
  const heading = { ...label, epoch, startedAt: system.isoTime() };
  const recorder = config.records ? Recorder.begin(world, heading) : undefined;
  return { ...opening, isRestored: false, world, recorder, bots };
}

/** Plays a record to its last tick, in slices. Throws if that cannot be reached. */
export function* laterEpoch(saved: SavedMatch, workshop: Workshop): Slices<MatchEpoch> {
  const { label, epoch, bytes } = saved, { game, system: { clock }, limit } = workshop;
  const recording = new Recording(bytes), { lastTick, result } = recording;
  const playhead = limit.run(SETUP, () => new Playhead(recording, game)), { world } = playhead;
  playhead.seek(recording.checkpointBy(lastTick)?.tick ?? 0);
  const savepoint = new Savepoint(world);
  const playSlice = (): void => {
    const endMs = clock.now() + SLICE_MS;
    while (playhead.step() && clock.now() < endMs);
  };
  while (world.tick < lastTick) {
    yield;
    savepoint.save();
    limit.run("step", playSlice, () => savepoint.restore());
  }
  const seats = [...world.players].filter(({ id }) => isHouseBot(id)).map(({ seat }) => seat);
  const recorder = new Recorder(world, { hasResult: result !== undefined });
  const { seniority } = recording, bots = houseBots(world, seats, limit);
  return { label, epoch, isRestored: true, outcome: result, seniority, world, recorder, bots };
}
