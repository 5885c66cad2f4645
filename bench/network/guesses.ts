// One simulated match, and how far from the truth its clients show each other's players.
import arena from "../../games/arena/mod.ts";
import football from "../../games/football/mod.ts";
import { defineGame, fx, type Game, type Schema, type World } from "../../mod.ts";
import type { ClientOptions } from "../../net/client/options.ts";
import { plainCipher } from "../../net/simulator/plain_cipher.ts";
import type { Network } from "../../net/simulator/profiles.ts";
import { Simulator } from "../../net/simulator/simulator.ts";
import { mean, quantile, WARM_UP_SECONDS } from "./match.ts";

/** Screens are looked at about this often. */
const LOOK_MS = 1000 / 60;
/** Hands move once in so many ticks, and so at every point of a tick in turn, as people's do. */
const TICKS_PER_MOVE = 1.03;

/** Where a player is, in metres. Two places can be compared if they are of one life. */
interface Place {
  readonly x: number;
  readonly y: number;
  readonly life: number;
}

/** A game whose players can be found. */
export interface Subject<T extends Schema = Schema> {
  readonly game: Game<T>;
  placeOf(world: World<T>, seat: number): Place | undefined;
}

export const ARENA: Subject<typeof arena.schema> = {
  game: arena,
  placeOf({ state }, seat) {
    const tank = state.tanks.at(seat);
    if (!tank?.body) return undefined;
    return { x: fx.toFloat(tank.position.x), y: fx.toFloat(tank.position.y), life: tank.lives };
  },
};

export const FOOTBALL: Subject<typeof football.schema> = {
  game: football,
  placeOf({ state, physics }, seat) {
    const footballer = state.footballers.at(seat);
    if (!footballer || state.stage === "kickoff") return undefined;
    const { x, y } = physics.bodies.position(footballer.body);
    return { x, y, life: footballer.placings };
  },
};

/** The same game as release 1 played it. */
export function withoutHints<T extends Schema>(subject: Subject<T>): Subject<T> {
  const game = defineGame({ ...subject.game.schema, hints: false } as never) as Game as Game<T>;
  return { ...subject, game };
}

export interface GuessTrial {
  readonly network: Network;
  /** If set, all but the first client have this link, and only the first one's screen counts. */
  readonly others?: Network;
  readonly tickRate: number;
  readonly seconds: number;
  readonly client?: Partial<ClientOptions>;
  /** Whether to count cancelled events, which costs a copy of a world for each rollback. */
  readonly watchesFeel?: boolean;
}

/** Rates are percentages. */
export type GuessFigures = Record<
  | "errorCm"
  | "errorP95Cm"
  | "inputDelayMs"
  | "cancelled"
  | "missed"
  | "stall"
  | "upBytes"
  | "downBytes",
  number
>;

/** Plays a bot in every seat, and compares each screen with the server's world of the same tick. */
export function measureGuesses<T extends Schema>(
  { game, placeOf }: Subject<T>,
  { seconds, others, ...trial }: GuessTrial,
  seed: number,
): GuessFigures {
  const players = game.maxPlayers, { tickRate } = trial;
  const match = new Simulator(game, { ...trial, seed, players, cipher: plainCipher });
  for (let i = 1; others && i < players; i++) match.setNetwork(i, others);
  match.run({ seconds: WARM_UP_SECONDS });
  match.startMeasuring();

  const placesIn = (world: World<T>): (Place | undefined)[] =>
    Array.from({ length: players }, (_, seat) => placeOf(world, seat));
  const truth = new Map<number, (Place | undefined)[]>();
  const noteTruth = (): boolean => {
    if (!truth.has(match.world.tick)) truth.set(match.world.tick, placesIn(match.world));
    return false;
  };
  const screens: { tick: number; places: (Place | undefined)[] }[] = [], delaysMs: number[] = [];
  const bots = match.peers.map(({ drive }) => drive!), moveMs = TICKS_PER_MOVE * 1000 / tickRate;
  const looksPerMove = Math.max(Math.round(moveMs / LOOK_MS), 1), lookMs = moveMs / looksPerMove;
  for (const peer of match.peers) peer.drive = undefined;
  for (let look = 0; look * lookMs < 1000 * seconds; look++) {
    match.run({ seconds: lookMs / 1000, until: noteTruth });
    if (look % looksPerMove === 0) bots.forEach((move) => move());
    for (const { world, seat, network } of match.clients.slice(0, others ? 1 : players)) {
      if (!world) continue;
      screens.push({ tick: world.tick, places: placesIn(world).with(seat!, undefined) });
      delaysMs.push(network.inputDelayTicks * 1000 / tickRate);
    }
  }

  const errorsCm = screens.flatMap(({ tick, places }) =>
    places.flatMap((shown, seat) => {
      const real = truth.get(tick)?.[seat];
      if (!shown || shown.life !== real?.life) return [];
      return 100 * Math.hypot(shown.x - real.x, shown.y - real.y);
    })
  );
  const report = match.report();
  return {
    errorCm: mean(errorsCm),
    errorP95Cm: quantile(errorsCm, 0.95),
    inputDelayMs: mean(delaysMs),
    cancelled: 100 * report.cancelledEventRate,
    missed: 100 * report.missedInputRate,
    stall: 100 * report.stallRate,
    upBytes: report.upBytesPerSecond,
    downBytes: report.downBytesPerSecond,
  };
}
