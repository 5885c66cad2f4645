// A simulated fleet of the tally, and what its tests ask of it.
import { assert, assertEquals } from "@std/assert";
import { Recording } from "../../net/record/recording.ts";
import { verify } from "../../net/record/verify.ts";
import { SimulatedFleet, type SimulatedFleetOptions } from "../../net/simulator/fleet.ts";
import type { ProcessOptions, SimulatedMachine } from "../../net/simulator/machine.ts";
import type { SimulatedPlayer } from "../../net/simulator/player.ts";
import tally from "../record/games/tally.ts";
import { virtualClock } from "../support/virtual_clock.ts";

export const LEASE_MS = 2000;

export type Player = SimulatedPlayer<typeof tally.schema>;

/** A build that is told from others by one digit. */
export function buildOf(digit: number) {
  return { hash: `${digit}`.repeat(64), bytes: Uint8Array.of(digit) };
}

export function roomsOf({ server }: SimulatedMachine) {
  return server?.shards.flatMap(({ rooms }) => rooms) ?? [];
}

export class Scene {
  readonly clock = virtualClock();
  readonly fleet: SimulatedFleet<typeof tally.schema>;

  constructor(
    stores: SimulatedFleetOptions["stores"],
    options: Partial<SimulatedFleetOptions> = {},
  ) {
    const defaults = { seed: 1, tickRate: 10, leaseMs: LEASE_MS };
    this.fleet = new SimulatedFleet(tally, { ...defaults, stores, clock: this.clock, ...options });
  }

  /** Starts a server on a new machine, or on the one given. */
  async start(options?: ProcessOptions, machine = this.fleet.addMachine()) {
    await this.clock.wait(machine.start(options));
    return machine;
  }

  stop(machine: SimulatedMachine, drainMs?: number): Promise<void> {
    return this.clock.wait(machine.stop(drainMs));
  }

  async until(what: string, isDone: () => unknown, limitMs = 20_000): Promise<void> {
    assert(await this.clock.runUntil(() => !!isDone(), limitMs), `Waited in vain for ${what}.`);
  }

  /** A player who is in control, and has one point. */
  async play(id: string, room = "den"): Promise<Player> {
    const player = this.fleet.join(id, { room });
    await this.until("a seat", () => player.client.status === "live" && scoreOf(player) === 0);
    player.client.sendCommand("score");
    await this.until("a point", () => scoreOf(player) === 1);
    await this.clock.run(500);
    return player;
  }

  /** Does `upset`, and waits for the player to be back in a new epoch, with the same seat and score. */
  async returnsAfter(player: Player, upset: () => unknown): Promise<void> {
    const { epoch, seat } = player.peer.ticket!, score = scoreOf(player);
    await upset();
    await this.until(
      "a return",
      () => player.peer.ticket!.epoch > epoch && player.client.status === "live",
    );
    assertEquals([player.client.seat, scoreOf(player)], [seat, score]);
  }

  /** Finishes a player's match, and waits until nothing is left to do for it. */
  async finish(player: Player): Promise<void> {
    player.client.sendCommand("finish");
    await this.until("the end", () => player.client.closed);
    await this.clock.run(LEASE_MS);
  }

  logged(event: string) {
    return this.fleet.log.filter((entry) => entry.event === event);
  }
}

export function scoreOf({ client }: Player): number | undefined {
  return client.confirmed?.state.seats.at(client.seat!)?.score;
}

/** The one replay on a machine's disk, once it has been seen to play. */
export function replayOn({ disk }: SimulatedMachine): Recording {
  assertEquals(disk!.replays.size, 1);
  const recording = new Recording([...disk!.replays.values()][0]);
  verify(recording, tally);
  return recording;
}
