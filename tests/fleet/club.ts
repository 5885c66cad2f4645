// Simulated servers of the league, and the ways in which a test comes to them.
import { assert } from "@std/assert";
import { rulesOf } from "../../engine/game/rules.ts";
import { encodeJoinRequest, type JoinGrant } from "../../net/protocol/join.ts";
import { encodeLeaveRequest } from "../../net/protocol/leave.ts";
import { SimulatedFleet, type SimulatedFleetOptions } from "../../net/simulator/fleet.ts";
import { virtualClock } from "../support/virtual_clock.ts";
import league from "./league.ts";
import { LEASE_MS, roomsOf } from "./scene.ts";

type Options = Partial<SimulatedFleetOptions> & { servers?: number; game?: typeof league };

/** A lone server with a disk, or with more `servers` a fleet. */
export async function openClub({ servers = 1, game = league, ...options }: Options = {}) {
  const clock = virtualClock(), stores = servers > 1 ? "both" : "disk";
  const defaults = { seed: 1, tickRate: 10, leaseMs: LEASE_MS, stores, clock };
  const fleet = new SimulatedFleet(game, { ...defaults, ...options }), { machines } = fleet;
  for (let i = 0; i < servers; i++) await clock.wait(fleet.addMachine().start());
  if (servers > 1) await clock.run(2.5 * LEASE_MS);
  let turn = 0;
  const anyServer = () => {
    const serving = machines.filter(({ server }) => server?.isServing);
    return serving[turn++ % serving.length].server!;
  };
  /** A bare `POST /join`, as from a client that may never connect. */
  const post = (player: string | undefined, { claims, ...request } = {}) => {
    const admission = player && fleet.admission(player, claims), { identity } = rulesOf(game);
    return anyServer().join(encodeJoinRequest({ game: identity, admission, ...request }));
  };
  const ask = (...call: Parameters<typeof post>) => clock.wait(post(...call));
  const until = async (what: string, isDone: () => unknown, limitMs = 20_000) =>
    assert(await clock.runUntil(() => !!isDone(), limitMs), `Waited in vain for ${what}.`);
  const rooms = () => machines.flatMap(roomsOf);
  return {
    ...{ clock, fleet, machines, post, ask, until, rooms },
    /** `granted`, or the refusal's code. */
    answer: async (...call: Parameters<typeof post>) => (await ask(...call)).refused ?? "granted",
    async grant(...call: Parameters<typeof post>): Promise<JoinGrant> {
      const reply = await ask(...call);
      assert(!("refused" in reply), JSON.stringify(reply));
      return reply;
    },
    leave: (resume: string, seat?: number) =>
      clock.wait(anyServer().leave(encodeLeaveRequest({ resume, seat }))),
    /** A client that speaks presence, once it is in the world. */
    async play(id: string, join = {}) {
      const player = fleet.join(id, { room: "den", presence: true, ...join }), { client } = player;
      const isIn = () => join.spectate || client.confirmed.players.at(client.seat)?.id === id;
      await until(`${id} to play`, () => client.status === "live" && isIn());
      return player;
    },
    /** The ids in each world that has any. */
    worlds: () =>
      rooms().map(({ world }) => Array.from(world.players, ({ id }) => id)).filter((it) =>
        it.length
      ),
    ownerOf: (match: string) =>
      machines.find((it) => roomsOf(it).some(({ label }) => label.id === match))!,
  };
}
