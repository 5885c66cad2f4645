// Matches that are recorded on the simulator, and players for the tests that use real servers.
import { assertEquals } from "@std/assert";
import type { Game, Schema } from "../../engine/game/contract.ts";
import { openUdp } from "../../host.ts";
import { connect, Replay } from "../../mod.ts";
import type { ConnectOptions } from "../../net/connect/connection.ts";
import type { JoinGrant } from "../../net/protocol/join.ts";
import { concatBytes } from "../../net/record/container.ts";
import { outcomeOf } from "../../net/record/outcome.ts";
import { type Chunk, Recorder } from "../../net/record/recorder.ts";
import { examine } from "../../net/record/examiner.ts";
import { Recording } from "../../net/record/recording.ts";
import { replayerOf } from "../../net/record/replayer.ts";
import { wholeMatch } from "../../net/record/stints.ts";
import { Simulator, type SimulatorOptions } from "../../net/simulator/simulator.ts";
import { until } from "../support/processes.ts";
import tally from "./games/tally.ts";

export const TALLY = new URL("./games/tally.ts", import.meta.url);

type RecordedOptions = SimulatorOptions & { id?: string; chunkSeconds?: number };

/** A simulated match that is recorded as a server would. */
export class Recorded<T extends Schema> {
  readonly match: Simulator<T>;
  readonly chunks: Chunk[] = [];
  /** The server's hash at each tick. */
  readonly hashes: number[];
  readonly #recorder: Recorder;

  constructor(
    game: Game<T>,
    { id = "match-1", chunkSeconds = 0.05, ...options }: RecordedOptions = {},
  ) {
    this.match = new Simulator(game, {
      ...options,
      listener: {
        sealed: (tick, frame) => this.#recorder.sealed(tick, frame),
        stepped: (hash) => {
          const world = this.match.simulation;
          this.hashes.push(hash);
          this.#recorder.stepped(world, hash);
          if (world.tick % world.ticks(chunkSeconds) === 0) {
            this.chunks.push(...this.#recorder.take());
          }
        },
        finished: () => this.#recorder.finished(outcomeOf(this.match.simulation)),
        faulted: (error, tick) => this.#recorder.faulted((error as Error).message, tick),
        closed: (reason) => this.#recorder.closed(reason),
      },
    });
    const world = this.match.simulation, startedAt = "2026-01-31T18:45:02.000Z";
    this.hashes = [world.hash()];
    this.#recorder = Recorder.begin(world, {
      id,
      room: "den",
      isPublic: false,
      epoch: 1,
      startedAt,
    });
  }

  run(seconds: number): this {
    this.match.run({ seconds });
    return this;
  }

  say(client: number, command: string): this {
    this.match.clients[client].sendCommand(command);
    return this;
  }

  /** The replay so far, as a crash would leave it. */
  get file(): Uint8Array {
    this.chunks.push(...this.#recorder.take());
    return concatBytes(this.chunks.map((chunk) => chunk.bytes));
  }

  /** The replay of a match that is stopped now, unless it has ended. */
  end(): Uint8Array {
    this.match.room.close("stopped", "");
    return this.file;
  }
}

/** A replay's one stint, as `--game` would examine it. */
export function examinedBy(game: Game, file: Uint8Array) {
  return [{ ...wholeMatch(new Recording(file), file), examiner: examine(replayerOf(game), file) }];
}

export function replayPaths(...folders: string[]): string[] {
  return folders.flatMap((folder) =>
    Array.from(Deno.readDirSync(folder), ({ name }) => `${folder}/${name}`)
      .filter((path) => path.endsWith(".replay"))
  );
}

/** A replay that has no gap and whose every hash agrees. */
export function verified(path: string, game: Game = tally): Replay {
  const replay = Replay.open(Deno.readFileSync(path));
  replay.verify(game);
  return replay;
}

/** A UDP transport, and the epoch of the newest ticket that it was opened for. */
export function watchedUdp() {
  let epoch = 0;
  const transport: typeof openUdp = (grant, ...rest) => {
    epoch = (grant as JoinGrant).ticket.epoch;
    return openUdp(grant, ...rest);
  };
  return { transport, epoch: () => epoch };
}

export type Player = Awaited<ReturnType<typeof play>>;

/** A whole client of the tally, on UDP, once it is in control. */
export async function play(server: { url: string }, options: ConnectOptions = {}, game = tally) {
  const { transport, epoch } = watchedUdp();
  const client = connect(game, { server: server.url, transport, ...options } as never);
  await client.live();
  const score = () => client.confirmed!.state.seats.at(client.seat!)?.score;
  return Object.assign(client, {
    score,
    epoch,
    /** Scores, and waits until the server has said so. */
    async scores(times = 1): Promise<void> {
      await until("a seat", () => score() !== undefined);
      const wanted = score()! + times * game.version;
      for (let i = 0; i < times; i++) client.sendCommand("score");
      await until("the score", () => score() === wanted);
    },
    /** Waits until it has been in control for this many more ticks. */
    async playsOn(ticks = 10): Promise<void> {
      const wanted = client.totals.confirmedTicks + ticks;
      await until(
        "ticks",
        () => client.status === "live" && client.totals.confirmedTicks >= wanted,
      );
    },
    [Symbol.dispose]: () => client.disconnect(),
  });
}

/** Does `upset`, and checks that each player comes back, by itself, to the same seat and score. */
export async function returnAfter(players: Player[], upset: () => Promise<unknown>): Promise<void> {
  const standing = () => players.map((it) => [it.seat, it.score(), it.totals.desyncs]);
  // What was sealed in the last moment before a crash may be lost.
  await Promise.all(players.map((player) => player.playsOn(45)));
  const before = standing(), epochs = players.map((it) => it.epoch());
  await upset();
  await until("the players' return", () => {
    return players.every((it, i) => it.epoch() > epochs[i] && it.status === "live");
  });
  await Promise.all(players.map((player) => player.playsOn()));
  assertEquals(standing(), before);
  assertEquals(players.filter((it) => it.totals.seatsLost > 0).length, 0);
}
