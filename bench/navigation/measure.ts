// Times paths and crowds, and checks that they got there. As in `bench:peers`, the contenders take
// turns, each piece of work is repeated, and its fastest time counts.
import process from "node:process";
import { RunError } from "../../cli/command/mod.ts";
import type { Vec2 } from "../../engine/math/numbers.ts";
import type { Trip } from "./levels.ts";
import { type Navigator, TICK_RATE, type Walkers } from "./navigator.ts";

/** A crowd is timed from its order on, for less long than the shortest trip takes. */
const TIMED_TICKS = 8 * TICK_RATE, TICKS_PER_TURN = 4;
const PATIENCE_TICKS = 180 * TICK_RATE;
/** An agent has arrived once it has been this near its goal, in metres. */
const NEAR = 1;

export interface Entry {
  readonly navigator: Navigator;
  readonly trips: readonly Trip[];
}

export interface PathTiming {
  readonly micros: number;
  readonly meanLength: number;
}

export interface CrowdTiming {
  readonly micros: number;
  readonly worstMicros: number;
  /** When the last agent arrived. */
  readonly seconds: number;
}

export function timePaths(entries: readonly Entry[], rounds: number): PathTiming[] {
  const fastest = entries.map(({ trips }) => trips.map(() => Infinity));
  for (let round = 0; round < rounds; round++) {
    entries.forEach(({ navigator, trips }, i) => {
      trips.forEach((trip, t) => {
        fastest[i][t] = Math.min(fastest[i][t], microsOf(() => navigator.path(trip)));
      });
    });
  }
  return entries.map(({ navigator, trips }, i) => ({
    micros: mean(fastest[i]),
    meanLength: mean(trips.map((trip) => checkedLength(navigator, trip))),
  }));
}

export function timeCrowds(entries: readonly Entry[], rounds: number): CrowdTiming[] {
  const fastest = entries.map(() => new Array<number>(TIMED_TICKS).fill(Infinity));
  let seconds: number[] = [];
  for (let round = 1; round <= rounds; round++) {
    const crowds = entries.map(({ navigator, trips }) => navigator.crowd(trips));
    for (let first = 0; first < TIMED_TICKS; first += TICKS_PER_TURN) {
      crowds.forEach((crowd, i) => {
        for (let tick = first; tick < first + TICKS_PER_TURN; tick++) {
          fastest[i][tick] = Math.min(fastest[i][tick], cpuMicrosOf(crowd.step));
        }
      });
    }
    if (round === rounds) seconds = crowds.map((crowd, i) => finish(crowd, entries[i]));
    for (const crowd of crowds) crowd[Symbol.dispose]();
  }
  return fastest.map((ticks, i) => ({
    micros: mean(ticks),
    worstMicros: Math.max(...ticks),
    seconds: seconds[i],
  }));
}

/**
 * Steps a crowd until all have arrived, and gives the seconds since their order. Each leaves as it
 * arrives, since Detour's agents can stall for good behind one that stands.
 */
function finish(crowd: Walkers, { navigator, trips }: Entry): number {
  const walking = new Set(trips.keys());
  for (let tick = TIMED_TICKS; tick < PATIENCE_TICKS; tick++) {
    for (const agent of walking) {
      if (distance(crowd.position(agent), trips[agent].to) > NEAR) continue;
      crowd.remove(agent);
      walking.delete(agent);
    }
    if (walking.size === 0) return tick / TICK_RATE;
    crowd.step();
  }
  const [first] = walking;
  throw new RunError(
    `${walking.size} of ${navigator.name}'s ${trips.length} agents never arrived. One is at ` +
      `${JSON.stringify(crowd.position(first))}, on the trip ${JSON.stringify(trips[first])}.`,
  );
}

function checkedLength(navigator: Navigator, trip: Trip): number {
  const points = [trip.from, ...navigator.path(trip)];
  if (distance(points.at(-1)!, trip.to) > NEAR) {
    throw new RunError(`${navigator.name} found no way for ${JSON.stringify(trip)}.`);
  }
  return points.slice(1).reduce((sum, point, i) => sum + distance(point, points[i]), 0);
}

function microsOf(job: () => void): number {
  const start = performance.now();
  job();
  return 1000 * (performance.now() - start);
}

/** For work of milliseconds, which a busy machine would seldom leave unbroken. */
function cpuMicrosOf(job: () => void): number {
  const start = process.cpuUsage();
  job();
  const { user, system } = process.cpuUsage(start);
  return user + system;
}

function distance(a: Vec2, b: Vec2): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

function mean(values: readonly number[]): number {
  return values.reduce((a, b) => a + b) / values.length;
}
