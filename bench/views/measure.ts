import process from "node:process";
import type { Room } from "../../net/room/room.ts";
import { Simulator } from "../../net/simulator/simulator.ts";
import { type RoomCall, tapeRoom } from "../support/room_tape.ts";
import { PLAYERS, skirmish, UNITS } from "./skirmish.ts";
import { StateViewMeter } from "./state_view.ts";

/** By then everyone has joined, and the links have been measured. */
const WARM_SECONDS = 5;

/** How long and how often. */
export interface Sweep {
  readonly seconds: number;
  readonly rounds: number;
  readonly seed: number;
}

type Skirmish = ReturnType<typeof skirmish>;
type SkirmishMatch = Simulator<Skirmish["schema"]>;

/** Plays the match without fog and with it, and then times twins of the two rooms in turns. */
export function measure(audiences: number, sweep: Sweep) {
  const sight = new SightMeter();
  const matches = [false, true].map((hasFog) =>
    play(skirmish(audiences, hasFog), sweep, hasFog ? sight : undefined)
  );
  const rounds = Array.from({ length: sweep.rounds }, () => matches.map((it) => it.timeTwin()));
  const [plain, fogged] = matches.map(({ downBytesPerSecond }, i) => {
    const micros = rounds.map((round) => round[i]).sort((a, b) => a - b);
    return { downBytesPerSecond, tickMicros: micros[micros.length >> 1] };
  });
  return { audiences, plain, fogged, ...sight.means(sweep.seconds) };
}

function play(game: Skirmish, { seconds, seed }: Sweep, sight: SightMeter | undefined) {
  const match = new Simulator(game, { players: PLAYERS, network: "wifi", seed });
  const calls = tapeRoom(match.room), { counters } = match;
  match.run({ seconds: WARM_SECONDS });
  const warm = { calls: calls.length, bytes: counters.bytesOut, tick: match.world.tick };
  sight?.see(match, false);
  for (let tick = warm.tick + 1; tick <= warm.tick + seconds * match.world.tickRate; tick++) {
    match.run({ seconds: 1, until: () => match.world.tick === tick });
    sight?.see(match, true);
  }
  if (counters.desyncs > 0 || match.clients.some(({ status }) => status !== "live")) {
    throw new Error("A client has lost the match.");
  }

  /** The CPU time of a tick, with the cipher and all else that a room does, but for its sockets. */
  function timeTwin(): number {
    const twin = new Simulator(game, { players: 0, seed }).room;
    replay(calls.slice(0, warm.calls), twin);
    const before = process.cpuUsage();
    replay(calls.slice(warm.calls), twin);
    const { user, system } = process.cpuUsage(before);
    if (twin.world.hash() !== match.simulation.hash()) throw new Error("The twin left its tape.");
    return (user + system) / (twin.world.tick - warm.tick);
  }
  return { downBytesPerSecond: (counters.bytesOut - warm.bytes) / PLAYERS / seconds, timeTwin };
}

function replay(calls: readonly RoomCall[], room: Room): void {
  for (const call of calls) call(room);
}

/** Sums up what each player sees, and what the peer would send for that. */
class SightMeter {
  readonly #players = Array.from(
    { length: PLAYERS },
    () => ({ peer: new StateViewMeter(), seen: new Set<number>() }),
  );
  readonly #sums = { samples: 0, seen: 0, sightings: 0, frameBytes: 0, peerBytes: 0 };

  see({ room, world }: SkirmishMatch, isCounted: boolean): void {
    const sums = this.#sums;
    for (const { seats: [{ index }], current } of room.roster.vantages) {
      const player = this.#players[index], before = player.seen;
      const { units } = current!.view.world.state as typeof world.state;
      const seen = player.seen = new Set(Array.from(units, (unit) => unit.index));
      const peerBytes = player.peer.patch(world.state.units, (unit) => seen.has(unit));
      if (!isCounted) continue;
      sums.samples++;
      sums.seen += seen.size;
      sums.sightings += seen.difference(before).size;
      sums.frameBytes += current!.frame.length;
      sums.peerBytes += peerBytes;
    }
  }

  means(seconds: number) {
    const { samples, seen, sightings, frameBytes, peerBytes } = this.#sums;
    return {
      hiddenShare: 1 - seen / samples / UNITS,
      sightingsPerSecond: sightings / PLAYERS / seconds,
      frameBytes: frameBytes / samples,
      peerBytesPerSecond: peerBytes / PLAYERS / seconds,
    };
  }
}
