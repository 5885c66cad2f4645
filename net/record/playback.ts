import type { Game, Part, Real, Schema, World } from "../../engine/game/contract.ts";
import type { EventSpecs, GameEvent } from "../../engine/game/events.ts";
import type { Frame } from "../../engine/game/frame.ts";
import type { Sight } from "../../engine/views/sight.ts";
import { sightsOf } from "../../engine/views/sights.ts";
import { messageOf, ReplayError } from "./error.ts";
import { Playhead } from "./playhead.ts";
import type { Recording } from "./recording.ts";

/** A replay being played. */
export interface Playback<T extends Schema = Schema> {
  /** The world at the present tick. The object stays, and its contents change. */
  readonly world: World<T>;
  /** The world one tick earlier, to interpolate from. Where there is none, it equals `world`. */
  readonly previous: World<T>;
  /** Goes on one tick, or over a gap; false at the end. Throws if the hash is not the recorded. */
  step(): boolean;
  /** Goes to any tick, either way. Within a gap it goes to its end; past the last, to the last. */
  seek(tick: number): void;
  /** What the last `step` emitted. A `seek` emits nothing. */
  events(): GameEvent<Extract<Part<T, "events">, EventSpecs>, Real<T>>[];
}

/** A playback, as the project's own tools have it. */
export interface SidedPlayback extends Playback {
  /** Set if it is from a seat: what that player was told of the frame that the last `step` took. */
  readonly seenFrame?: Frame;
}

/** Plays the truth, or with `seat` what the player there could see of it. */
export function startPlayback(recording: Recording, game: Game, seat?: number): SidedPlayback {
  const playhead = new Playhead(recording, game), truth = playhead.world, { match } = truth;
  const { seats } = recording.match;
  if (seat !== undefined && !(Number.isInteger(seat) && seat >= 0 && seat < seats)) {
    throw new ReplayError(`It has no seat ${seat}. Its seats are 0 to ${seats - 1}.`);
  }
  const seenFrame = seat !== undefined && match.rules.views ? match.rules.createFrame() : undefined;
  const world = seenFrame ? match.createWorld() : truth, previous = match.createWorld();
  let eventCount = 0;

  function look(): void {
    if (!seenFrame) return;
    const sight = sightFrom(playhead, seat!);
    world.copyFrom(sight.world);
    world.events.copyFrom(sight.world.events);
    sight.narrowFrame(playhead.frame, seenFrame);
  }

  function step(): boolean {
    eventCount = 0;
    if (truth.tick >= recording.lastTick) return false;
    previous.copyFrom(world);
    playhead.step();
    look();
    if (world.tick === previous.tick + 1) eventCount = world.events.count;
    else previous.copyFrom(world);
    return true;
  }

  function seek(wanted: number): void {
    const tick = Math.min(Math.max(Math.floor(wanted) || 0, 0), recording.lastTick);
    playhead.seek(Math.max(tick - 1, 0));
    look();
    if (world.tick < tick) step();
    else previous.copyFrom(world);
    eventCount = 0;
  }

  const events = () =>
    Array.from({ length: eventCount }, (_, i) => world.events.copy(i, world.tick));
  if (seenFrame) seek(0);
  return { world, previous, step, seek, events, ...seenFrame && { seenFrame } } as SidedPlayback;
}

/** An empty seat sees nothing. */
function sightFrom({ world }: Playhead, seat: number): Sight {
  try {
    const sights = sightsOf(world), audience = sights.audienceOf(seat);
    return sights.see(audience === undefined ? [] : [audience]);
  } catch (cause) {
    const { tick } = world;
    throw new ReplayError(`Tick ${tick} makes the views throw: ${messageOf(cause)}`, {
      tick,
      cause,
    });
  }
}
